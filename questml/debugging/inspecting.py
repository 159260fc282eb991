"""What the debug panel knows: where a turn went, what it changed and hid, and the value of what an author types."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from questml.core.stable_names import written_words
from questml.debugging.hidden_choices import hidden_choices
from questml.debugging.playthrough import Playthrough
from questml.diagnostics import Diagnostic, Location, MoveError, did_you_mean
from questml.engine.inspection import evaluator
from questml.engine.position import Memory, Position
from questml.expressions.nodes import Expression, Variable, walk
from questml.expressions.parsing import ExpressionError, parse_expression
from questml.expressions.values import Fault, Value, as_text, name_key
from questml.model.quest import Quest
from questml.model.steps import Choice, Content, Mark, Markup, Node, Option, Station, Variation

_ROLLS_SHOWN = 20


class Fact(NamedTuple):
    """`values` are those that the variables of a check have at the end of the turn."""

    text: str
    remark: str = ""
    changed: bool = False
    location: Location | None = None
    values: str = ""


def report(game: Playthrough) -> dict[str, list[Fact]]:
    """The panel's sections by their headings. The game's engine must be traced."""
    scene = game.scene
    rolls = [Fact(str(roll.result), f"of {roll.low} to {roll.high}") for roll in scene.rolls[:_ROLLS_SHOWN]]
    if len(scene.rolls) > _ROLLS_SHOWN:
        rolls.append(Fact(f"and {len(scene.rolls) - _ROLLS_SHOWN:,} more"))
    hidden = [
        Fact(_label(choice, game), why.words, location=choice.location, values=_values_in(why.check, scene.position))
        for choice, why in hidden_choices(scene)
    ]
    sections = {
        "Station": list(_stations(game)),
        "Calls in progress": list(_calls(game)),
        "Rolls": rolls,
        "Hidden choices": hidden,
        "Variables": _variables(game) or [Fact("", "none is set")],
    }
    return {heading: facts for heading, facts in sections.items() if facts}


def report_text(game: Playthrough) -> str:
    lines = []
    for heading, facts in report(game).items():
        lines += [f"{heading}:", *(f"  {fact.text}  {fact.remark}".rstrip() for fact in facts)]
    return "\n".join(lines)


def _stations(game: Playthrough) -> Iterator[Fact]:
    here = game.engine.routine_at(game.scene.position.place).station
    yield _fact_at(here.location, game.scene.station)
    others = {id(node): node for node, _ in game.scene.trace if isinstance(node, Station) and node is not here}
    for station in others.values():
        yield _fact_at(station.location, f"also ran {station.id}")
    for mark in {id(node): node for node, _ in game.scene.trace if isinstance(node, Mark) and node.id}.values():
        yield _fact_at(mark.location, f"passed the mark {mark.id}")


def _calls(game: Playthrough) -> Iterator[Fact]:
    """The latest first, each with the line that play comes back after."""
    for frame in reversed(game.scene.calls):
        step = frame.routine.code[frame.at - 1].origin
        yield _fact_at(step.location, f"{'+>' if frame.shared else '<->'} from {frame.routine.place}")


def _fact_at(location: Location, text: str) -> Fact:
    return Fact(text, f"{PurePath(location.file).name}:{location.line}", location=location)


def _variables(game: Playthrough) -> list[Fact]:
    """Those that this turn changed come first."""
    earlier = game.snapshot().before
    now, before = game.variables, earlier.scene.position if earlier else game.engine.beginning
    facts = []
    for key in sorted(now.keys() | before.variables().keys()):
        new, old = shown(now.get(key)), shown(before.get(key))
        remark = "" if new == old else "(new)" if before.get(key) is None else f"(was {old})"
        is_gone = key not in now and before.get(key) is not True  # Only a state is false when it is not set.
        text = key if now.get(key) is True else f"{key} is not set" if is_gone else f"{key} = {new}"
        facts.append(Fact(text, remark, new != old))
    return sorted(facts, key=lambda fact: not fact.changed)


def _values_in(check: Expression | None, position: Position) -> str:
    keys = (each.key for each in walk(check) if isinstance(each, Variable)) if check else ()
    return ", ".join(
        f"{key} is {'not set' if position.get(key) is None else shown(position.get(key))}"
        for key in dict.fromkeys(keys)
        if key
    )


def _label(choice: Choice | Option, game: Playthrough) -> str:
    def words(content: Content) -> str:
        if isinstance(content, Variation):
            return written_words([content])
        if isinstance(content, Node):
            return "".join(map(words, content.content)) if isinstance(content, Markup) else ""
        with suppress(Fault):
            return as_text(evaluator(game.quest, content, sees_marks=True)(game.scene.position))
        return "…"

    label = " ".join("".join(map(words, choice.label)).split())
    return label or (f"--> {words(choice.target)}" if isinstance(choice, Choice) else "…")


def evaluate(text: str, quest: Quest, position: Position) -> str:
    """`expression = value`. A variable's name needs no brackets."""
    try:
        node = parse_expression(f"[{text}]" if name_key(text) in position.variables() else text)
        value = evaluator(quest, node, sees_marks=True)(position)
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
        value = evaluator(quest, parse_expression(written), sees_marks=True)(position) if equals else value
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
    """Those of this chapter and of the first, and the marks of this station."""
    names = {station.id for chapter in (game.chapter, game.quest.main) for station in chapter.stations}
    marks = game.chapter.marks_in(game.engine.routine_at(game.scene.place).station)
    return sorted(names | {mark.id for mark in marks.values()})


def shown(value: Value) -> str:
    """A value so that its kind can be told."""
    if value is None or value is False:
        return "false"
    return f'"{value[:200]}{"…" if len(value) > 200 else ""}"' if isinstance(value, str) else as_text(value)
