"""Finds a way to a line: the quest is read with one more mark there, which changes no move and no roll.

As a program, it takes the quest, the file and the line, and prints one line of JSON.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from questml.analysis import survey
from questml.diagnostics import QuestError, Source
from questml.files.source import read_source
from questml.formats import read_document
from questml.loading import open_quest, require_start
from questml.model import Chapter, build_chapter
from questml.model.steps import Branch, Chain, Mark, Menu, Node, Option, Setter, Station, Step
from questml.verifying.budget import ProofBudget
from questml.verifying.solving import Solution, solve
from questml.walks.rules import parse_rule
from questml.web.preview.lines import steps_in

_MARK = "the line to play from"
_SECONDS = 20


def way_to(path: Path, file: str, line: int) -> Solution:
    """The way to an option takes it. The way to any other step makes it run, so its check holds."""
    goals = []

    def read(source: Source, format: str | None, name: str) -> Chapter:
        chapter = build_chapter(read_document(source, format), name)
        above = [each for each in chapter.stations if each.location.line <= line]
        if source.name != file or not chapter.stations:
            return chapter
        station = max(above, key=lambda each: each.location.line, default=chapter.find("start") or chapter.stations[0])
        if station.screen:
            raise QuestError(f'"{station.screen}" is a screen; open it with its button above the game')
        marked = _with_mark(station, line)
        goals.append(f"{name and f'{name}:'}{station.id}{'' if marked is station else f'.{_MARK}'}")
        return replace(chapter, stations=tuple(marked if each is station else each for each in chapter.stations))

    quest = require_start(open_quest(read_source(path), None, read))
    survey(quest)  # It opens the chapters.
    if not goals:
        raise QuestError(f'"{Path(file).name}" has no station of this quest')
    return solve(quest, parse_rule(quest, "reach", goals[0]), budget=ProofBudget(seconds=_SECONDS))


def _with_mark(station: Station, line: int) -> Station:
    above = [node for node in steps_in(station) if station.location.line < node.location.line <= line]
    goal = max(above, key=lambda node: node.location.line, default=None)
    return replace(station, steps=_marked(station.steps, goal)) if goal else station


def _marked(steps: Sequence[Step], goal: Node) -> tuple[Step, ...]:
    mark, result = Mark(goal.location, _MARK), list[Step]()

    def inside(holder: Branch | Option) -> tuple[Step, ...]:
        return (mark, *holder.steps) if holder is goal else _marked(holder.steps, goal)

    for step in steps:
        if isinstance(step, Option):
            result.append(replace(step, steps=inside(step)))
        elif isinstance(step, Menu):
            result.append(replace(step, steps=_marked(step.steps, goal)))
        elif isinstance(step, Chain):
            result.append(replace(step, branches=tuple(replace(each, steps=inside(each)) for each in step.branches)))
        elif step is not goal:
            result.append(step)
        elif isinstance(step, Mark):
            result += [step, mark]
        elif isinstance(step, Setter) or step.check is None:
            result += [mark, step]
        else:
            result.append(Chain(step.location, (Branch(step.location, step.check, (mark, replace(step, check=None))),)))
    return tuple(result)


def _main(quest: str, file: str, line: str) -> None:
    try:
        found = way_to(Path(quest), file, int(line))
    except QuestError as error:
        sys.exit(error.message)
    print(json.dumps({"way": None if found.witness is None else found.witness.as_json(), "proved": found.is_proved}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
