import functools
import http.server
import threading
from pathlib import Path

import pytest

from tests.web.publishing.twins import Runtime


@pytest.fixture(scope="session")
def runtime(node, tmp_path_factory):
    runtime = Runtime(node, tmp_path_factory.mktemp("runtime"))
    yield runtime
    runtime.close()


@pytest.fixture
def publish(cli, write):
    """Publish these stations, or a quest's file, and give the page's path."""

    def publish(stations, *flags, head="", about="", attributes=""):
        quest = stations
        if isinstance(stations, str):
            about = f"<about><title>Trial</title><author>The questml contributors</author>{about}</about>"
            quest = write("story.qml", f"<quest {attributes}>{about}{head}{stations}</quest>")
        result = cli("publish", quest, "--to", "story.html", *flags)
        assert result.status == 0, result.err
        publish.messages = result.err
        return Path("story.html").resolve()

    return publish


@pytest.fixture
def host(tmp_path):
    """The address of a static host that serves the test's folder."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def site(host, visitor):
    """That host, which the visitor may go to."""
    visitor.origins.append(host)
    return host
