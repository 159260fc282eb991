"""What is wrong with a turn: it fails, breaks a rule, differs from the old version, or ends the game by accident."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from questml.diagnostics import Location, TurnError
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import as_text
from questml.model import steps
from questml.model.quest import Quest
from questml.walks.comparing import Against
from questml.walks.heuristics.path_conditions import key_set_by
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Failure, Outcome, Turn, Witness, play_witness, witness_of


def diagnose(quest: Quest, witness: Witness, rules: Rules, against: Against | None = None) -> list[Failure]:
    """All that is wrong with the last turn of a witness, in full. One of kind `hidden-choices` is only a warning."""
    turns = play_witness(quest, witness)
    return [*failures_at(quest, turns, rules), *(_difference(quest, turns, against) if against else ())]


def failures_at(quest: Quest, turns: Sequence[Turn], rules: Rules) -> Iterator[Failure]:
    """What is wrong with the last of these traced turns, in itself."""
    last = turns[-1].outcome
    if isinstance(last, TurnError):
        yield Failure("error", last.message, witness_of(turns), last.location)
        return
    for rule, message in rules.broken_at(last):
        location = _blame(quest, rule, last)
        yield Failure("rule", message, witness_of(turns), location, rule.location, values_in(rule, last))
    if not rules.endings and (hidden := hidden_choice(quest, last)):
        message = (
            f'the game ends at "{last.station}" only because checks hide all its choices; '
            f'add one without a check or, if that is meant, list your endings with rules like "ending {last.station}"'
        )
        yield Failure("hidden-choices", message, witness_of(turns), hidden)


def hidden_choice(quest: Quest, scene: Scene) -> Location | None:
    """Where a check hid a choice of the station's own, if the traced scene is an ending for that reason.

    A choice in a branch counts only if no branch of its chain ran: an `else` without choices is an ending by design.
    """
    if scene.choices:
        return None
    ran = {id(event.node): event.ran for event in scene.trace}
    for node in steps.walk(_station(quest, scene).steps):
        if isinstance(node, steps.Chain):
            is_hidden = all(ran.get(id(branch)) is False for branch in node.branches)
        else:
            is_hidden = ran.get(id(node)) is False and not isinstance(node, steps.Branch)
        if is_hidden and any(isinstance(inner, steps.Choice) for inner in steps.walk([node])):
            return node.location
    return None


def values_in(rule: Rule, scene: Scene) -> tuple[str, ...]:
    """A line for each variable of a rule, with its value."""

    def spelt(key: str) -> str:
        value = scene.position.get(key)
        return "not set" if value is None else f"'{value[:200]}'" if isinstance(value, str) else as_text(value)

    return tuple(f"[{key}] is {spelt(key)}" for key in rule.variables)


def _station(quest: Quest, scene: Scene) -> steps.Station:
    return Engine.of(quest, traced=True).routine_at(scene.position.place).station


def _blame(quest: Quest, rule: Rule, scene: Scene) -> Location:
    """The last step of the turn that set a variable of the rule, or else the station."""
    for node, _ in reversed(scene.trace):
        if key_set_by(node) in rule.variables:
            return node.location
    return (rule.station or _station(quest, scene)).location


def _difference(quest: Quest, turns: Sequence[Turn], against: Against) -> Iterator[Failure]:
    for turn, old in zip(turns, against.follow_all(turns), strict=True):
        new = turn.outcome
        if message := against.difference(new, old):
            if turn is turns[-1]:
                location = new.location if isinstance(new, TurnError) else _first_change(quest, new, old, against)
                yield Failure("difference", message, witness_of(turns), location, details=against.diff(new, old))
            return


def _first_change(quest: Quest, new: Scene, old: Outcome, against: Against) -> Location:
    """The first text, choice or medium that looks new, or that only one version hid; or else the station."""

    def looks(scene: Scene) -> dict[object, Location]:
        return {
            (
                (node.label, node.classes) if isinstance(node, steps.Choice) else replace(node, check=None),
                ran,
            ): node.location
            for node, ran in scene.trace
            if isinstance(node, steps.Choice | steps.Markup | steps.Media)
        }

    if isinstance(old, Scene) and not against.ignore_text and new.rolls == old.rolls:
        before = looks(old)
        for look, location in looks(new).items():
            if look not in before:
                return location
    return _station(quest, new).location
