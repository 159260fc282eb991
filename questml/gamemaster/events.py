"""What a line did, as data, and those events in words for `--trace`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from questml.gamemaster.errors import quoted, shortened
from questml.gamemaster.game import in_decimal
from questml.gamemaster.rules_text import Clause


class Change(NamedTuple):
    """A number changed. `operation` is the arithmetic, such as `+ 2^3`."""

    whose: str
    quantity: str
    old: int
    new: int
    operation: str = ""


class Printed(NamedTuple):
    whose: str
    text: str


# A clause stands before the events that it caused. A string is a remark.
Event = Change | Printed | Clause | str


def describe(events: Iterable[Event]) -> Iterator[str]:
    """A line for each event, indented under the clause that caused it."""
    indent = ""
    for event in events:
        match event:
            case Clause(text, effect, reason):
                yield quoted(text) if effect else f"{quoted(text)} is ignored: {reason}"
                indent = "  "
            case Change(whose, quantity, old, new, operation):
                yield f"{indent}{whose}: {quantity} {brief(old)} {f'{operation} =' if operation else '->'} {brief(new)}"
            case Printed(whose, text):
                yield f"{indent}{whose} prints {shortened(text)!r}"
            case _:
                yield f"{indent}{event}"


def brief(number: int) -> str:
    """The number, without its middle if it is very long."""
    text = in_decimal(number)
    return text if len(text) <= 24 else f"{text[:6]}…{text[-4:]} ({len(text.lstrip('-')):,} digits)"
