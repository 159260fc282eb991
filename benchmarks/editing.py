"""Prints the CPU time from a key to its diagnostics, in the language server, on stories of 1,000 and 10,000 stations.

`python benchmarks/editing.py 1000` takes one size. It reads the server's CPU time as Linux gives it.
"""

import asyncio
import itertools
import statistics
import sys
import tempfile
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from stories import long_game, maze_in_ql

from questml.files.source import source_from_text
from questml.formats import read_document, write_document

KEYS = 3


def in_qml(text: str) -> str:
    return write_document(read_document(source_from_text(text), "ql"), "qml").text


# Each story's files, and what is typed into the middle of the last: a slip in a target.
STORIES = {
    "maze": lambda size: {"a.ql": maze_in_ql(size)},
    "maze in QML": lambda size: {"a.qml": in_qml(maze_in_ql(size))},
    "long game": lambda size: {"part0.ql": long_game(size, chapters=1)["part0.ql"].replace("part0:", "")},
    "long game in ten chapters": long_game,
}


async def measure(folder: Path, files: dict[str, str]) -> list[float]:
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    uri = (folder / name).as_uri()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params):
        if params.uri == uri:
            published.put_nowait(params)

    await client.start_io(sys.executable, "-m", "questml", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    tasks = Path(f"/proc/{client._server.pid}/task")

    def spent() -> float:
        return sum(int(each.read_text().split()[0]) for each in tasks.glob("*/schedstat")) / 1e6

    async def timed(work) -> float:
        started = spent()
        assert await work
        return spent() - started

    async def press() -> bool:
        """Adds a letter to the slip, and waits until that is underlined."""
        slip = "x" * (version := next(versions))
        change = types.TextDocumentContentChangeWholeDocument(text[:at] + slip + text[at:])
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
        )
        while (found := await published.get()).version != version:
            pass
        return any(f"{slip}room" in each.message for each in found.diagnostics)

    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "ql", 0, text)))
    await published.get()
    at = text.index("room ", text.index('<choice station="room' if "qml" in name else "-> room", len(text) // 2))
    cursor = types.Position(text.count("\n", 0, at), at - text.rfind("\n", 0, at))
    completion = types.CompletionParams(types.TextDocumentIdentifier(uri), cursor)
    await client.text_document_completion_async(completion)
    rounds, versions = [], itertools.count(1)
    for _ in range(KEYS):
        first = await timed(press())
        whole = await timed(published.get())
        completing = await timed(client.text_document_completion_async(completion))
        await press()
        started = spent()
        while spent() - started < whole / 4:
            await asyncio.sleep(0.01)
        rounds.append((first, await timed(press()), whole, completing))
        await published.get()
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return list(map(statistics.median, zip(*rounds, strict=True)))


def main() -> None:
    print("| Story | Stations | The edited station | The same, during a whole check | The whole quest | Completion |")
    print("|---" * 6 + "|")
    for size in map(int, sys.argv[1:] or (1000, 10_000)):
        for title, story in STORIES.items():
            with tempfile.TemporaryDirectory() as folder:
                times = asyncio.run(measure(Path(folder).resolve(), story(size)))
            print(f"| {title} | {size:,} | {' | '.join(f'{each:,.0f} ms' for each in times)} |", flush=True)


if __name__ == "__main__":
    main()
