"""Prints the time from a key to its diagnostics, through a real client, in stories of 1,000 and 10,000 stations.

After each key the client asks for colours, outline, folds and word counts, as an editor does. The pauses between keys
vary, so some keys come while the whole quest is being checked.
"""

import argparse
import asyncio
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from stories import long_game, maze_in_ql

from questml.files.source import source_from_text
from questml.formats import read_document, write_document

PAUSES = (0.1, 0.1, 0.2, 0.6, 0.1, 0.8, 0.2, 1.0, 0.1, 1.5) * 2


def in_qml(text: str) -> str:
    return write_document(read_document(source_from_text(text), "ql"), "qml").text


def maze_in_ink(size: int) -> str:
    knots = (
        f"=== room{n} ===\nDust lies in room {n}, and you have {{gold}} coins.\n"
        f"+ [On] -> room{(n + 1) % size}\n* {{gold < 9}} [Search]\n    ~ gold++\n    -> room{n * 7 % size}\n"
        f"+ [Give up] -> END\n"
        for n in range(size)
    )
    return "VAR gold = 0\n-> room0\n" + "".join(knots)


# Each story's files. A slip is typed into a target in the middle of the last.
STORIES = {
    "maze": lambda size: {"a.ql": maze_in_ql(size)},
    "maze in QML": lambda size: {"a.qml": in_qml(maze_in_ql(size))},
    "maze in ink": lambda size: {"a.ink": maze_in_ink(size)},
    "long game": lambda size: {"part0.ql": long_game(size, chapters=1)["part0.ql"].replace("part0:", "")},
    "long game in ten chapters": long_game,
}


class Typist(LanguageClient):
    def __init__(self, path: Path) -> None:
        super().__init__("benchmark", "1")
        self.document = types.TextDocumentIdentifier(path.as_uri())
        self.text = text = path.read_text("utf-8")
        link = '<choice station="room' if path.suffix == ".qml" else "-> room"
        self.at = text.index("room", text.index(link, len(text) // 2))
        self.cursor = types.Position(text.count("\n", 0, self.at), self.at - text.rfind("\n", 0, self.at) - 1)
        self.published, self.versions, self.asked = asyncio.Queue(), itertools.count(1), {}

        @self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            if params.uri == self.document.uri:
                self.published.put_nowait(params)

    def server_time(self) -> float:
        tasks = Path(f"/proc/{self._server.pid}/task")
        return sum(int(each.read_text().split()[0]) for each in tasks.glob("*/schedstat")) / 1e9

    async def open(self) -> None:
        item = types.TextDocumentItem(self.document.uri, "ql", 0, self.text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.published.get()

    def ask_as_an_editor(self, version: int) -> None:
        """It cancels what it asked about the text before."""
        for number in (number for number, answer in self.asked.items() if not answer.done()):
            self.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(number))
        in_sight = {"range": types.Range(types.Position(self.cursor.line - 50, 0), self.cursor)}
        methods = {"semanticTokens/full": {}, "documentSymbol": {}, "foldingRange": {}, "inlayHint": in_sight}
        self.asked = {}
        for name, more in methods.items():
            method, number = f"textDocument/{name}", f"{name} {version}"
            params = types.METHOD_TO_TYPES[method][2](text_document=self.document, **more)
            self.asked[number] = self.protocol.send_request(method, params, msg_id=number)

    async def press(self) -> None:
        """Adds a letter to the slip, and waits until that is underlined."""
        slip = "x" * (version := next(self.versions))
        change = types.TextDocumentContentChangeWholeDocument(self.text[: self.at] + slip + self.text[self.at :])
        versioned = types.VersionedTextDocumentIdentifier(version, self.document.uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [change]))
        self.ask_as_an_editor(version)
        while (found := await self.published.get()).version != version:
            pass
        assert any(f"{slip}room" in each.message for each in found.diagnostics)

    async def complete(self) -> None:
        assert (await self.text_document_completion_async(types.CompletionParams(self.document, self.cursor))).items

    async def settle(self) -> None:
        await asyncio.gather(*map(asyncio.wrap_future, self.asked.values()))


async def measure(path: Path, *, cpu: bool) -> list[float]:
    client = Typist(path)
    await client.start_io(sys.executable, "-m", "questml", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    clock = client.server_time if cpu else time.perf_counter

    async def timed(work) -> float:
        started = clock()
        await work
        return clock() - started

    opening = await timed(client.open())
    client.ask_as_an_editor(0)
    await client.settle()
    keys = []
    for pause in PAUSES:
        await asyncio.sleep(pause)
        keys.append(await timed(client.press()))
    whole = await timed(client.published.get())
    await client.settle()
    completion = await timed(client.complete())
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return [statistics.median(keys), max(keys), whole, completion, opening]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=(1000, 10_000))
    parser.add_argument("--story", choices=STORIES, action="append")
    parser.add_argument("--cpu", action="store_true", help="count the server's CPU time, for a busy Linux machine")
    options = parser.parse_args()
    print("| Story | Stations | A key, median | A key, slowest | Then the whole quest | Completion | Opening |")
    print("|---" * 7 + "|")
    for size, title in itertools.product(options.sizes, options.story or STORIES):
        with tempfile.TemporaryDirectory() as folder:
            for name, text in STORIES[title](size).items():
                (path := Path(folder, name).resolve()).write_text(text, "utf-8")
            times = asyncio.run(measure(path, cpu=options.cpu))
        print(f"| {title} | {size:,} | {' | '.join(f'{1000 * each:,.0f} ms' for each in times)} |", flush=True)


if __name__ == "__main__":
    main()
