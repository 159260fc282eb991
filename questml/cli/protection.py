"""No output of any command may replace a file of a quest, even with --overwrite."""

import argparse
import os
from collections.abc import Collection, Iterable
from pathlib import Path

from questml.diagnostics import WriteError
from questml.files.folders import is_same_file
from questml.files.names import CATALOG, QUEST_EXTENSIONS, RULES, WALK, extension_of
from questml.files.source import warnings_to

# The flags that name a file to write, each with the kinds of a quest's files that it is there to write.
_OUTPUTS = {"junit": (), "lcov": (), "transcript": (), "save": (), "record": (WALK,), "to": ()}
_KINDS = {RULES: "a quest's rules", WALK: "a walk", CATALOG: "a translation"}
_OTHER_INPUTS = ("rules", "against", "paths")


def protect_inputs(options: argparse.Namespace) -> None:
    """Raises WriteError, before a command starts. `convert` asks for itself, as it learns its targets later."""
    for flag, kinds in _OUTPUTS.items():
        if isinstance(output := getattr(options, flag, None), Path):
            refuse_by_kind(output, kinds)
            refuse_parts([output], _paths(options, ("quest", "quests")), _paths(options, _OTHER_INPUTS))


def refuse_by_kind(output: Path, allowed: Collection[str] = ()) -> None:
    """A file that does not exist yet would be read as a chapter, as rules or as a walk next time."""
    from questml.formats import is_quest

    for path in (output, Path(os.path.realpath(output))):
        kind = extension_of(path)
        if kind in allowed or path.is_dir():
            continue
        if kind in _KINDS or (is_quest(path) if path.is_file() else kind in {*QUEST_EXTENSIONS} - {".xml"}):
            what = _KINDS.get(kind, "the quest itself, a chapter or another quest")
            raise WriteError(f'"{output}" is {what}{"" if path.exists() else ", by its name"}; name another file')


def refuse_parts(outputs: Iterable[Path], quests: Collection[Path], inputs: Iterable[Path] = ()) -> None:
    """Whatever their names, the chapters and media of these quests, and the other inputs."""
    if existing := [output for output in outputs if output.is_file()]:
        from questml.checking.files import parts_of

        with warnings_to(None):
            parts = [*inputs, *parts_of(quests)]
        for output in existing:
            if any(is_same_file(output, part) for part in parts):
                raise WriteError(f'"{output}" is a part of the quest, or is read with it; name another file')


def _paths(options: argparse.Namespace, names: Iterable[str]) -> list[Path]:
    values = (getattr(options, name, None) for name in names)
    return [Path(each) for value in values if value for each in (value if isinstance(value, list) else [value])]
