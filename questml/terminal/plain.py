"""The player that only ever adds lines, for screen readers and terminals that cannot move their cursor."""

import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wcwidth import wrap

from questml.debugging import inspecting
from questml.diagnostics import MoveError, did_you_mean, printable
from questml.expressions.values import name_key
from questml.terminal.lines import parse_move, title_text
from questml.terminal.narration import notice_text, scene_text, screen_text
from questml.terminal.session import Session
from questml.terminal.watching import INTERVAL_SECONDS, Watcher

_WIDEST = 80
_PROMPT = "> "
_QUICK_SAVE = "quick"


class _Command(NamedTuple):
    run: Callable[[str], object]
    usage: str
    purpose: str


class _Quit(Exception):
    pass


def print_wrapped(text: str) -> None:
    """On a terminal, lines break between words."""
    lines = printable(text).split("\n")
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns - 1, _WIDEST)
        lines = ["\n".join(wrap(line, max(width, 1))) for line in lines]
    print("\n".join(lines), flush=True)


class PlainPlayer:
    """With `stop_at_end`, an ending ends it too."""

    def __init__(self, session: Session, *, stop_at_end: bool = False) -> None:
        self.session = session
        self.stop_at_end = stop_at_end
        self._debugging = session.settings.debug
        self._busy = threading.Lock()  # Held except while waiting for a line, which is when a reload may happen.

    def run(self) -> None:
        """Raises TurnError if a new game's first turn fails."""
        session = self.session
        with self._busy, self._watching():
            try:
                self._open()
                session.listeners.append(lambda what: self._show_scene())
                while not (self.stop_at_end and session.game.scene.ended):
                    self._show_notices()
                    session.attempt(self._obey, self._ask(_PROMPT).strip())
            except _Quit:
                pass

    def _open(self) -> None:
        session = self.session
        if not session.begun:
            print_wrapped(f"{title_text(session.quest)}\n")
            for heading, names in session.record().items():
                print_wrapped("\n".join([f"{heading}:", *(f"  {name}" for name in names), ""]))
            latest = session.latest_autosave()
            self._show_notices()
            if latest and self._agrees(f"Continue your last game ({latest[1]})?"):
                session.attempt(session.load, latest[0])
        if not session.begun:
            session.begin()
        print_wrapped("Type the number of a choice, or help.")
        self._show_scene()
        if screens := session.game.screens:  # After the scene, as this reads the other chapters.
            print_wrapped(f"At any time, type {' or '.join(f'screen {name}' for name in screens)}.\n")

    def _commands(self) -> dict[str, _Command]:
        session = self.session
        commands = [
            _Command(lambda _: session.undo(), "undo", "take back the last move"),
            _Command(lambda _: self._show_scene(), "look", "read this scene again"),
            _Command(lambda name: session.save(name or _QUICK_SAVE), "save NAME", "save the game under a name"),
            _Command(self._load, "load NAME", "load a save; without a name, list them"),
            _Command(lambda _: session.begin(), "restart", "begin again"),
            _Command(lambda _: self._help(), "help", "list these words"),
            _Command(lambda _: self._quit(), "quit", "leave the game"),
        ]
        if screens := session.game.screens:
            commands.insert(2, _Command(self._show_screen, "screen NAME", f"look at {' or '.join(screens)}"))
        if session.can_debug:
            commands += [
                _Command(lambda _: self._toggle_debugging(), "debug", "show or hide variables and hidden choices"),
                _Command(session.evaluate, "eval EXPRESSION", "work out an expression"),
                _Command(session.assign, "set NAME = VALUE", "set a variable"),
                _Command(session.go_to, "go STATION", "go to a station or a mark"),
            ]
        return {command.usage.split()[0]: command for command in commands}

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        commands = self._commands()
        word = {"?": "help", "q": "quit", "exit": "quit", "u": "undo"}.get(word.lower(), word.lower())
        if word in commands:
            commands[word].run(rest.strip())
        elif word.rstrip(".").isdecimal():
            self._move(*parse_move(f"{word.rstrip('.')} {rest}"))
        elif name_key(line) in map(name_key, self.session.game.screens):
            self._show_screen(line)
        elif line:
            cure = did_you_mean(word, commands) or "; type the number of a choice, or help"
            raise MoveError(f'"{line[:60]}" is no move{cure}')

    def _move(self, number: int, typed: str) -> None:
        scene = self.session.game.scene
        if not typed and 0 < number <= len(scene.choices) and scene.choices[number - 1].input:
            typed = self._ask(f"{scene.choices[number - 1].label.rstrip(': ')}: ", may_reload=False)
        self.session.move(number, typed)

    def _load(self, name: str) -> None:
        if name:
            self.session.load_named(name)
            return
        slots = self.session.keeper.folder.slots()
        if not slots:
            raise MoveError("there is no save yet")
        print_wrapped("\n".join(f"{at}. {slot.name or 'Autosave'}, {slot.when}" for at, slot in enumerate(slots, 1)))
        answer = self._ask("Load which? Enter alone goes back. ").strip()
        if answer in map(str, range(1, len(slots) + 1)):
            self.session.load(slots[int(answer) - 1])
        elif answer:
            self.session.load_named(answer)

    def _help(self) -> None:
        print_wrapped("Type the number of a choice, or one of these:")
        print_wrapped("\n".join(f"{command.usage}: {command.purpose}" for command in self._commands().values()))

    def _quit(self) -> None:
        raise _Quit

    def _toggle_debugging(self) -> None:
        self._debugging = not self._debugging
        print_wrapped(inspecting.report_text(self.session.game) if self._debugging else "Debugging is off.")

    def _show_scene(self) -> None:
        game = self.session.game
        print_wrapped(f"\n{scene_text(game.snapshot())}")
        if game.scene.ended and not self.stop_at_end:
            print_wrapped(f"{self.session.keeper.endings_line} Type undo, restart or quit.")
        if self._debugging and self.session.can_debug:
            print_wrapped(f"\n{inspecting.report_text(game)}")
        print_wrapped("")

    def _show_screen(self, name: str) -> None:
        """Without a name, all of them."""
        game = self.session.game
        for each in [name] if name else game.screens:
            text = screen_text(game.screen(each))
            print_wrapped(f"\n{text}\n" if name else f"\n{each}\n{text}\n")

    def _show_notices(self) -> None:
        for notice in self.session.take_notices():
            print_wrapped(notice_text(notice))

    def _agrees(self, question: str) -> bool:
        while (answer := self._ask(f"{question} Type yes or no. ").strip().lower()) not in ("", "y", "yes", "n", "no"):
            if answer in ("q", "quit"):
                self._quit()
        return not answer.startswith("n")

    def _ask(self, prompt: str, *, may_reload: bool = True) -> str:
        print(printable(prompt), end="", flush=True)
        if may_reload:
            self._busy.release()
        try:
            line = sys.stdin.readline()
        finally:
            if may_reload:
                self._busy.acquire()
        if not line or not sys.stdin.isatty():
            print_wrapped(line.rstrip())  # What a terminal would have echoed.
        if not line:
            self._quit()
        return line.lstrip("\ufeff")

    @contextmanager
    def _watching(self) -> Iterator[None]:
        done = threading.Event()
        if watcher := self.session.watcher:
            threading.Thread(target=self._watch, args=(watcher, done), daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _watch(self, watcher: Watcher, done: threading.Event) -> None:
        while not done.wait(INTERVAL_SECONDS):
            with self._busy:
                if not done.is_set() and watcher.changed():
                    self.session.reload()
                    self.session.notices += self.session.file_faults
                    self._show_notices()
                    print(_PROMPT, end="", flush=True)
