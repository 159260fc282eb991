"""Language tags, as BCP 47 spells them. Babel is imported only for what CLDR alone knows."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

Direction = Literal["ltr", "rtl"]

_TAGS_OF_QML_NAMES = {"english": "en", "german": "de"}
# No first subtag of more than three letters is registered, so `french` is a mistake.
_TAG = re.compile(r"(?:[a-z]{2,3}|[ix](?=-))(?:-[a-z0-9]{1,8})*")
_RIGHT_TO_LEFT_SCRIPTS = frozenset(
    "Adlm Arab Aran Armi Avst Gara Hebr Hung Khar Mand Mend Nbat Nkoo Orkh Phli Phnx Rohg Samr Sarb Syrc Thaa Yezi".split()  # noqa: E501, SIM905
)


def tag_of(name: str) -> str | None:
    """The usual spelling of a tag, or of QML's name for a language: `pt-BR` for `pt_br`. None if it is neither."""
    lowered = _TAGS_OF_QML_NAMES.get(name.strip(), name).strip().lower().replace("_", "-")
    if not _TAG.fullmatch(lowered):
        return None
    subtags = lowered.split("-")
    for at in range(1, len(subtags)):
        if len(subtags[at - 1]) == 1:  # An extension starts here.
            break
        if subtags[at].isalpha():
            subtags[at] = {2: subtags[at].upper(), 4: subtags[at].title()}.get(len(subtags[at]), subtags[at])
    return "-".join(subtags)


def why_no_tag(name: str) -> str:
    """The message for a name that `tag_of` refuses."""
    from babel import Locale

    from questml.diagnostics import brief, nearest

    english = {str(code): str(each) for code, each in Locale("en").languages.items()}
    tags = {each.lower(): code for code, each in english.items()}
    tags |= {str(Locale(code).language_name).lower(): code for code in english if len(code) == 2 and _is_known(code)}
    close = nearest(name.strip().lower(), tags)
    cure = f'for {english[tags[close]]}, write "{tag_of(tags[close])}"' if close else "write one such as fr or pt-BR"
    return f'"{brief(name)}" is no language tag; {cure}'


def broader_tags(tag: str) -> list[str]:
    """The tag, and then each shorter one. Chinese gets the script that its region implies."""
    subtags = tag.split("-")
    if subtags[0] == "zh" and subtags[1:2] in (["TW"], ["HK"], ["MO"]):
        return [tag, "zh-Hant", "zh"]
    return ["-".join(subtags[:length]) for length in range(len(subtags), 0, -1)]


@cache
def locale_of(tag: str) -> Locale | None:
    """The closest that CLDR has."""
    from babel import Locale
    from babel.core import get_global

    language, dash, rest = tag.partition("-")
    today = get_global("language_aliases").get(language, language) if not _is_known(language) else language
    known = (each for each in broader_tags(today.replace("_", "-") + dash + rest) if _is_known(each))
    return next((Locale.parse(each, sep="-") for each in known), None)


def direction_of(tag: str) -> Direction:
    """By the script that the tag names, or else by the one that its language is usually written in."""
    from babel.core import get_global

    likely = get_global("likely_subtags")
    guesses = (likely.get(each.replace("-", "_"), "") for each in broader_tags(tag))
    scripts = (found[0] for each in (tag, *guesses) if (found := re.search("[A-Z][a-z]{3}", each)))
    return "rtl" if next(scripts, "") in _RIGHT_TO_LEFT_SCRIPTS else "ltr"


def _is_known(tag: str) -> bool:
    from babel import localedata

    return len(tag) < 20 and localedata.exists(tag.replace("-", "_"))
