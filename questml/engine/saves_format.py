"""A save's JSON (docs/reference/saves.md): turns to text, and text to turns whose shape has been checked."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple, Required, TypedDict, get_args, get_type_hints

from questml import limits
from questml.core.keys import MAXIMUM, MINIMUM
from questml.diagnostics import ReadError
from questml.expressions.values import LARGEST

FORMAT = "questml save"
VERSION = 2
_KEYS_OF_VERSION_2 = frozenset(("stop", "own", "calls", "was", "shown"))

Turn = dict[str, Any]
BOUNDS = {"min": MINIMUM, "max": MAXIMUM}
MEDIUM_KEYS = {"kind": str, "source": str, "text": str, "classes": str, "chapter": str, "loop": bool, "merge": bool}


class NewerSaveError(ReadError):
    """The save is not damaged, but of a version that is yet to come."""


class Save(NamedTuple):
    """`cut_off` is true if the last line of its journal was only partly written."""

    title: str
    seconds: int
    turns: list[Turn]
    cut_off: bool = False


def version_for(turns: Sequence[Turn]) -> int:
    """The lowest that can hold them, so that the saves of an old quest still open in an old questml."""
    return 1 if all(map(_KEYS_OF_VERSION_2.isdisjoint, turns)) else 2


def save_text(save: Save) -> str:
    """A turn a line. It is ASCII, so it is the same in any encoding."""
    version = version_for(save.turns)
    head = json.dumps({"format": FORMAT, "version": version, "title": save.title, "seconds": save.seconds})
    return f'{head[:-1]}, "turns": [\n' + ",\n".join(map(json.dumps, save.turns)) + "\n]}\n"


def journal_line(keep: int, turns: Sequence[Turn], seconds: int) -> str:
    return json.dumps({"keep": keep, "turns": turns, "seconds": seconds}) + "\n"


def read_save(text: str, name: str = "the save") -> Save:
    """A save with its journal. Raises ReadError."""
    text = text.lstrip("\ufeff \t\r\n")
    save_schema, entry_schema, _ = _schemas()
    try:
        whole, end = json.JSONDecoder().raw_decode(text)
        _check_version(whole, name)
        _check(whole, save_schema, "the save")
        turns, seconds = whole["turns"], whole.get("seconds", 0)
        *journal, rest = text[end:].split("\n")
        for line in filter(str.strip, journal):
            _check(entry := json.loads(line), entry_schema, "a line of its journal")
            if entry["keep"] > len(turns):
                raise ValueError("a line of its journal is missing")
            turns[entry["keep"] :], seconds = entry["turns"], entry["seconds"]
        check_turns(turns)
    except (json.JSONDecodeError, RecursionError):
        raise ReadError(f"{name} is damaged, or no save: it is not complete JSON") from None
    except ValueError as fault:
        raise ReadError(f"{name} is damaged: {fault}") from None
    return Save(whole.get("title", ""), max(int(seconds), 0), turns, cut_off=bool(rest.strip()))


def check_turns(turns: Sequence[Any]) -> None:
    """Raises ValueError."""
    if not turns:
        raise ValueError("it has no turns")
    for number, turn in enumerate(turns, 1):
        _check(turn, _schemas()[2], f"turn {number}")
        if not all(low <= result <= high for low, high, result in turn.get("rolls", ())):
            raise ValueError(f'"rolls" in turn {number} is wrong')


def _check_version(whole: Any, name: str) -> None:
    if not isinstance(whole, dict) or whole.get("format") != FORMAT or type(whole.get("version")) is not int:
        raise ReadError(f"{name} is not a saved game of questml")
    if whole["version"] > VERSION:
        raise NewerSaveError(f"{name} has version {whole['version']} of the format; update questml to load it")


def _check(value: Any, schema: Any, what: str) -> None:
    """Keys that the schema does not know are let through."""
    if not isinstance(value, dict):
        raise ValueError(f"{what} is not an object")
    if not _fits(value, schema):
        for key, kind in get_type_hints(schema, include_extras=True).items():
            is_required = key in schema.__required_keys__
            if (key in value or is_required) and not _fits(value.get(key), get_args(kind)[0] if is_required else kind):
                raise ValueError(f'"{key}" in {what} is {"wrong" if key in value else "missing"}')


def _fits(value: object, kind: Any) -> bool:
    import msgspec

    try:
        msgspec.convert(value, kind)
    except ValueError:
        return False
    return True


@cache
def _schemas() -> tuple[Any, Any, Any]:
    """Of a save, a line of its journal and a turn. They are made on demand, as msgspec is slow to import."""
    from msgspec import Meta

    Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
    Count = Annotated[int, Meta(ge=0, le=int(LARGEST))]

    class SavedGame(TypedDict, total=False):
        turns: Required[list[Any]]
        title: str
        seconds: Number

    class JournalEntry(TypedDict, total=False):
        keep: Required[Count]
        seconds: Required[Number]
        turns: Required[list[Any]]

    def schema(name: str, keys: dict[str, Any]) -> Any:
        return TypedDict(name, keys, total=False)  # type: ignore[operator]

    SavedMedium = TypedDict("SavedMedium", MEDIUM_KEYS)  # type: ignore[misc]
    place = {
        "to": Required[tuple[str, str]],
        "from": tuple[str, str],
        "at": str,
        "menu": list[str],
        "shown": bool,
        "set": list[tuple[str, bool | str | Number | None]],
    }
    call = schema("SavedCall", place | {"within": bool})
    position = place | {
        "min": list[tuple[str, Number | None]],
        "max": list[tuple[str, Number | None]],
        "visits": list[tuple[str, str, Count]],
        "own": list[tuple[str, str, str, Count]],
        "media": list[SavedMedium],
        "calls": Annotated[list[call], Meta(max_length=limits.CALLS.most)],  # type: ignore[valid-type]
    }
    turn = position | {
        "dice": Required[Annotated[str, Meta(pattern=r"\A[0-9]{1,20}\Z")]],
        "choice": str,
        "typed": str,
        "rolls": list[tuple[int, int, int]],
        "clock": tuple[Count, str, Annotated[int, Meta(ge=0, le=6)]],
        "hold": list[str],
        "was": list[str],
        "stop": schema("SavedStop", position),
    }
    return SavedGame, JournalEntry, schema("SavedTurn", turn)
