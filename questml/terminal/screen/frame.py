"""The screen around a page: a heading, a line to type into, notices, a side panel and the key line."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer, DynamicCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    ConditionalContainer,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    VSplit,
    Window,
)
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth

from questml.diagnostics import Diagnostic
from questml.terminal.screen.choosing import Chooser, Command
from questml.terminal.screen.colours import STYLE
from questml.terminal.screen.page import LABEL, MARKER, Page
from questml.terminal.screen.rows import Piece, Row, centred, padded, paragraph, shortened, width_of
from questml.terminal.screen.texts import ALL_NOTICES_KEY, notice_rows

_COLUMN = 72
_PANEL = 36
_NARROWEST_BESIDE_PANEL = 44
_ROOMY = 20  # From this many lines on, some are left empty to give the page air.
_WHEEL = 3
_FIELD_INDENT = 3
_ESCAPE_SECONDS = 0.05  # How long Escape waits to see whether it starts a longer key.


class Drawing(NamedTuple):
    """All that is on the screen. Each part has its margins."""

    heading: Sequence[Row] = ()
    page: Sequence[Row] = ()
    below_field: Sequence[Row] = ()
    notices: Sequence[Row] = ()
    panel: Sequence[Row] = ()
    keys: Sequence[Row] = ()
    field_margin: int = 0
    field_width: int = 1


class PageFrame:
    """Shows one page at a time. A subclass says what stands around it, and which keys there are."""

    def __init__(self, page: Page) -> None:
        self._drawing = Drawing()
        self._buffer = Buffer(multiline=False, completer=DynamicCompleter(self._completer), complete_while_typing=True)
        self.chooser = Chooser(page, self._buffer, self.commands, self.before_action, self._draw)
        self._page_window = self._part("page")
        self._field = Window(BufferControl(self._buffer), height=1, width=lambda: self._drawing.field_width)
        self.app: Application[None] = Application(
            Layout(self._container(), self._page_window),
            STYLE,
            key_bindings=self.chooser.bindings(),
            full_screen=True,
            mouse_support=True,
            color_depth=ColorDepth.from_env(),  # That honours NO_COLOR.
            before_render=lambda app: self._draw(),
        )
        self.app.ttimeoutlen = self.app.timeoutlen = _ESCAPE_SECONDS

    def heading(self) -> tuple[str, str]:
        """What stands at its left and at its right."""
        return "", ""

    def notices(self) -> Sequence[Diagnostic]:
        return ()

    def panel(self, width: int, height: int) -> list[Row]:
        return []

    def commands(self) -> Sequence[Command]:
        return ()

    def before_action(self) -> None:
        """The reader has done something other than scroll, so what was said before may go."""

    @property
    def has_room_for_panel(self) -> bool:
        return self.app.output.get_size().columns >= _PANEL + _NARROWEST_BESIDE_PANEL

    def show(self, page: Page) -> None:
        self.chooser.show(page)

    def quit(self) -> None:
        if not self.app.is_done:
            self.app.exit()

    def _completer(self) -> Completer | None:
        return self.chooser.prompt.completer if self.chooser.prompt else None

    def _container(self) -> FloatContainer:
        mark = FormattedTextControl(lambda: [("class:chosen", " " * self._drawing.field_margin + "› ")])
        field = VSplit([Window(mark, dont_extend_width=True), self._field, Window()], height=1)
        typing = ConditionalContainer(field, Condition(lambda: self.chooser.prompt is not None))
        column = HSplit(
            [
                self._page_window,
                typing,
                self._part("below_field"),
                self._part("notices"),
                Window(FormattedTextControl(self._blank)),
            ]
        )
        panel = Window(self._control("panel"), width=lambda: _PANEL if self._drawing.panel else 0)
        whole = HSplit([self._part("heading"), VSplit([column, panel]), self._part("keys")], window_too_small=Window())
        return FloatContainer(whole, [Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)])

    def _part(self, name: str) -> Window:
        return Window(self._control(name), height=lambda: len(getattr(self._drawing, name)), always_hide_cursor=True)

    def _control(self, part: str) -> FormattedTextControl:
        return FormattedTextControl(lambda: self._fragments(getattr(self._drawing, part)), focusable=part == "page")

    def _blank(self) -> StyleAndTextTuples:
        """Spaces, so that the wheel works below a short page too."""
        size = self.app.output.get_size()
        return self._fragments([[Piece(" " * size.columns)]] * size.rows)

    def _draw(self) -> None:
        """Work out the whole screen. Keys need it too, for they may come faster than the screen is painted."""
        lines, columns = self.app.output.get_size()
        chooser, air = self.chooser, [[]] if lines >= _ROOMY else list[Row]()
        heading = [_heading(*self.heading(), columns), *air] if any(self.heading()) else []
        inner = max(lines - len(heading) - 1, 1)
        panel = self.panel(_PANEL - 3, inner) if self.has_room_for_panel else []
        room = columns - (_PANEL if panel else 0)
        column = max(min(room - (4 if room > 50 else 2), _COLUMN), 8)
        margin = max(room - column, 0) // 2

        notices = _first_notice_rows(self.notices(), column, max(inner // 2, inner - 6))
        notices = [[], *notices] if notices else []
        question = [*air, *paragraph(chooser.question, column, "class:title")] if chooser.question else []
        below = len(notices) + len(question) + (chooser.prompt is not None) + len(air)
        chooser.page.fit(column, max(inner - below, 1))
        chooser.settle()
        rows = [[self._painted(piece) for piece in row] for row in chooser.page.in_view()] + question
        own = [at for at, row in enumerate(rows, 1) if any(piece.option == chooser.page.selected for piece in row)]
        field_at, indent = (own[-1], _FIELD_INDENT) if own and not question else (len(rows), 0)
        rows = [padded([Piece(" " * margin), *row], room) for row in rows]
        self._drawing = Drawing(
            heading,
            rows[:field_at],
            rows[field_at:],
            [[Piece(" " * margin), *row] for row in notices],
            [[Piece("│ ", "class:faint"), *row] for row in panel + [[]] * (inner - len(panel))] if panel else [],
            centred([_key_line(chooser.hints(), columns)], columns),
            margin + indent,
            column - indent - 2,
        )
        self.app.layout.focus(self._field if chooser.prompt else self._page_window)

    def _painted(self, piece: Piece) -> Piece:
        if not piece.option or piece.option != self.chooser.page.selected:
            return piece
        if piece.style == MARKER:
            return piece._replace(text="▸ ")
        return piece._replace(style=f"{piece.style} class:chosen") if piece.style.startswith(LABEL) else piece

    def _fragments(self, rows: Sequence[Row]) -> StyleAndTextTuples:
        fragments: StyleAndTextTuples = []
        for row in rows:
            # A word joiner has done its work once the rows are wrapped.
            fragments += [(style, text.replace("\u2060", ""), self._mouse(option)) for text, style, option in row]
            fragments.append(("", "\n"))
        return fragments[:-1]

    def _mouse(self, option: int) -> Callable[[MouseEvent], None]:
        page = self.chooser.page

        def handle(event: MouseEvent) -> None:
            if page is not self.chooser.page:
                return  # A second click, on a page that has gone and is not yet painted over.
            if event.event_type in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
                page.scroll(-_WHEEL if event.event_type == MouseEventType.SCROLL_UP else _WHEEL)
                page.keep_selection_in_view()
            elif option and event.event_type == MouseEventType.MOUSE_UP and event.button != MouseButton.RIGHT:
                self.chooser.take(option)

        return handle


def _heading(left: str, right: str, width: int) -> Row:
    right = shortened(right, width // 2)
    row = padded([Piece(f" {shortened(left, width - len(right) - 4)}", "class:faint")], width - len(right) - 1)
    return [*row, Piece(right, "class:faint")]


def _first_notice_rows(notices: Sequence[Diagnostic], width: int, most: int) -> list[Row]:
    rows = notice_rows(notices[: most + 1], width)
    return rows if len(rows) <= most else [*rows[: most - 1], [Piece(f"… {ALL_NOTICES_KEY} shows all", "class:faint")]]


def _key_line(hints: Sequence[tuple[str, str]], width: int) -> Row:
    """As many as fit, from the first, and always the last."""
    shown = [[Piece(key, "class:key"), Piece(f" {purpose}", "class:faint")] for key, purpose in hints]
    gap = "   " if width > 60 else "  "
    while len(shown) > 2 and sum(width_of(hint) + len(gap) for hint in shown) > width:
        del shown[-2]
    return [piece for hint in shown for piece in (Piece(gap), *hint)][1:]
