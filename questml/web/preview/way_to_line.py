"""Finds a way to a line: the quest is read with one more mark there, which changes no move and no roll.

As a program, it takes the quest, the file and the line, and prints one line of JSON.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from questml.analysis import survey
from questml.diagnostics import QuestError, Source
from questml.files.belonging import walk_files
from questml.files.source import read_source
from questml.formats import read_document
from questml.loading import open_quest, require_start
from questml.model import Chapter, build_chapter
from questml.model.steps import Branch, Chain, Choice, Mark, Markup, Menu, Node, Option, Setter, Station, Step
from questml.verifying.budget import ProofBudget
from questml.verifying.solving import Solution, solve
from questml.walks.replaying import recorded_ways
from questml.walks.rules import parse_rule
from questml.web.preview.lines import steps_in

_MARK = "the line to play from"
_SECONDS = 20


def way_to(path: Path, file: str, line: int) -> tuple[Solution, int]:
    """With the line that it leads to: the nearest at or above `line` on which a station or a step begins.

    The way to an option takes it. The way to any other step makes it run, so its check holds.
    """
    targets: list[str] = []

    def read(source: Source, format: str | None, name: str) -> Chapter:
        nonlocal line
        chapter = build_chapter(read_document(source, format), name)
        if not (goals := _goals_in(chapter, file, line)):
            return chapter
        line, stations = goals[0].location.line, []
        marks = {id(goal): f"{_MARK} {number}" for number, goal in enumerate(goals)}
        for station in chapter.stations:
            own = [node for node in steps_in(station) if id(node) in marks]
            if own and station.screen:
                raise QuestError(f'"{station.screen}" is a screen; open it with its button above the game.')
            place = f"{name}:{station.id}" if name else station.id
            targets.extend(place if node is station else f"{place}.{marks[id(node)]}" for node in own)
            stations.append(replace(station, steps=_marked(station.steps, marks)) if own else station)
        return replace(chapter, stations=tuple(stations))

    quest = require_start(open_quest(read_source(path), None, read))
    survey(quest)  # It opens the chapters.
    if not targets:
        raise QuestError(f'No scene shows a line of "{Path(file).name}"; pick a line of the story.')
    goal = " or ".join(f"[visits({each})] > 0" for each in targets) if targets[1:] else targets[0]
    rule, walks = parse_rule(quest, "reach", goal), recorded_ways(quest, walk_files(path))
    return solve(quest, rule, budget=ProofBudget(seconds=_SECONDS), walks=walks), line


def _goals_in(chapter: Chapter, file: str, line: int) -> list[Node]:
    """Any of them will do. A line of ink may give several steps."""
    nodes = [node for station in chapter.stations for node in steps_in(station) if node.location.file == file]
    # The start of a paragraph shares the line of a mark, but a jump to the mark passes it by.
    nodes = [node for node in nodes if not (isinstance(node, Markup) and node.kind == "paragraph")]
    lines = [node.location.line for node in nodes]
    nearest = max((each for each in lines if each <= line), default=min(lines, default=0))
    nodes = [node for node in nodes if node.location.line == nearest]
    for kind in (Station, Option, Markup | Choice):
        if found := [node for node in nodes if isinstance(node, kind)]:
            return list(found)
    return nodes


def _marked(steps: Sequence[Step], marks: Mapping[int, str]) -> tuple[Step, ...]:
    """`marks` has the id of the mark for each goal, by its `id()`."""
    result: list[Step] = []

    def mark_for(node: Node) -> tuple[Step, ...]:
        return (Mark(node.location, marks[id(node)]),) if id(node) in marks else ()

    def inside(holder: Branch | Option) -> tuple[Step, ...]:
        return mark_for(holder) + _marked(holder.steps, marks)

    for step in steps:
        if isinstance(step, Option):
            result.append(replace(step, steps=inside(step)))
        elif isinstance(step, Menu):
            result.append(replace(step, steps=_marked(step.steps, marks)))
        elif isinstance(step, Chain):
            result.append(replace(step, branches=tuple(replace(each, steps=inside(each)) for each in step.branches)))
        elif not (mark := mark_for(step)):
            result.append(step)
        elif isinstance(step, Mark):
            result += [step, *mark]
        elif isinstance(step, Setter) or step.check is None:
            result += [*mark, step]
        else:
            branch = Branch(step.location, step.check, (*mark, replace(step, check=None)))
            result.append(Chain(step.location, (branch,)))
    return tuple(result)


def _main(quest: str, file: str, line: str) -> None:
    try:
        found, reached = way_to(Path(quest), file, int(line))
    except QuestError as error:
        sys.exit(error.message)
    way = None if found.witness is None else found.witness.as_json()
    print(json.dumps({"way": way, "proved": found.is_proved, "line": reached}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
