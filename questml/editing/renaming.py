"""Gives a variable, a station or a mark a new name in all of a quest's chapters, rules, walks and translations."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from questml.analysis import survey
from questml.checking.files import files_leading_to, open_leniently
from questml.diagnostics import Diagnostic, Location, QuestError, ReadError, WriteError, brief, did_you_mean
from questml.editing import former_names
from questml.editing.companions import companion_lines, companions_of, is_companion
from questml.editing.ink.symbols import InkIndex, index_of
from questml.editing.rename_risks import broken_walks, first_value, place_risks, variable_risks, warning
from questml.editing.renamed_translations import translation_edits
from questml.editing.sections import SectionedText
from questml.editing.symbols import Occurrence, Symbol
from questml.editing.written_text import Edit, WrittenText
from questml.expressions.values import name_key
from questml.files.source import encode_like, read_bytes, read_text, unsaved_texts, warnings_to, write_atomically
from questml.model.quest import BACK, START
from questml.model.steps import INPUT_NAME, fits_pattern

KINDS = ("variable", "station", "mark")
_ENDING_PATTERN = re.compile(r"(?im)^[^\S\n]*(?:rule\s+)?ending:?[^\S\n]+(.*\*.*)")


class Renaming(NamedTuple):
    """The edits of each file are in order. `mentions` counts the names that they replace."""

    symbol: Symbol
    edits: dict[WrittenText, list[Edit]]
    mentions: int
    warnings: list[Diagnostic]

    def write(self) -> None:
        """Changes every file or, with a WriteError, none."""
        changes = [(file.path, *_bytes_of(file, edits)) for file, edits in self.edits.items()]
        done = []
        try:
            for path, old, new in changes:
                write_atomically(path, new, replace=True)
                done.append((path, old))
        except BaseException:
            for path, old in done:
                write_atomically(path, old, replace=True)
            raise


def _bytes_of(file: WrittenText, edits: list[Edit]) -> tuple[bytes, bytes]:
    """Before and after."""
    data = read_bytes(file.path)
    if not os.access(file.path, os.W_OK):
        raise WriteError(f'"{file.source.name}" is read-only, so nothing was renamed; allow writing to it')
    try:
        if encode_like(data, file.written) != data:
            raise WriteError(f'"{file.source.name}" has changed meanwhile, so nothing was renamed; try again')
        return data, encode_like(data, file.edited(edits))
    except UnicodeError:
        cure = "save it as UTF-8, and try again"
        raise WriteError(f'the encoding of "{file.source.name}" cannot hold the new name; {cure}') from None


class Renamer:
    """For the quest with this first file. Raises ReadError unless all of it can be read, as a name could be missed."""

    def __init__(self, first: Path) -> None:
        self.first = first
        opened = open_leniently(first)
        self.quest = opened.quest
        found = survey(self.quest)
        if faults := [*opened.faults, *found.faults]:
            raise ReadError.of(faults)
        sources = [*(each.source for each in found.chapters.values()), *self.quest.main.source.included]
        chapters = [each.path for each in sources if each.path]
        files = {path: self._read(path) for path in (*chapters, *companions_of(first))}
        self.index = index_of(list(files), lambda path: files.get(path) or self._read(path))

    def _read(self, path: Path) -> SectionedText:
        file = SectionedText(path, read_text(path), whole=True)
        file.source.name = os.path.normpath(self.first.parent / os.path.relpath(path, self.first.parent.resolve()))
        if is_companion(path):
            companion_lines(file.source)
        return file

    @cached_property
    def _known(self) -> dict[Symbol, Occurrence]:
        """Each that can be renamed, with where it is first defined or else named."""
        found = [each for each in self.index if each.symbol.kind in KINDS and each.role != "was"]
        found = [each for each in found if each.role == "defines" or each.symbol.kind == "variable"]
        found.sort(key=lambda each: (each.role != "defines", each.role == "reads"))
        return {each.symbol: each for each in reversed(found)}

    def find(self, name: str, kind: str | None = None) -> Symbol:
        """The one that a name or a target means. Raises QuestError for none and for several."""
        known = [each for each in self._known if kind in (None, each.kind)]
        found = [each for each in known if name_key(self._known[each].name) == name_key(name)]
        if isinstance(self.index, InkIndex):
            spelt = {each: self.index.target(each, self._known[each].name) for each in known}
            found = [each for each in known if spelt[each] == name] or found
        aimed = self.index.meaning(name, self.index.chapters[0])[-1:]
        found = found or [each for each in aimed if each in known]
        if len(found) == 1:
            return found[0]
        if not found:
            cure = did_you_mean(name, (self._known[each].name for each in known))
            raise QuestError(f'there is no {kind or "variable, station or mark"} "{brief(name)}"{cure}')
        ways = " or ".join(self._spelt_apart(each, found) for each in reversed(found))
        raise QuestError(f'"{name}" names several things; say which: {ways}')

    def _spelt_apart(self, symbol: Symbol, others: list[Symbol]) -> str:
        if sum(each.kind == symbol.kind for each in others) == 1:
            return f"--kind {symbol.kind}"
        target = self.index.target(symbol, self._known[symbol].name)
        is_bare = symbol.kind == "station" and symbol.file == self.index.first and not isinstance(self.index, InkIndex)
        return f'"{self.index.reference(self.index.first, self.index.first)}:{target}"' if is_bare else f'"{target}"'

    def plan(self, symbol: Symbol, new: str) -> Renaming:
        """Writes nothing. Raises QuestError for a name that is taken or would not be read back as it is meant."""
        if symbol not in self._known:
            raise QuestError("only a variable, a station or a mark that the quest has can be renamed")
        new, old = " ".join(new.split()), self._known[symbol].name
        occurrences = self.index.of(symbol)
        self._refuse_unfit(symbol, new, occurrences)
        edits: dict[SectionedText, list[Edit]] = defaultdict(list)
        for each in occurrences:
            is_xml = each.file.format == "qml" and not is_companion(each.file.path)
            edits[each.file].append(Edit(each.start, each.end, former_names.in_xml(new) if is_xml else new))
        warnings: list[Diagnostic] = []
        if name_key(new) != name_key(old):
            for file, edit in self._remember(symbol, new, warnings):
                edits[file].append(edit)
        edits = {file: sorted(set(own)) for file, own in edits.items()}
        after = self._read_back(symbol, new, edits)
        if isinstance(self.index, InkIndex):
            if any(old in each.numbers for each in self.index.declarations):
                cause = f'"{old}" is the item of a list, and is shown by its name wherever the list is'
                warnings.append(warning(cause, self._known[symbol].location, "printed-name"))
        elif symbol.kind == "variable":
            warnings += variable_risks(self.quest, old, new) if name_key(new) != symbol.key else ()
        else:
            warnings += place_risks(self.quest, after.quest, symbol, old, new)
            warnings += self._changed_endings(symbol, old, new)
        warnings += broken_walks(self.quest, self.index, after.quest, after.index)
        warnings += self._other_quests(list(edits))
        variable = (name_key(old), new) if symbol.kind == "variable" else None
        every_edit = dict([*edits.items(), *translation_edits(self.quest, after.quest, variable, warnings)])
        return Renaming(symbol, every_edit, len(occurrences), list(dict.fromkeys(warnings)))

    def _refuse_unfit(self, symbol: Symbol, new: str, occurrences: list[Occurrence]) -> None:
        own, key = self._known[symbol], name_key(new)
        if not new or not new.isprintable() or re.search(r"[\[\]{}|\\]", new):
            raise QuestError(f'"{brief(new)}" cannot be a name; choose words without brackets, bars and backslashes')
        if all(each.name == new for each in occurrences):
            raise QuestError(f'it is called "{new}" already', own.location)
        if isinstance(self.index, InkIndex):
            self.index.refuse_unfit(symbol, new)
            return
        if symbol == Symbol("station", START, self.index.first) and key != START:
            raise QuestError(f'play begins at "{START}", so that station keeps its name', own.location)
        if symbol.kind == "variable" and name_key(INPUT_NAME) in (symbol.key, key):
            cure = "choose another name" if key == name_key(INPUT_NAME) else 'give the input one with "@ name = …"'
            raise QuestError(f"[{INPUT_NAME}] holds what is typed into an input without a name; {cure}", own.location)
        if twins := [each for each in occurrences if each.role == "defines"][1:]:
            cure = "change the name of one by hand first"
            raise QuestError(f'"{own.name}" is also the name of an earlier {symbol.kind}; {cure}', twins[0].location)
        if symbol.kind != "variable" and key == BACK:
            raise QuestError(f'the target "{BACK}" leads to the station before; choose another name')
        if hidden := next((each for each in occurrences if not each.exact), None):
            cause = f'"{own.name}" is not written out in one piece here, so it cannot be replaced'
            raise QuestError(f"{cause}; write it out, or convert the quest to QL", hidden.location)
        wanted = symbol._replace(key=key)
        for each in (each for each in self.index if each.symbol == wanted != symbol):
            if each.role != "was":
                each = self._known.get(wanted, each)
                state = "is taken" if each.is_definition else "is used already"
                raise QuestError(f'the name "{each.name}" {state}, here; choose another', each.location)
            holder = former_names.holder_of(own)
            if holder is None or key not in map(name_key, holder.get("was", "").split("|")):
                raise QuestError(f'old saves know another {symbol.kind} as "{new}"; choose another name', each.location)

    def _remember(self, symbol: Symbol, new: str, warnings: list[Diagnostic]) -> Iterator[tuple[SectionedText, Edit]]:
        own = self._known[symbol]
        file = self.index.chapters[0] if symbol.kind == "variable" else own.file
        variable = survey(self.quest).names.get(symbol.key)
        if own.role == "reads" and not (variable and variable.is_set):
            warnings.append(warning(f"[{own.name}] is read, but nothing sets it", own.location, "unset-name"))
        elif file.format not in former_names.REMEMBERING:
            message = f'{file.format} cannot note a former name, so saved games lose "{own.name}"'
            warnings.append(warning(message, own.location, "lost-in-saves"))
        elif (holder := former_names.holder_of(own)) is not None:
            yield file, former_names.remember(file, holder, own.name, new)
        else:
            kind, value, doubt = first_value(self.quest, symbol.key)
            if doubt:
                cause = (
                    f"[{own.name}] may be read here while it is unset, so it is declared as false, which is the same"
                )
                warnings.append(warning(f"{cause}; give it a first value if it should have one", doubt, "unset-name"))
            yield file, former_names.declare(file, kind, new, value, own.name)

    def _read_back(self, symbol: Symbol, new: str, edits: dict[SectionedText, list[Edit]]) -> "Renamer":
        """The quest after the edits, in which each name must mean what it did."""
        cure = "choose another name"
        try:
            with unsaved_texts({file.path: file.edited(own) for file, own in edits.items()}), warnings_to(None):
                after = Renamer(self.first)
        except ReadError as error:
            raise QuestError(f'with "{new}" the quest could not be read ({error.message}); {cure}') from None

        was, now = ([each for each in index if each.role != "was"] for index in (self.index, after.index))
        if len(now) == len(was) + 1:  # The new declaration.
            now.remove(after._known.get(symbol._replace(key=name_key(new)), now[0]))
        became: dict[Symbol, Symbol] = {}
        came_from: dict[Symbol, Symbol] = {}
        for one, other in zip_longest(was, now):
            is_same = one and other and (one.symbol.kind, one.role) == (other.symbol.kind, other.role)
            if not (
                is_same
                and became.setdefault(one.symbol, other.symbol) == other.symbol
                and came_from.setdefault(other.symbol, one.symbol) == one.symbol
                and name_key(other.name) == name_key(new if one.symbol == symbol else one.name)
            ):
                raise QuestError(f'with "{new}" this would mean something else; {cure}', (one or other).location)
        return after

    def _changed_endings(self, symbol: Symbol, old: str, new: str) -> Iterator[Diagnostic]:
        targets = [name_key(self.index.target(symbol, name)) for name in (old, new)]
        for file in (file for path, file in self.index.files.items() if is_companion(path)):
            for rule in _ENDING_PATTERN.finditer(file.text) if symbol.kind == "station" else ():
                if len({fits_pattern(name_key(rule[1]), each) for each in targets}) > 1:
                    message = f'this pattern fits only one of "{old}" and "{new}"; change the rule'
                    yield warning(message, file.source.range(*rule.span(1)), "computed-name")

    def _other_quests(self, changed: list[SectionedText]) -> Iterator[Diagnostic]:
        for file in (each for each in changed if not is_companion(each.path)):
            for other in (each for each in files_leading_to(file.path) if each.resolve() not in self.index.files):
                with suppress(ReadError):
                    if file.path in open_leniently(other).files:
                        message = (
                            f'"{other.name}" leads to this file too, but is no part of this quest and stays as it is'
                        )
                        yield warning(message, Location(file.source), "shared-chapter")
