"""Lets pytest collect walks and rules files, if it is asked to. Until then this imports nothing of questml."""

from __future__ import annotations

from argparse import ArgumentTypeError
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    import pytest


def _runs(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a whole number, 0 or more")
    return int(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("questml")
    group.addoption("--questml", action="store_true", help="collect the .walk and .rules files of quests")
    group.addoption("--questml-runs", type=_runs, metavar="N", help="the effort of the search for each rules file")
    group.addoption("--questml-seed", type=int, default=0, metavar="N", help="the seed of that search (default: 0)")
    parser.addini("questml", "collect the .walk and .rules files of quests", type="bool", default=False)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    if not (config.option.questml or config.getini("questml")):
        return None
    from questml.files.names import RULES, WALK, extension_of, is_hidden

    if extension_of(file_path) not in (RULES, WALK) or is_hidden(file_path.name):
        return None
    from questml.testing.pytest_items import QuestFile
    from questml.verifying.for_tests import settle

    return QuestFile.from_parent(parent, path=file_path, solver=settle)
