"""Readers' paths as people write them down. page/paths.js reads the same, and the tests hold the two together."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from questml.diagnostics import Location, ReadError, Source

_SEPARATORS = (":", "\t", ";", ",")
_MEANINGLESS = re.compile(r"[\s\-\u2010-\u2015\u2212\u200b\ufeff,;:.>→\"']")
_SKIPPED = re.compile(r'\s*(#(\s.*)?|"?sep=.*|```.*|[\s,;"]*)')
_NAME_WORD = re.compile(r"\b(names?|readers?|members?|players?|person|who|leser(in)?)\b", re.IGNORECASE)
_PATH_WORD = re.compile(
    r"\b(paths?|letters|choices|routes?|ways?|sequence|moves|answers|decisions|pfad|weg|buchstaben)\b", re.IGNORECASE
)
_USUAL_LETTERS = re.compile("[A-Ha-h]+")
_NAME_PART = re.compile("[A-Z][a-z]|[^A-Za-z]")
_NAME_BEFORE_USUAL_LETTERS = re.compile(f"{_NAME_PART.pattern}|.[I-Zi-z]|[I-Zi-z].")
_HEADER_WITHIN = 10


class ReaderPath(NamedTuple):
    """`letters` are in upper case. `name` may be empty, and `location` is None for a path from the command line."""

    name: str
    letters: str
    location: Location | None = None


def read_path(text: str) -> ReaderPath:
    """`ABBA`, `Name: ABBA` or `Name ABBA`."""
    return _reader(*_split_line(text))


def read_paths(source: Source) -> list[ReaderPath]:
    """One reader a line, with or without a name, or the rows of a spreadsheet."""
    lines = ["" if _SKIPPED.fullmatch(line) else line for line in source.text.split("\n")]
    try:
        found = list(_from_table(lines)) or list(_from_lines(lines))
    except csv.Error:
        raise ReadError("a cell here is too long to be a name or a path", Location(source)) from None
    return [reader._replace(location=Location(source, line)) for line, reader in found if reader and any(reader[:2])]


def with_names(readers: list[ReaderPath]) -> list[ReaderPath]:
    return [reader._replace(name=reader.name or f"Reader {number}") for number, reader in enumerate(readers, 1)]


def _reader(name: str, letters: str) -> ReaderPath:
    return ReaderPath(" ".join(name.split()), _MEANINGLESS.sub("", letters).upper())


def _split_line(line: str) -> tuple[str, str]:
    """At the last colon, else after the last word that cannot be a group of letters, as `AB` in `AB BA` can."""
    if ":" in line:
        return line.rpartition(":")[::2]
    words = line.split()
    bare = [_MEANINGLESS.sub("", word) for word in words]
    name_part = _NAME_BEFORE_USUAL_LETTERS if bare and _USUAL_LETTERS.fullmatch(bare[-1]) else _NAME_PART
    end = max((count for count, word in enumerate(bare[:-1], 1) if name_part.search(word)), default=0)
    return " ".join(words[:end]), "".join(words[end:])


def _from_table(lines: list[str]) -> Iterator[tuple[int, ReaderPath | None]]:
    """The header, which names no reader, and the rows below it. Nothing if no row near the top names both columns."""
    for number, line in [each for each in enumerate(lines, 1) if each[1]][:_HEADER_WITHIN]:
        for separator in _SEPARATORS[1:]:
            if columns := _columns(_cells(line, separator)):
                yield number, None
                for offset, cells in _rows(lines[number:], separator):
                    name = "".join(cells[columns[0] : columns[0] + 1])
                    path = cells[columns[1] : columns[0] if columns[0] > columns[1] else None]
                    is_typed = len(cells) == 1 and ":" in cells[0]
                    if not _columns(cells):
                        yield number + offset, read_path(cells[0]) if is_typed else _reader(name, _letters(path))
                return


def _columns(header: list[str]) -> tuple[int, int] | None:
    """Where the names and the paths stand, if this is a header."""
    paths = [index for index, cell in enumerate(header) if _PATH_WORD.search(cell)]
    names = [index for index, cell in enumerate(header) if _NAME_WORD.search(cell) and index not in paths[:1]]
    return (names[0], paths[0]) if names and paths else None


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may span lines, unless a stray quote would make it swallow the rest."""
    text = "\n".join(lines)
    if text.count('"') % 2:
        yield from enumerate((_cells(line, separator) for line in lines), 1)
        return
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for cells in rows:
        yield rows.line_num, [cell.strip() for cell in cells]


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _from_lines(lines: list[str]) -> Iterator[tuple[int, ReaderPath | None]]:
    separators = sorted(_SEPARATORS, key=lambda each: -sum(each in line.strip(" ") for line in lines))
    for index, (number, line) in enumerate(each for each in enumerate(lines, 1) if each[1]):
        separator = next((each for each in separators if each in line), ":")
        name, letters = _split_line(line) if separator == ":" else _name_and_letters(_cells(line, separator))
        is_header = _PATH_WORD.search(letters) or (separator != ":" and name.lower() == "name")
        if index or not is_header:
            yield number, _reader(name, letters)


def _name_and_letters(cells: list[str]) -> tuple[str, str]:
    filled = [cell for cell in cells if cell]
    if len(filled) > 2 and re.fullmatch("[0-9]+", filled[0]) and len(filled[1]) > 1:
        del filled[0]  # The row's number.
    if len(filled) > 2 and all(re.fullmatch("[A-Za-z]", cell) for cell in filled):
        return "", "".join(filled)
    if len(filled) > 1 or cells[0]:
        return filled[0], _letters(filled[1:])
    return "", _letters(filled)


def _letters(cells: list[str]) -> str:
    """The first cell, unless the letters have a column each."""
    return "".join(cells) if all(len(cell) < 2 for cell in cells) else cells[0]
