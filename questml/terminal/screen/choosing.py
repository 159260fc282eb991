"""What the keys do on a page: scroll, select, take an option, type a line, or run a command."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer
from prompt_toolkit.filters import Condition, FilterOrBool, has_completions
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from questml.terminal.screen.page import Page

# Many type Enter after a number. If the number alone has chosen, an Enter this soon must not choose again.
HABIT_SECONDS = 1.0
_FAR = 1 << 60


class Command(NamedTuple):
    """A letter's action. `hint` is its word on the key line, if it has one."""

    key: str
    run: Callable[[], object]
    hint: str = ""


class Prompt(NamedTuple):
    """A line being typed: the answer to a `question`, or without one the text of the selected option."""

    accept: Callable[[str], object]
    question: str = ""
    completer: Completer | None = None


class Chooser:
    """An option that needs text opens its line when it is taken, or at once if it is the only one.

    In an open line every letter and digit is text.
    """

    def __init__(
        self,
        page: Page,
        buffer: Buffer,
        commands: Callable[[], Sequence[Command]],
        before_action: Callable[[], None],
        lay_out: Callable[[], None],
    ) -> None:
        self._buffer = buffer
        self._commands, self._before_action, self._lay_out = commands, before_action, lay_out
        self._number_chose_at = -HABIT_SECONDS
        self.show(page)

    def show(self, page: Page) -> None:
        self.page = page
        self.prompt: Prompt | None = None
        self._digits = ""  # Of a number that may go on.
        self._opened = 1 if len(page.options) == 1 else 0  # Its line shows while it is selected and in view.
        self._drafted: Prompt | None = None  # Its text stays while the reader scrolls away to look something up.

    def ask(self, prompt: Prompt) -> None:
        if prompt != self._drafted:
            self._buffer.reset()
        self.prompt = self._drafted = prompt

    @property
    def question(self) -> str:
        return self.prompt.question if self.prompt else ""

    def settle(self) -> None:
        """Open or close the selected option's line."""
        page = self.page
        is_open = page.selected == self._opened and page.selection_in_view and not self._digits
        typed = page.options[page.selected - 1].typed if is_open else None
        if self.question or (self.prompt and self.prompt.accept is typed):
            return
        was_open, self.prompt = self.prompt, None
        if typed:
            self.ask(Prompt(typed))
        if bool(was_open) != bool(self.prompt):
            page.fit(page.width, max(page.height + (1 if was_open else -1), 1))

    def take(self, number: int) -> None:
        self._before_action()
        option = self.page.options[number - 1]
        self.page.selected = self._opened = number
        self._digits, self.prompt = "", None
        if option.typed:
            self.page.reveal()
            self.ask(Prompt(option.typed))
        elif option.take:
            option.take()

    def hints(self) -> list[tuple[str, str]]:
        """The most needed first, and last the one that must always show."""
        page = self.page
        if self.prompt:
            others = [("Tab", "complete")] if self.prompt.completer else []
            others += [("↑↓", "other choices")] if len(page.options) > 1 and not self.question else []
            return [("Enter", "done"), *others, ("Esc", "cancel" if self.question else "for keys")]
        if self._digits:
            return [("Enter", f"take {self._digits}"), ("0-9", "go on"), ("Esc", "cancel")]
        hints = [("Space", "more ↓")] if page.has_more else []
        hints += [("↑↓ Enter", "choose")] if page.selection_in_view and not page.has_more else []
        hints += [(command.key, command.hint) for command in self._commands() if command.hint]
        return [*hints, ("Esc", "back")] if page.back else hints

    def bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        typing, answering = Condition(lambda: self.prompt is not None), Condition(lambda: bool(self.question))

        def bind(keys: str, action: Callable[[KeyPressEvent], object], when: FilterOrBool = True) -> None:
            def handle(event: KeyPressEvent) -> None:
                self._lay_out()
                action(event)
                self._lay_out()

            for key in keys.split():
                # In a line, Escape may start an editing key, such as Alt-B.
                bindings.add(key, filter=when, eager=~typing if key == "escape" else False)(handle)

        bind("up", lambda event: self._step(-1), ~answering)
        bind("down", lambda event: self._step(1), ~answering)
        bind("pageup", lambda event: self._turn(-1))
        bind("pagedown", lambda event: self._turn(1))
        bind("home", lambda event: self._scroll(-_FAR), ~typing)
        bind("end", lambda event: self._scroll(_FAR), ~typing)
        bind("enter c-j", lambda event: self._enter())
        bind("escape", lambda event: self._escape(), ~has_completions)
        bind("escape", lambda event: self._buffer.cancel_completion(), has_completions)
        bind("backspace", lambda event: self._type_digits(self._digits[:-1]), ~typing)
        bind(Keys.Any.value, lambda event: self._key(event.data), ~typing)
        bind("c-c <sigint>", lambda event: event.app.exit(exception=KeyboardInterrupt))
        bind("c-d", lambda event: event.app.exit(), ~typing)
        bind("c-z", lambda event: event.app.suspend_to_background())
        bind(Keys.BracketedPaste.value, lambda event: self._buffer.insert_text(" ".join(event.data.split())), typing)
        return bindings

    def _key(self, key: str) -> None:
        keyed = [number for number, option in enumerate(self.page.options, 1) if option.key == key.lower()]
        commands = {command.key: command.run for command in self._commands()}
        moves = {" ": lambda: self._turn(1), "b": lambda: self._turn(-1)}
        moves |= {"j": lambda: self._step(1), "k": lambda: self._step(-1)}
        self._number_chose_at = -HABIT_SECONDS
        if len(key) == 1 and key in "0123456789":
            self._type_digits(self._digits + key)
        elif key in moves:
            moves[key]()
        elif keyed:
            self.take(keyed[0])
        elif key.lower() in commands:
            self._digits = ""
            self._before_action()
            commands[key.lower()]()

    def _type_digits(self, digits: str) -> None:
        """A number chooses as soon as no other can start with it."""
        number, count = int(digits or 0), sum(not option.key for option in self.page.options)
        self._digits = ""
        if not 0 < number <= count:
            self._number_chose_at = time.monotonic() if digits else -HABIT_SECONDS  # Nor may Enter take another.
        elif number * 10 <= count:
            self._digits = digits
            self.page.select(number)
        else:
            self.take(number)
            self._number_chose_at = time.monotonic()

    def _enter(self) -> None:
        by_habit = time.monotonic() - self._number_chose_at < HABIT_SECONDS and not (self.prompt and self._buffer.text)
        self._number_chose_at = -HABIT_SECONDS
        if by_habit:
            return
        if prompt := self.prompt:
            self.prompt = None
            self._before_action()
            prompt.accept(self._buffer.text.strip())
        elif self.page.selection_in_view:
            self.take(self.page.selected)
        elif self.page.has_more or not self.page.back:
            self._turn(1)
        else:
            self.page.back()

    def _escape(self) -> None:
        self._before_action()
        if self.prompt or self._digits:
            self._opened, self.prompt, self._digits = 0, None, ""
        elif self.page.back:
            self.page.back()

    def _step(self, direction: int) -> None:
        self._digits, self._number_chose_at = "", -HABIT_SECONDS
        self.page.step(direction)

    def _turn(self, pages: int) -> None:
        self.page.turn(pages)
        self._scroll(0)

    def _scroll(self, rows: int) -> None:
        self._number_chose_at = -HABIT_SECONDS
        self.page.scroll(rows)
        self.page.keep_selection_in_view()
