import io
import sys
import threading
import time

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from questml.cli import main

PATIENCE = 30


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    monkeypatch.setenv("QUESTML_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "saves"


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Screen:
    """`questml play` in a thread, with keys from a pipe. It reads what prompt_toolkit last painted."""

    def __init__(self, arguments, columns, rows):
        self.size = Size(rows, columns)
        self.written = io.StringIO()
        self.status = self._session = None
        ready = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(arguments, ready), daemon=True)
        self._thread.start()
        ready.wait()

    def _run(self, arguments, ready):
        output = Vt100_Output(self.written, lambda: self.size, "xterm", enable_cpr=False)
        with create_pipe_input() as self._pipe, create_app_session(self._pipe, output) as self._session:
            ready.set()
            self.status = main(["play", *map(str, arguments)])

    def cells(self):
        painted = self._session.app and self._session.app.renderer.last_rendered_screen
        rows, columns = self.size
        return [[painted.data_buffer[y][x] for x in range(columns)] for y in range(rows)] if painted else []

    @property
    def lines(self):
        return ["".join(cell.char for cell in row).rstrip() for row in self.cells()]

    @property
    def text(self):
        return " ".join(" ".join(self.lines).split())

    def press(self, keys):
        self._pipe.send_text(keys)
        return self

    def shows(self, *texts, without="\0"):
        deadline = time.monotonic() + PATIENCE
        while not (all(text in (shown := self.text) for text in texts) and without not in shown):
            assert time.monotonic() < deadline and self._thread.is_alive(), "\n".join(self.lines)
            time.sleep(0.005)
        return self

    def place_of(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    def style_of(self, text):
        x, y = self.place_of(text)
        return self._session.app.renderer.style.get_attrs_for_style_str(self.cells()[y][x].style)

    def mouse(self, text, button=0):
        x, y = self.place_of(text)
        return self.press(f"\x1b[<{button};{x + 1};{y + 1}M" + (f"\x1b[<0;{x + 1};{y + 1}m" if button == 0 else ""))

    def resize(self, columns, rows):
        self.size = Size(rows, columns)
        self._session.app.invalidate()
        return self

    def ended(self):
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()
        return self.status

    def close(self):
        if self._thread.is_alive():
            self.press("\x03").ended()


@pytest.fixture
def screen(write, monkeypatch):
    opened = []

    def screen(*arguments, columns=100, rows=30):
        monkeypatch.setattr(sys, "stdin", Terminal())
        monkeypatch.setattr(sys, "stdout", Terminal())
        opened.append(Screen(arguments, columns, rows))
        return opened[-1]

    yield screen
    for each in opened:
        each.close()


@pytest.fixture
def plain(write, monkeypatch):
    """What `questml play --plain` prints on a terminal where these lines are typed."""

    def plain(*arguments, lines=(), flag=("--plain",)):
        monkeypatch.setattr(sys, "stdin", Terminal("".join(f"{line}\n" for line in lines)))
        monkeypatch.setattr(sys, "stdout", out := Terminal())
        assert main(["play", *flag, *map(str, arguments)]) == 0
        return " ".join(out.getvalue().split())

    return plain


@pytest.fixture
def cave(write):
    return write(
        "cave.ql",
        """\
"The Cave", A. Writer
    @ intro = Mind your head.

start
    % gold = 3
    ---
        A cave mouth, and [gold] gold.
    --> hall
        Go in
    --> home
        Go home
    --> nowhere
        Dig
    --> vault ? [gold] > 10
        Bribe the bat

hall
    % gold = [gold] + 1
    ---
        A hall. The die shows {random 1, 1000000}. Gold: [gold].
    --> hall
        Walk on
    ==> echo
        Shout

echo
    ---
        It echoes: [qmlInput]!

home
    ---
        Tea.

vault
    ---
        A vault with [gold] gold.
    <--
""",
    )
