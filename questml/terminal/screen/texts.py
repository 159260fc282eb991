"""The player's own pages of text: the title page, the keys and notices."""

from collections.abc import Sequence

from questml.diagnostics import Diagnostic, printable
from questml.engine.parts import Medium
from questml.model.quest import Quest
from questml.terminal.lines import byline, medium_text
from questml.terminal.narration import notice_text
from questml.terminal.screen.rows import Piece, Row, centred, paragraph, wrap

ALL_NOTICES_KEY = "m"
SCREENS_KEY = "i"

_KEYS = {
    "Choosing": (
        ("1 2 3", "take that choice; past 9, type both digits"),
        ("↑ ↓ Enter", "move through the choices, and take one"),
        ("Click", "take a choice; hold Shift to select text"),
        ("Esc", "leave a line that you are typing, or this page"),
    ),
    "Reading": (
        ("Space PgDn", "a page on"),
        ("b PgUp", "a page back, into earlier scenes"),
        ("↑ ↓ k j", "a line back or on; so does the wheel"),
        ("Home End", "the start of the story, and its latest line"),
        (ALL_NOTICES_KEY, "all of a message that is cut short"),
    ),
    "The game": (
        (SCREENS_KEY, "the quest's screens, such as stats, if it has any"),
        ("u", "undo, as often as you like"),
        ("s", "save under a name"),
        ("l", "load a save or an earlier game"),
        ("r", "restart"),
        ("q Ctrl-C", "quit"),
    ),
}
_AUTHORS_KEYS = (
    ("d", "show or hide the debug panel"),
    ("v", "all of the panel, as a page"),
    ("e", "evaluate an expression"),
    ("=", "set a variable"),
    ("g", "go to a station or a mark"),
)


def title_rows(quest: Quest, width: int) -> list[Row]:
    about = quest.main.about
    rows = paragraph(quest.heading, width, "class:title")
    rows += paragraph(byline(quest), width, "class:faint") if byline(quest) else []
    rows += [[Piece("─" * min(width, 12), "class:accent")]]
    if about.cover:
        rows += paragraph(f"[{medium_text(Medium('image', about.cover))}]", width, "class:faint")
    intro = paragraph(about.intro, width) if about.intro else []
    return [*centred(rows, width), *([[], *(centred(intro, width) if len(intro) < 3 else intro)] if intro else [])]


def record_rows(record: dict[str, list[str]], width: int) -> list[Row]:
    """Below the title page's options, so that a long record does not push them out of view."""
    rows: list[Row] = []
    for heading, names in record.items():
        rows += [[], [Piece(heading, "class:title")]]
        rows += [row for name in names for row in wrap([Piece(name)], width, [Piece("  · ", "class:accent")])]
    return rows


def help_rows(width: int, *, for_authors: bool) -> list[Row]:
    rows: list[Row] = []
    for heading, keys in (_KEYS | ({"For authors": _AUTHORS_KEYS} if for_authors else {})).items():
        rows += [[], [Piece(heading, "class:title")]]
        for key, purpose in keys:
            rows += wrap([Piece(purpose)], width, [Piece(f"{key:<12}", "class:accent")])
    return rows[1:]


def notice_rows(notices: Sequence[Diagnostic], width: int) -> list[Row]:
    rows: list[Row] = []
    for notice in notices:
        rows += paragraph(notice_text(notice), width, f"class:{notice.severity}")
        if notice.location and (excerpt := notice.location.excerpt()):
            rows += [[Piece(printable(line))] for line in excerpt.split("\n")]
    return rows
