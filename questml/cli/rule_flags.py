"""The flags that `test` and `verify` share: rules, and the old version to compare with."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from questml.diagnostics import QuestError
from questml.model.quest import Quest
from questml.walks.comparing import Against
from questml.walks.old_versions import load_old, old_file
from questml.walks.rules import Rules, gather_rules

_RULE_FLAGS = {
    "always": ("CHECK", "this is true in every scene"),
    "never": ("CHECK", "this is true in no scene; or, given a station, that is never reached"),
    "at": ('"STATION: CHECK"', "this is true whenever that station is shown"),
    "reach": ("STATION", "this station can be reached; or, given a check, that can come true"),
    "ending": ("STATION", "the game may end here, and only at stations so named"),
}


def add_rule_flags(parser: argparse.ArgumentParser) -> None:
    rules = parser.add_argument_group("rules", "Each may be given often. Those in QUEST.rules count too.")
    for kind, (metavar, meaning) in _RULE_FLAGS.items():
        rules.add_argument(f"--{kind}", action="append", default=[], metavar=metavar, help=meaning)
    rules.add_argument("--rules", type=Path, metavar="FILE", help="read this file in place of QUEST.rules")
    old = parser.add_argument_group("comparing two versions")
    old.add_argument("--against", metavar="OLD", help="an older version: a file, a folder, or git:REV as in git:HEAD")
    old.add_argument("--ignore-text", action="store_true", help="compare only stations, dice and numbers of choices")


def rule_flags(options: argparse.Namespace) -> list[tuple[str, str]]:
    """The kind and the text of each rule that was given as a flag."""
    if options.ignore_text and not options.against:
        raise QuestError("--ignore-text is for comparing two versions; add --against OLD")
    return [(kind, text) for kind in _RULE_FLAGS for text in getattr(options, kind)]


def rules_from(options: argparse.Namespace, quest: Quest) -> Rules:
    return gather_rules(quest, options.rules, rule_flags(options))


@contextmanager
def against_from(options: argparse.Namespace, quest_path: str | Path) -> Iterator[Against | None]:
    """The old version, for as long as the `with` lasts: one from git is kept in a scratch folder."""
    if not options.against:
        yield None
        return
    with old_file(options.against, Path(quest_path)) as old:
        yield Against(load_old(old), ignore_text=options.ignore_text)
