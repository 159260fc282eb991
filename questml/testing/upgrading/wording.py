"""Each kind of harm to a save in words, with its line, its cure and the way to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from questml.core.operations import OfferOp
from questml.core.point_names import PointNames
from questml.core.program import Program
from questml.core.routine import Routine
from questml.diagnostics import Location, QuestError, counted, nearest
from questml.engine.saves.matching import GoneError, Matcher
from questml.engine.scene import Scene
from questml.expressions.values import Value
from questml.model.steps import Node, Option, walk
from questml.testing.upgrading.returning import Returning, label_of, name_of
from questml.testing.upgrading.versions import Edition
from questml.walks.describing import play_command, turn_lines, way_lines
from questml.walks.judging import spelt
from questml.walks.old_versions import GIT
from questml.walks.witness import Carried, Failure, Turn, Witness, witness_of

_SIGNS = {"state": ("_", "false"), "number": ("%", "0"), "string": ("$", "…")}
_MOST_LINES = 40


class Harm(NamedTuple):
    """Two with the same `problem` and `subject` have the same cure."""

    problem: str
    subject: str
    message: str
    location: Location | None
    details: tuple[str, ...] = ()


def goes_back(error: QuestError, old: Edition, new: Edition, matcher: Matcher) -> Harm:
    if not isinstance(error, GoneError):
        cure = "mend this line for the values that old saves hold, or declare the name that they lack"
        message = f"an old save has to go back, as its turn fails: {error.message}"
        return Harm("goes-back", str(error.location), message, error.location, (f"To keep it, {cure}.",))
    routine = Program.of(old.quest).at(error.place)
    assert routine
    node: Node = routine.station
    if error.kind == "station":
        known = {site.authored.id for site in old.survey.stations}
        others = [each.id for each in new.quest.chapter_or_main(error.place.chapter).stations if each.id not in known]
        heir = others[0] if len(others) == 1 else nearest(routine.station.id, others)
        cure = f'write "@ was = {routine.station.id}" under {_quoted(heir, "the station that takes its place")}'
    else:
        names = PointNames(old.quest, routine)
        menu = names.menu(error.names) if error.kind == "menu" else None
        points = (names.point(name) for name in error.names)
        at = next((each for each in points if each is not None), menu.start if menu else 0)
        offers = (op.origin for op in routine.code if getattr(op, "then", None) == at)
        node = _outermost_gone(next(offers, routine.code[at].origin), routine, new, matcher)
        former = getattr(node, "id", "") or (label_of(node) if isinstance(node, Option) else "")
        kind = "option" if isinstance(node, Option) else "mark"
        cure = f'write "@ was = {former}" under the {kind} that takes its place'
        if not former:
            cure = 'keep that step, and write "@ was" under its target and the options around it if they are renamed'
    message = f"an old save has to go back, as {error.message}; {cure}"
    if place := matcher.place(error.place):
        location = matcher.routine(place).station.location
        return Harm("goes-back", _line(node), message, location, (f"It stood at {_line(node)}.",))
    return Harm("goes-back", str(error.place), message, node.location)


def _outermost_gone(node: Node, routine: Routine, new: Edition, matcher: Matcher) -> Node:
    """A step is known by the options around it, so the one to blame may be one of those."""
    names = PointNames.of(new.quest, matcher.routine(routine.place))
    for op in reversed(routine.code):
        if isinstance(op, OfferOp) and not op.target and op.then and any(each is node for each in walk([op.origin])):
            if names.point(routine.named[op.then]) is not None:
                break
            node = op.origin
    return node


def value_lost(former: str, value: Value, key: str, new: Edition, reader: Node) -> Harm:
    where = "under its declaration" if key in new.declared else f"under a declaration {_declaration(key, new)}"
    message = f'an old save loses the value of "{former}" ({spelt(value)}); if "{key}" is its new name, write '
    message += f'"@ was = {former}" {where}'
    other = f'If the two have nothing to do with each other, declare "{former}" too.'
    location = new.location_of(key) if key in new.declared else reader.location
    return Harm("value-lost", former, message, location, (other,))


def value_unset(key: str, new: Edition, reader: Node) -> Harm:
    message = f'"{key}" is read here, and an old save has not set it; add a declaration {_declaration(key, new)}'
    setter = new.setters.get(key)
    return Harm("value-unset", key, message, reader.location, (f"It is set at {_line(setter)}.",) if setter else ())


def option_returns(found: Returning) -> Iterator[Harm]:
    label, former = label_of(found.now), label_of(found.before)
    again = f'the once-only "{label}" is offered again to a player who has taken "{former}"'
    for before, now in found.renamed:
        where = "it" if now is found.now else f'"{label_of(now)}", the option around it'
        cure = f'write "@ was = {name_of(before)}" under {where}'
        yield Harm("option-returns", f"{_line(now)} {name_of(before)}", f"{again}; {cure}", now.location)
    if not found.renamed:
        cure = f'put it back as at {_line(found.before)}, or write "@ was" under its station if that is renamed'
        reason = "A save knows it by its station and by the options around it."
        yield Harm("option-returns", _line(found.now), f"{again}; {cure}", found.now.location, (reason,))


def only_old_saves(failure: Failure, differences: Sequence[str]) -> Harm:
    cure = 'No new game was seen to meet this. Allow for old saves here, or help them with a declaration or "@ was".'
    screen = failure.witness.screen if failure.witness else ""
    details = (*failure.details, *[f'This is in the screen "{screen}".'] * bool(screen), *differences, cure)
    return Harm("fails", str(failure.cause), f"with an old save, {failure.message}", failure.location, details)


def as_failure(harm: Harm, old: Edition, new: Edition, way: Witness, scene: Scene, turns: Sequence[Turn]) -> Failure:
    """`way` leads to the saved `scene`, and `turns` go on from loading it."""
    after = witness_of(turns[1:])
    saved = f"saved after {counted(len(way.moves), 'choice')}" if way.moves else "saved at the very start"
    lines = [f'In the old version, {saved}, at "{scene.station}"{":" if way.moves or way.rolls else "."}']
    lines += _indented(way_lines(old.quest, way))
    if after.moves:
        lines += ["Then, in the new version:", *_indented(turn_lines([turns[0]._replace(rolls=()), *turns[1:]], after))]
    if not old.quest.main.source.name.startswith(GIT):  # A revision is no file to play.
        lines += [f"See it: {play_command(old.quest, way)} --save-to old.save"]
        lines += [f"  then: {play_command(new.quest, after)} --load old.save"]
    carried = Carried(harm.problem, way, after)
    return Failure("upgrade", harm.message, None, harm.location, None, (*harm.details, *lines), carried=carried)


def _indented(lines: list[str]) -> list[str]:
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["…"]
    return [f"  {line}" for line in lines]


def _declaration(key: str, new: Edition) -> str:
    sign, value = _SIGNS[new.kind(key)]
    return f'such as "{sign} {key} = {value}" below the title line'


def _quoted(name: str | None, otherwise: str) -> str:
    return f'{otherwise}, such as "{name}"' if name else otherwise


def _line(node: Node) -> str:
    return f"{node.location.file}:{node.location.line}"
