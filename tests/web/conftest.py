"""Chromium, node and axe-core. A test that lacks one skips, or fails if QUESTML_SKIP_NOTHING=1."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


def need(found, missing):
    if not found:
        (pytest.fail if os.environ.get("QUESTML_SKIP_NOTHING") == "1" else pytest.skip)(missing)
    return found


class Visitor:
    """Opens pages in a fresh profile. A request goes through only to the test's folder or to one of `origins`."""

    def __init__(self, browser, folder):
        self.browser = browser
        self.folder = folder.resolve()
        self.origins = []
        self.requests = []
        self.aborted = []
        self.errors = []
        self.contexts = []

    def open(self, where, *, before=None, **options):
        """A Playwright page that shows a file or a URL. `before` is a script to run first; `options` set the device."""
        context = self.browser.new_context(service_workers="block", **options)
        self.contexts.append(context)
        context.set_default_timeout(20_000)
        context.route("**/*", self._route)
        if before:
            context.add_init_script(before)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.goto(where.resolve().as_uri() if isinstance(where, Path) else where)
        return page

    def take_errors(self):
        """The errors so far, for a test that expects some."""
        errors, self.errors = self.errors, []
        return errors

    def _route(self, route):
        url = urlsplit(route.request.url)
        self.requests.append(route.request.url)
        own_file = url.scheme == "file" and Path(url2pathname(url.path)).is_relative_to(self.folder)
        if own_file or f"{url.scheme}://{url.netloc}" in self.origins:
            route.continue_()
        else:
            self.aborted.append(route.request.url)
            route.abort()


@pytest.fixture(scope="session")
def node():
    return need(shutil.which("node"), "node is not on PATH")


@pytest.fixture(scope="module")
def chromium():
    """Playwright runs an event loop, which the tests of other modules must not find running."""
    program = need(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium is not on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        need(None, "playwright is not installed; it is in the extra `test`")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        # Without `chromium_sandbox`, Playwright passes --no-sandbox, which root needs.
        browser = playwright.chromium.launch(executable_path=program, args=QUIET, chromium_sandbox=not as_root)
        yield browser
        browser.close()


@pytest.fixture
def visitor(chromium, tmp_path):
    """Fails the test if a page logged an error that the test did not take, or asked for anything from elsewhere."""
    visitor = Visitor(chromium, tmp_path)
    yield visitor
    for context in visitor.contexts:
        context.close()
    assert visitor.aborted == []
    assert visitor.errors == []


@pytest.fixture(scope="session")
def axe():
    """Gives the accessibility faults that axe-core finds in a page as it is now."""
    path = CHECKOUT / "node_modules" / "axe-core" / "axe.min.js"
    need(path.is_file(), "axe-core is not installed; run `npm install`")
    source = path.read_text(encoding="utf-8")

    def faults(page):
        if page.evaluate("typeof axe") == "undefined":
            page.evaluate(source)
        found = page.evaluate("axe.run({preload: false}).then((result) => result.violations)")
        return [(fault["id"], each["html"], each["failureSummary"]) for fault in found for each in fault["nodes"]]

    return faults
