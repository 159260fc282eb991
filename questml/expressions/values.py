"""The values that a name can hold, and how each counts as a number, as text and as a check."""

import re
import unicodedata
from collections.abc import Callable
from typing import Final, TypeGuard

from questml import limits

# None is an unset name. Python holds True equal to 1.0, but they print differently.
Value = float | str | bool | None

LARGEST: Final = 2.0**53
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)")
# Called this way, it is Python's own also in a compiled build. mypyc's version has no final sigma.
_lower: Callable[[str], str] = str.lower

DIRECTION_MARKS: Final = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# Also the soft hyphen, spaces and fillers without width, and the selectors of a glyph's variant.
_INVISIBLE: Final = dict.fromkeys(
    [
        *map(ord, DIRECTION_MARKS + "\xad\u034f\u115f\u1160\u200b\u3164\ufeff\uffa0"),
        *range(0x2060, 0x2070),
        *range(0xFE00, 0xFE10),
    ]
)
# Between Arabic or Indic letters, and between emoji, a joiner shows in their shapes.
_JOINING: Final = "[\u0600-\u0dff\u2600-\u27bf\U0001f000-\U0001faff]"
_IDLE_JOINER: Final = f"(?<!{_JOINING})[\u200c\u200d]|[\u200c\u200d]+(?!{_JOINING})"
# What a keyboard has for curly quotes, and for Hebrew's geresh and gershayim.
_AS_TYPED: Final = str.maketrans("‘’‚‛ʼ\u05f3“”„‟\u05f4", "'" * 6 + '"' * 5, DIRECTION_MARKS)


class Fault(Exception):
    """Something cannot be worked out. The engine turns it into a TurnError at the step that asked."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.written = ""  # The call in a template that failed, as written, to find its line by.


class LimitFault(Fault):
    """It becomes a TurnLimitError."""


def name_key(name: str) -> str:
    """What names are compared by: not by case, Unicode composition, invisible characters or the length of spaces."""
    if name.isascii():
        return " ".join(name.lower().split())
    return unicodedata.normalize("NFC", " ".join(_lower(visible(name)).split()))


def visible(name: str) -> str:
    name = name.translate(_INVISIBLE)
    return re.sub(_IDLE_JOINER, "", name) if "\u200c" in name or "\u200d" in name else name


def prefix_key(prefix: str) -> str:
    """How the key of every name with this prefix starts."""
    return name_key(prefix + "|")[:-1]  # The bar keeps a space at the end of the prefix.


def caseless(text: str) -> str:
    """What texts are compared by. Unlike `casefold`, JavaScript can do just the same."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _lower(_lower(text.translate(_AS_TYPED)).upper()).replace("ς", "σ"))


def spelt_number(text: str) -> float | None:
    # As comparing texts ignores direction marks, a number with one would else equal 5 and yet count as 0.
    text = (text if text.isascii() else text.translate(_AS_TYPED)).strip()
    return float(text) if _DECIMAL.fullmatch(text) else None


def as_number(value: Value) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, str):
        return spelt_number(value) or 0.0
    return 1.0 if value else 0.0


def as_text(value: Value) -> str:
    if isinstance(value, float):
        return str(int(value)) if -LARGEST <= value <= LARGEST and value == int(value) else _spelt_out(value)
    if isinstance(value, str):
        return value
    return "true" if value else "0"


def _spelt_out(number: float) -> str:
    """Never with an exponent."""
    if number.is_integer():
        return str(int(number))
    text = f"{number:.15g}"
    if "e" not in text:
        return text
    from decimal import Decimal

    return f"{Decimal(text):f}"


def is_true(value: Value) -> bool:
    if isinstance(value, str):
        return value.strip().lower() not in ("", "false") and spelt_number(value) != 0
    return bool(value)


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1: as numbers, unless one side is a string that spells none."""
    if is_wording(left) or is_wording(right):
        first, second = _compared_text(left), _compared_text(right)
        return (first > second) - (first < second)
    one, other = as_number(left), as_number(right)
    return (one > other) - (one < other)


def is_wording(value: Value) -> TypeGuard[str]:
    """Whether it is a text that spells no number."""
    return isinstance(value, str) and spelt_number(value) is None


def _compared_text(value: Value) -> str:
    return "" if value is None else caseless(as_text(value).strip())


def checked(number: float) -> float:
    if -LARGEST <= number <= LARGEST:
        return number
    raise Fault(f"the result is too large: numbers go up to {LARGEST:,.0f}, either side of zero")


def checked_length(length: int) -> None:
    if length > limits.STRING_LENGTH.most:
        raise LimitFault(limits.STRING_LENGTH.exceeded_by("this string"))


def whole(number: float) -> int:
    """The nearest whole number; a half goes to the even one."""
    return round(checked(number))
