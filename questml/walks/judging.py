"""What is wrong with a turn: it or a screen fails, or it breaks a rule, differs from before or is a dead end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from questml.diagnostics import Location, TurnError, brief
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import Value, as_text, name_key
from questml.model import steps
from questml.model.quest import Quest
from questml.walks.blame import blamed_setter
from questml.walks.comparing import Against
from questml.walks.endings import dead_end, hidden_choice, where_play_stopped
from questml.walks.rules import Rule, Rules
from questml.walks.screens import ShownScreen, sample_screens, screens_at, show_screen
from questml.walks.witness import Failure, Outcome, Turn, Witness, play_witness, screen_rolls, witness_of


def diagnose(quest: Quest, witness: Witness, rules: Rules, against: Against | None = None) -> list[Failure]:
    """All that is wrong with the last turn of a witness, in full. One of kind `hidden-choices` is only a warning."""
    turns = play_witness(quest, witness)
    screens = [(witness.screen, screen_rolls(witness, turns))] if witness.screen else []
    return [*failures_at(quest, turns, rules, screens), *(_difference(quest, turns, against) if against else ())]


def failures_at(
    quest: Quest, turns: Sequence[Turn], rules: Rules, screens: Sequence[tuple[str, tuple[int, ...]]] = ()
) -> Iterator[Failure]:
    """What is wrong with the last of these traced turns, in itself. `screens` are names, with rolls to try on them."""
    last = turns[-1].outcome
    if isinstance(last, TurnError):
        yield Failure("error", last.message, witness_of(turns), last.location)
        return
    for rule, message in rules.broken_at(last):
        before = turns[-2].outcome if len(turns) > 1 else None
        setter = blamed_setter(rule, before.position if isinstance(before, Scene) else None, turns[-1].move, last)
        location = (setter or rule.mark or rule.station or _station(quest, last)).location
        yield Failure("rule", message, witness_of(turns), location, rule.location, values_in(rule, last))
    known = screens_at(last)
    asked = [show_screen(last, known[name_key(name)], rolls) for name, rolls in screens if name_key(name) in known]
    yield from _failed_screens(turns, [*asked, *sample_screens(last)])
    if why := dead_end(last):
        yield Failure("dead-end", why, witness_of(turns), where_play_stopped(last))
    elif not rules.endings and (hidden := hidden_choice(last)):
        message = (
            f'the game ends at "{last.station}" only because checks hide all its choices; '
            f'add one without a check or, if that is meant, list your endings with rules like "ending {last.station}"'
        )
        yield Failure("hidden-choices", message, witness_of(turns), hidden)


def _failed_screens(turns: Sequence[Turn], screens: list[ShownScreen]) -> Iterator[Failure]:
    seen = set()
    for name, rolls, error in screens:
        if isinstance(error, TurnError):
            way = witness_of(turns)
            failure = Failure("error", error.message, Witness(way.moves, (*way.rolls, *rolls), name), error.location)
            if failure.cause not in seen:
                seen.add(failure.cause)
                yield failure


def impossible_goal(goal: Rule) -> Failure:
    """For a `reach` rule that provably cannot be met."""
    never = f"`{goal.text}` can never come true" if goal.expression else f'"{goal.text}" can never be reached'
    return Failure("unreached", f"{never}, however the game is played", None, goal.location, goal.location)


def values_in(rule: Rule, scene: Scene) -> tuple[str, ...]:
    """A line for each variable of a rule, with its value."""
    return tuple(f"[{key}] is {spelt(scene.position.get(key))}" for key in rule.variables)


def spelt(value: Value) -> str:
    return "not set" if value is None else f"'{brief(value, 200)}'" if isinstance(value, str) else as_text(value)


def _station(quest: Quest, scene: Scene) -> steps.Station:
    return Engine.of(quest, traced=True).routine_at(scene.position.place).station


def _difference(quest: Quest, turns: Sequence[Turn], against: Against) -> Iterator[Failure]:
    for turn, old in zip(turns, against.follow_all(turns), strict=True):
        new = turn.outcome
        if message := against.difference(new, old):
            if turn is turns[-1]:
                location = new.location if isinstance(new, TurnError) else _first_change(quest, new, old, against)
                yield Failure("difference", message, witness_of(turns), location, details=against.diff(new, old))
            return


def _first_change(quest: Quest, new: Scene, old: Outcome, against: Against) -> Location:
    """The first step that looks new, or that only one version hid; or else the station."""

    def looks(scene: Scene) -> dict[object, Location]:
        screens = (show_screen(scene, screen).outcome for screen in screens_at(scene).values())
        events = (event for each in (scene, *screens) if isinstance(each, Scene) for event in each.trace)
        return {(look, ran): node.location for node, ran in events if (look := _look(node)) is not None}

    if isinstance(old, Scene) and not against.ignore_text and new.rolls == old.rolls:
        before = looks(old)
        for look, location in looks(new).items():
            if look not in before:
                return location
    return _station(quest, new).location


def _look(node: steps.Node) -> object:
    if isinstance(node, steps.Choice | steps.Option):
        return node.label, node.classes, node.needs, node.hint
    return replace(node, check=None) if isinstance(node, steps.Markup | steps.Media | steps.EndStep) else None
