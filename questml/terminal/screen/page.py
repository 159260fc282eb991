"""A page of rows with options below them, and the reader's place on it. Every screen of the player is one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from questml.terminal.screen.rows import Piece, Row, wrap

MARKER = "class:option-marker"
LABEL = "class:option-label"


class PageOption(NamedTuple):
    """`key` is a letter that takes it; without one it has its number. `typed` is called for one that needs text."""

    label: Row
    take: Callable[[], object] | None = None
    key: str = ""
    detail: str = ""
    typed: Callable[[str], object] | None = None


class GreyedLine(NamedTuple):
    """What stands among the options, `after` so many of them, and cannot be taken."""

    after: int
    label: str
    hint: str

    def rows(self, width: int, digits: int = 1) -> list[Row]:
        """The dash tells it from an option where a terminal cannot dim."""
        words = [
            Piece(self.label, "class:faint"),
            Piece(self.hint and f"  ({self.hint})", "class:faint class:emphasis"),
        ]
        return wrap(words, width, [Piece(f"  {'-':>{digits}}  ", "class:faint")])


class Page:
    """`top` is the first row in view, counted from the page's own first: what came `earlier` has negative numbers.

    `earlier` gives the rows of earlier scenes, the latest first, and is read only as far as the reader scrolls.
    """

    def __init__(
        self,
        body: Callable[[int], list[Row]],
        options: Sequence[PageOption] = (),
        *,
        greyed: Sequence[GreyedLine] = (),
        below: Callable[[int], list[Row]] = lambda width: [],
        earlier: Callable[[int], Iterator[list[Row]]] = lambda width: iter(()),
        back: Callable[[], object] | None = None,
        floats: bool = False,
    ) -> None:
        self.options = options
        self.back = back  # What Escape does.
        self.floats = floats  # Whether it stands toward the middle of a tall screen.
        self.selected = 1 if options else 0
        self.top = self.width = self.height = 0
        self._body, self._earlier, self._greyed, self._below = body, earlier, greyed, below
        self._rows: list[Row] = []
        self._option_rows: list[range] = []
        self._rows_above: list[Row] = []  # The nearest first.
        self._unread: Iterator[list[Row]] = iter(())

    def fit(self, width: int, height: int) -> None:
        if width != self.width:
            self.top = self.top * (self.width or width) // width
            self.width = width
            self._lay_out()
        followed = height < self.height and self.selection_in_view
        self.height = height
        self.scroll(0)
        if followed:
            self.reveal()

    def _lay_out(self) -> None:
        self._rows, self._option_rows = self._body(self.width), []
        self._rows_above, self._unread = [], self._earlier(self.width)
        spaced = any(option.detail for option in self.options)
        digits = len(str(len(self.options)))
        for number, option in enumerate(self.options, 1):
            if self._rows and (number == 1 or spaced):
                self._rows.append([])
            if number == 1:
                self._rows += self._greyed_rows(0, digits)
            lead = [Piece("  ", MARKER, number), Piece(f"{option.key or number:>{digits}}  ", "class:accent", number)]
            label = [Piece(piece.text, f"{LABEL} {piece.style}", number) for piece in option.label]
            rows = wrap(label, self.width, lead)
            if option.detail:
                rows += wrap([Piece(option.detail, "class:faint", number)], self.width, [Piece(" " * (digits + 4))])
            self._option_rows.append(range(len(self._rows), len(self._rows) + len(rows)))
            self._rows += rows + self._greyed_rows(number, digits)
        self._rows += self._below(self.width)

    def _greyed_rows(self, after: int, digits: int) -> list[Row]:
        return [row for line in self._greyed if line.after == after for row in line.rows(self.width, digits)]

    def in_view(self) -> list[Row]:
        numbers = range(self.top, min(self.top + self.height, len(self._rows)))
        rows = [self._rows[at] if at >= 0 else self._rows_above[-at - 1] for at in numbers]
        return [[] for _ in range((self.height - len(rows)) // 3 if self.floats else 0)] + rows

    @property
    def has_more(self) -> bool:
        return self.top + self.height < len(self._rows)

    @property
    def selection_in_view(self) -> bool:
        return bool(self.selected) and self._in_view(self.selected)

    def scroll(self, rows: int) -> None:
        wanted = self.top + rows
        while len(self._rows_above) < -wanted and (scene := next(self._unread, None)) is not None:
            self._rows_above += reversed(scene)
        self.top = max(-len(self._rows_above), min(wanted, max(len(self._rows) - self.height, 0)))

    def turn(self, pages: int) -> None:
        """Coming back from earlier scenes, it stops at the top of this one."""
        rows = pages * max(self.height - 1, 1)
        self.scroll(min(rows, -self.top) if self.top < 0 else rows)

    def step(self, direction: int) -> None:
        """What an arrow key does: go to the next option if the selected one can be seen, and scroll otherwise."""
        following = self.selected + direction
        if self.selection_in_view and 0 < following <= len(self.options):
            self.select(following)
        else:
            self.scroll(direction)

    def select(self, number: int) -> None:
        self.selected = number
        self.reveal()

    def reveal(self) -> None:
        rows = self._option_rows[self.selected - 1]
        self.top = min(max(self.top, rows.stop - self.height), rows.start)

    def keep_selection_in_view(self) -> None:
        """After scrolling through more options than fit."""
        if self.options and not self.selection_in_view:
            visible: Iterable[int] = filter(self._in_view, range(1, len(self.options) + 1))
            self.selected = min(visible, key=lambda number: abs(number - self.selected), default=self.selected)

    def _in_view(self, number: int) -> bool:
        return self.top <= self._option_rows[number - 1].start < self.top + self.height
