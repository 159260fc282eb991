"""An author's file of words for a language. It has the form of those that come with questml, and may hold any part."""

import json
import re
from collections.abc import Iterator

from questml.diagnostics import Diagnostic, Location, ReadError, Source, brief, did_you_mean
from questml.languages import Language, language_named
from questml.languages.plurals import CATEGORIES

_MARKS = {"list": ["{0}", "{1}"], "ordinals": ["{0}"]}


def with_own_words(language: Language, source: Source) -> Language:
    """Raises ReadError."""
    try:
        own = json.loads(source.text)
    except json.JSONDecodeError as error:
        cure = "look for a missing or needless comma, or a missing straight quote"
        location = Location(source, error.lineno, error.colno)
        raise ReadError(f"this is no JSON: {error.msg}; {cure}", location) from None
    except (RecursionError, ValueError):
        own = None
    if faults := [Diagnostic(message, _place_of(key, source)) for key, message in _faults(own)]:
        raise ReadError.of(faults)
    data = {**language.data, **own, "words": language.data.get("words", {}) | own.get("words", {})}
    if "list" in own:
        data["list"] = language.list_patterns | own["list"]
    if "ordinals" in own:
        data["ordinals"] = {"other": language.data.get("ordinals", {}).get("other", "{0}")} | own["ordinals"]
    return Language(language.name, language.tag, data)


def words_text(language: Language) -> str:
    """A file with all that can be corrected, as it is now."""
    whole = {
        "version": 1,
        "defaultLabel": language.default_label,
        "weekdays": language.weekdays,
        "ordinals": language.data.get("ordinals", {"other": "{0}"}),
        "list": language.list_patterns,
        "words": language.words,
    }
    return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"


def _faults(own: object) -> Iterator[tuple[str, str]]:
    """Each with the key that it is about."""
    english = language_named("en")
    tables = {"words": tuple(english.words), "list": tuple(english.list_patterns), "ordinals": CATEGORIES}
    if not isinstance(own, dict):
        yield "", 'a file of words has the form { "defaultLabel": "Continue", "words": { "undo": "Undo" } }'
        return
    for key, value in own.items():
        if key in tables and isinstance(value, dict):
            yield from _faults_in_table(value, tables[key], _MARKS.get(key))
        elif key in tables:
            yield key, f'"{key}" needs a table in braces, such as {{ "{tables[key][-1]}": "…" }}'
        elif key == "weekdays":
            if not (isinstance(value, list) and len(value) == 7 and all(map(_is_text, value))):
                yield key, '"weekdays" needs seven names in square brackets, from Monday'
        elif key == "version":
            if value != 1:
                yield key, "this file of words needs a newer questml"
        elif key not in ("defaultLabel", "about"):
            yield key, _unknown(key, ("defaultLabel", "weekdays", *tables))
        elif not _is_text(value):
            yield key, f'"{key}" needs one line of text, in straight quotes'


def _faults_in_table(
    table: dict[str, object], known: tuple[str, ...], marks: list[str] | None
) -> Iterator[tuple[str, str]]:
    for key, text in table.items():
        if key not in known:
            yield key, _unknown(key, known)
        elif not _is_text(text):
            yield key, f'"{key}" needs one line of text, in straight quotes'
        elif marks and sorted(re.findall(r"\{[01]\}|[{}]", str(text))) != marks:
            yield key, f'"{key}" must hold {" and ".join(marks)} once, and no other braces'


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not re.search("[\x00-\x1f\ud800-\udfff]", value)


def _unknown(key: str, known: tuple[str, ...]) -> str:
    return f'there is no "{brief(key)}" here{did_you_mean(key, known) or "; there are " + ", ".join(known)}'


def _place_of(key: str, source: Source) -> Location:
    found = re.search(rf'"{re.escape(key)}"(?=\s*:)', source.text)
    return source.range(*found.span()) if found else Location(source)
