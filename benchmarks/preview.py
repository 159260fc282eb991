"""Prints the time from a save to the changed scene in Chromium, beside the time that inkjs takes to compile.

Without arguments it takes made-up stories; `python benchmarks/preview.py story.ink` takes a copy of a file of yours.
It needs Linux, the extra `test`, Chromium, and for the last column `npm install --no-save inkjs`.
"""

import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from stories import long_game, maze_in_ink, maze_in_ql

# The seconds before each save, so that some meet `check`, some the map and some `test` at work.
PAUSES = (3, 0.2, 0.4, 0.7, 1, 1.5, 2, 0.3, 3)
SCENE = "document.querySelector('#game').contentDocument.querySelector('main')"
WATCH = f"""(word) => {{
  window.seen = new Promise((resolve) => new MutationObserver((_, observer) => {{
    if (!{SCENE}.textContent.includes(word)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  }}).observe({SCENE}, {{childList: true}}));
}}"""
COMPILE = """const {Compiler} = require("inkjs/full"), text = require("fs").readFileSync(0, "utf8");
const times = [0, 1, 2, 3, 4].map(() => {
  const started = performance.now();
  new Compiler(text).Compile();
  return performance.now() - started;
});
console.log(times.sort((a, b) => a - b)[2]);"""


def play(page: Page, moves: int) -> int:
    """At random, but not into an ending."""
    chance, buttons = random.Random(1), page.frame_locator("#game").locator("article button")
    buttons.first.wait_for()
    for made in range(moves):
        buttons.nth(chance.randrange(buttons.count())).press("Enter")
        page.locator("#moves [aria-current=true] .number", has_text=str(made + 1)).wait_for()
        if not buttons.count():
            page.locator("#moves button").nth(-2).click()
            buttons.first.wait_for()
            return made
    return moves


def time_saves(page: Page, path: Path, server: int) -> list[tuple[float, ...]]:
    """Each lengthens a word of the scene. It has milliseconds of the server's CPU, the page's, and the clock."""
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> tuple[float, float]:
        in_server = int(Path(f"/proc/{server}/schedstat").read_text().split()[0]) / 1e6
        metrics = {each["name"]: each["value"] for each in browser.send("Performance.getMetrics")["metrics"]}
        return in_server, metrics["TaskDuration"] * 1000

    text, times = path.read_text("utf-8"), []
    word = max((each for each in re.findall(r"[a-z]+", page.evaluate(f"{SCENE}.innerText")) if each in text), key=len)
    for number, pause in enumerate(PAUSES, 1):
        time.sleep(pause)
        page.evaluate(WATCH, longer := word + "z" * number)
        edited, before = re.sub(rf"\b{word}\b", longer, text), (*spent(), time.time() * 1000)
        path.write_text(edited, "utf-8")
        seen = page.evaluate("seen")
        times.append(tuple(end - start for start, end in zip(before, (*spent(), seen), strict=True)))
    return times


def measure(page: Page, path: Path, moves: int) -> str:
    command = [sys.executable, "-m", "questml", "preview", "--json", "--no-open", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            page.goto(json.loads(server.stdout.readline())["url"])
            moves, times = play(page, moves), time_saves(page, path, server.pid)
        finally:
            server.terminate()
    figures = *map(statistics.median, zip(*times, strict=True)), max(each[-1] for each in times)
    return " | ".join([str(moves), *(f"{each:,.0f} ms" for each in figures)])


def compiling(ink: str) -> str:
    if not ink or not shutil.which("node"):
        return ""
    done = subprocess.run(["node", "-e", COMPILE], input=ink, capture_output=True, encoding="utf-8", check=False)
    return "" if done.returncode else f"{float(done.stdout):,.0f} ms"


def main() -> None:
    # Each story's title, its files with the one to edit first, the moves to make, and its twin in ink.
    stories = [
        (path.name, {path.name: (text := path.read_text("utf-8-sig"))}, 20, text if path.suffix == ".ink" else "")
        for path in map(Path, sys.argv[1:])
    ] or [
        ("maze of 200 rooms", {"a.ql": maze_in_ql(200)}, 20, maze_in_ink(200)),
        ("maze of 200 rooms", {"a.ql": maze_in_ql(200)}, 100, maze_in_ink(200)),
        ("1,000 rooms in ten chapters", long_game(1000), 20, ""),
    ]
    print("| Story | Words | Moves | Server's CPU | Page's CPU | Save to scene | Slowest | inkjs compiling |")
    print("|---" * 8 + "|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for title, files, moves, ink in stories:
            with tempfile.TemporaryDirectory() as folder, browser.new_page() as page:
                for name, text in files.items():
                    Path(folder, name).write_text(text, "utf-8")
                figures = measure(page, Path(folder, next(iter(files))), moves)
            words = sum(len(text.split()) for text in files.values())
            print(f"| {title} | {words:,} | {figures} | {compiling(ink)} |", flush=True)


if __name__ == "__main__":
    main()
