"""A save's JSON, as docs/saves.md describes it: turns to text, and text to turns whose shape has been checked."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from questml.diagnostics import ReadError
from questml.expressions.values import LARGEST

FORMAT = "questml save"
VERSION = 1

Turn = dict[str, Any]
Shape = Callable[[Any], object]


class NewerSaveError(ReadError):
    """The save is not damaged, but of a version that is yet to come."""


class Save(NamedTuple):
    """`cut_off` is true if the last line of its journal was only partly written."""

    title: str
    seconds: int
    turns: list[Turn]
    cut_off: bool = False


def save_text(save: Save) -> str:
    """A turn a line. It is ASCII, so it is the same in any encoding."""
    head = json.dumps({"format": FORMAT, "version": VERSION, "title": save.title, "seconds": save.seconds})
    return f'{head[:-1]}, "turns": [\n' + ",\n".join(map(json.dumps, save.turns)) + "\n]}\n"


def journal_line(keep: int, turns: Sequence[Turn], seconds: int) -> str:
    return json.dumps({"keep": keep, "turns": turns, "seconds": seconds}) + "\n"


def read_save(text: str, name: str = "the save") -> Save:
    """A save with its journal. Raises ReadError."""
    text = text.lstrip("\ufeff \t\r\n")
    try:
        whole, end = json.JSONDecoder().raw_decode(text)
        _check_version(whole, name)
        _check(whole, _SAVE, ("turns",), "the save")
        turns, seconds = whole["turns"], whole.get("seconds", 0)
        *journal, rest = text[end:].split("\n")
        for line in filter(str.strip, journal):
            _check(entry := json.loads(line), _ENTRY, tuple(_ENTRY), "a line of its journal")
            if entry["keep"] > len(turns):
                raise ValueError("a line of its journal is missing")
            turns[entry["keep"] :], seconds = entry["turns"], entry["seconds"]
        if not turns:
            raise ValueError("it has no turns")
        for number, turn in enumerate(turns, 1):
            _check(turn, _TURN, ("to", "dice"), f"turn {number}")
    except (json.JSONDecodeError, RecursionError):
        raise ReadError(f"{name} is damaged, or no save: it is not complete JSON") from None
    except ValueError as fault:
        raise ReadError(f"{name} is damaged: {fault}") from None
    return Save(whole.get("title", ""), max(int(seconds), 0), turns, cut_off=bool(rest.strip()))


def _check_version(whole: Any, name: str) -> None:
    if not isinstance(whole, dict) or whole.get("format") != FORMAT or type(whole.get("version")) is not int:
        raise ReadError(f"{name} is not a saved game of questml")
    if whole["version"] > VERSION:
        raise NewerSaveError(f"{name} has version {whole['version']} of the format; update questml to load it")


def _check(value: Any, shapes: dict[str, Shape], required: tuple[str, ...], what: str) -> None:
    if not isinstance(value, dict):
        raise ValueError(f"{what} is not an object")
    for key in (*required, *value):
        if key in shapes and not shapes[key](value.get(key)):
            raise ValueError(f'"{key}" in {what} is {"wrong" if key in value else "missing"}')


def _is(*kinds: type) -> Shape:
    return lambda value: type(value) in kinds


def _row(*shapes: Shape) -> Shape:
    return lambda row: (
        type(row) is list
        and len(row) == len(shapes)
        and all(fits(each) for fits, each in zip(shapes, row, strict=True))
    )


def _list_of(fits: Shape) -> Shape:
    return lambda values: type(values) is list and all(map(fits, values))


def _number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= LARGEST


def _count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= LARGEST


def _roll(roll: Any) -> object:
    return _THREE_NUMBERS(roll) and roll[0] <= roll[2] <= roll[1]


def _medium(medium: Any) -> bool:
    return type(medium) is dict and all(type(medium.get(key)) is kind for key, kind in MEDIUM_KEYS.items())


MEDIUM_KEYS = {"kind": str, "source": str, "text": str, "classes": str, "chapter": str, "loop": bool, "merge": bool}
_TEXT = _is(str)
_THREE_NUMBERS = _row(_is(int), _is(int), _is(int))
_BOUNDS = _list_of(_row(_TEXT, lambda bound: bound is None or _number(bound)))
_SAVE = {"title": _TEXT, "seconds": _number, "turns": _is(list)}
_ENTRY = {"keep": _count, "seconds": _number, "turns": _is(list)}
_TURN: dict[str, Shape] = {
    "to": _row(_TEXT, _TEXT),
    "from": _row(_TEXT, _TEXT),
    "choice": _TEXT,
    "typed": _TEXT,
    "set": _list_of(_row(_TEXT, lambda value: value is None or value is True or _TEXT(value) or _number(value))),
    "min": _BOUNDS,
    "max": _BOUNDS,
    "visits": _list_of(_row(_TEXT, _TEXT, _count)),
    "media": _list_of(_medium),
    "rolls": _list_of(_roll),
    "dice": lambda state: _TEXT(state) and re.fullmatch("[0-9]{1,20}", state),
    "clock": _row(_count, _TEXT, lambda weekday: _count(weekday) and weekday < 7),
    "hold": _list_of(_TEXT),
}
