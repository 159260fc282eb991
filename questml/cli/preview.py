"""`questml preview`: the game in a browser, following its files."""

import argparse
import signal
import sys
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

from questml.cli.arguments import number_between
from questml.cli.language_flag import add_language_flag
from questml.cli.output import Status, print_json, say
from questml.files.source import read_source, warnings_to

_EXAMPLES = """examples:
  questml preview cave.ql                      open it in the browser; each save shows there at once
  questml preview cave.ql --no-open --json     for an editor, which reads the address

exit status: 0 after Ctrl-C, 2 a wrong call, file or port"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add = parser.add_argument
    add("quest", metavar="QUEST", help="a quest in any format, or one of its chapters")
    add_language_flag(parser, "play a translation")
    add("--port", type=number_between(int, 0, 65535), default=0, metavar="N", help="default: any that is free")
    add("--no-open", action="store_true", help="only print the address")
    add("--json", action="store_true", help="print the address as one line of JSON")
    add("--embed", action="store_true", help="let another program show the page in a frame")


def run(options: argparse.Namespace) -> Status:
    import asyncio
    import threading
    import webbrowser

    from questml.checking.files import first_file_of
    from questml.web.preview.server import PreviewServer, listen

    read_source(options.quest)  # A mistake in the quest is for the page to show, but not one in its name.
    path = first_file_of(Path(options.quest))
    with listen(options.port) as listener:
        server = PreviewServer(path, embed=options.embed, language=options.language)
        url = server.url_at(listener)
        if options.json:
            print_json({"url": url})
        else:
            say(f"The preview of {path} is at {url}\nSave a file to see the change. Ctrl-C stops it.")
        sys.stdout.flush()
        if not options.no_open:
            # Some browsers keep their caller waiting until they close.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        # Doubtful files are among the findings of `check`.
        with suppress(KeyboardInterrupt), warnings_to(None):
            asyncio.run(_until_told_to_stop(server.serve(listener)))
    return Status.OK


async def _until_told_to_stop(work: Awaitable[None]) -> None:
    """A signal cancels the work, which then ends its searches. Ctrl-C does so anyway."""
    import asyncio

    task = asyncio.ensure_future(work)
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
