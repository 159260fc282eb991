"""What the debug panel knows: where a turn went, what it changed and hid, and the value of what an author types."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from questml.diagnostics import Diagnostic, Location, MoveError, did_you_mean
from questml.engine.inspection import evaluator
from questml.engine.position import BEGINNING, Memory, Position
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.expressions.nodes import Expression, Variable
from questml.expressions.parsing import ExpressionError, parse_expression
from questml.expressions.values import Fault, Value, as_text, name_key
from questml.model.quest import Quest
from questml.model.steps import Branch, Chain, Choice, Content, Jump, Markup, Node, Station, children, walk
from questml.terminal.narration import shown
from questml.terminal.playthrough import Playthrough

_QML_CHECK = re.compile(r"""<\w+\s+(?:\w+\s*=\s*(?:"[^"]*"|'[^']*')\s*)*?check\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_QL_CHECK = re.compile(r"(?:^|\s)\?\s+(.*)")
_ROLLS_SHOWN = 20


class Fact(NamedTuple):
    text: str
    remark: str = ""
    changed: bool = False


def report(game: Playthrough) -> dict[str, list[Fact]]:
    """The panel's sections by their headings. The game's engine must be traced."""
    scene = game.scene
    rolls = [Fact(str(roll.result), f"of {roll.low} to {roll.high}") for roll in scene.rolls[:_ROLLS_SHOWN]]
    if len(scene.rolls) > _ROLLS_SHOWN:
        rolls.append(Fact(f"and {len(scene.rolls) - _ROLLS_SHOWN:,} more"))
    hidden = [Fact(_label(choice, game), why) for choice, why in (*_hidden_choices(scene), *_not_included(game))]
    sections = {
        "Station": list(_stations(game)),
        "Rolls": rolls,
        "Hidden choices": hidden,
        "Variables": _variables(game.snapshot()) or [Fact("", "none is set")],
    }
    return {heading: facts for heading, facts in sections.items() if facts}


def report_text(game: Playthrough) -> str:
    lines = []
    for heading, facts in report(game).items():
        lines += [f"{heading}:", *(f"  {fact.text}  {fact.remark}".rstrip() for fact in facts)]
    return "\n".join(lines)


def _stations(game: Playthrough) -> Iterator[Fact]:
    here = game.engine.routine_at(game.scene.position.place).station
    yield Fact(game.scene.station, _where(here.location))
    others = {id(node): node for node, _ in game.scene.trace if isinstance(node, Station) and node is not here}
    for station in others.values():
        yield Fact(f"also ran {station.id}", _where(station.location))


def _where(location: Location) -> str:
    return f"{PurePath(location.file).name}:{location.line}"


def _variables(snapshot: Snapshot) -> list[Fact]:
    """Those that this turn changed come first."""
    now, before = snapshot.scene.position.variables(), snapshot.before.scene.position if snapshot.before else BEGINNING
    facts = []
    for key in sorted(now.keys() | before.variables().keys()):
        new, old = shown(now.get(key)), shown(before.get(key))
        remark = "" if new == old else "(new)" if before.get(key) is None else f"(was {old})"
        facts.append(Fact(key if now.get(key) is True else f"{key} = {new}", remark, new != old))
    return sorted(facts, key=lambda fact: not fact.changed)


def _hidden_choices(scene: Scene) -> Iterator[tuple[Choice, str]]:
    outcomes = {id(node): ran for node, ran in scene.trace}
    offered = {id(offer.step) for offer in scene.choices}
    stations: list[Station] = []
    for node, ran in scene.trace:
        if isinstance(node, Station):
            stations.append(node)
        elif isinstance(node, Jump) and ran:
            stations.pop()
    for station in {id(station): station for station in stations}.values():
        yield from ((choice, why) for choice, why in _hidden_in(station.steps, outcomes) if id(choice) not in offered)


def _not_included(game: Playthrough) -> Iterator[tuple[Choice, str]]:
    """The choices of stations that would have been included here but for a check."""
    outcomes = {id(node): ran for node, ran in game.scene.trace}
    for holder, include in game.chapter.includes:
        failed = [node for node in (include, *include.patterns) if outcomes.get(id(node)) is False]
        if failed and id(holder) not in outcomes:
            why = f"needs {_written_check(failed[0].location)}"
            yield from ((each, why) for each in walk(holder.steps) if isinstance(each, Choice))


def _hidden_in(nodes: Iterable[Node | Expression], outcomes: dict[int, bool]) -> Iterator[tuple[Choice, str]]:
    taken: Branch | None = None
    for node in nodes:
        if isinstance(node, Branch) and outcomes.get(id(node)):
            taken = node
        if isinstance(node, Chain) or (isinstance(node, Markup | Branch) and outcomes.get(id(node), not taken)):
            yield from _hidden_in(children(node), outcomes)
        elif isinstance(node, Markup | Branch | Choice):
            why = "an exclusive include replaces it"
            if not outcomes.get(id(node)):
                why = f"{'only without' if taken else 'needs'} {_written_check((taken or node).location)}"
            yield from ((each, why) for each in walk([node]) if isinstance(each, Choice))


def _written_check(location: Location) -> str:
    """As the author spelt it, which the model does not keep."""
    source = location.source
    if found := _QML_CHECK.match(source.text, source.line_starts[location.line - 1] + location.column - 1):
        return f"{' '.join(html.unescape(found[1] or found[2] or '').split())} (line {location.line})"
    found = _QL_CHECK.search(source.line(location.line))
    return f"{found[1].strip()} (line {location.line})" if found else f"the check at line {location.line}"


def _label(choice: Choice, game: Playthrough) -> str:
    def words(content: Content) -> str:
        if isinstance(content, Node):
            return "".join(map(words, content.content)) if isinstance(content, Markup) else ""
        with suppress(Fault):
            return as_text(evaluator(game.quest, content)(game.scene.position))
        return "…"

    return " ".join("".join(map(words, choice.label)).split()) or f"--> {words(choice.target)}"


def evaluate(text: str, quest: Quest, position: Position) -> str:
    """`expression = value`. A variable's name needs no brackets."""
    try:
        node = parse_expression(f"[{text}]" if name_key(text) in position.variables() else text)
        value = evaluator(quest, node)(position)
    except (ExpressionError, Fault) as error:
        raise MoveError(str(error)) from None
    if value is None and isinstance(node, Variable):
        return f"{text} is not set{did_you_mean(text, position.variables())}"
    return f"{text} is {shown(value)}"


def assignment(text: str, quest: Quest, position: Position) -> Memory:
    """From `name = value`, or a name alone for a state. A value that is no expression is a string."""
    key = _assigned_name(text)
    _, equals, written = text.partition("=")
    value: Value = True
    try:
        value = evaluator(quest, parse_expression(written))(position) if equals else value
    except ExpressionError:
        value = written.strip()
    except Fault as fault:
        raise MoveError(str(fault)) from None
    return {key: None if value is False else value}


def unknown_names(assignments: Sequence[str], quest: Quest) -> list[Diagnostic]:
    """A warning for each that is likely to be a slip, which would otherwise just have no effect."""
    if not assignments:
        return []
    from questml.analysis import survey

    found = survey(quest)
    return [
        Diagnostic(f'the quest names no variable "{key}"{did_you_mean(key, found.names)}', severity="warning")
        for key in map(_assigned_name, assignments)
        if key not in found.names and key not in found.built_ins
    ]


def _assigned_name(assignment: str) -> str:
    name = assignment.partition("=")[0].strip()
    if not (key := name_key(name.removeprefix("[").removesuffix("]"))):
        raise MoveError(f'"{assignment}" names no variable; write it as in gold=5')
    return key


def station_names(game: Playthrough) -> list[str]:
    """Those of this chapter and of the first."""
    return sorted({station.id for chapter in (game.chapter, game.quest.main) for station in chapter.stations})
