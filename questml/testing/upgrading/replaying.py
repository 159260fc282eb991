"""A game of the old version: as a save, and as the same moves in a new game of the new version."""

from collections.abc import Sequence
from itertools import pairwise

from questml.engine.checkpoints import RepeatingDice
from questml.engine.clock import stopped_clock
from questml.engine.dice import SuppliedDice
from questml.engine.offer import Offer
from questml.engine.saves import Recorder
from questml.engine.saves_format import Save
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import name_key
from questml.walks.dice import FittingDice
from questml.walks.witness import Move, Turn, Witness, take_turn


def played(engine: Engine, way: Witness) -> Snapshot:
    dice = SuppliedDice(way.rolls)
    now = Snapshot(engine.start(dice), dice.state)
    for move in way.moves:
        now = now.after(engine, move.number, move.typed or None, dice, stopped_clock)
    return now


def saved(engine: Engine, now: Snapshot) -> Save:
    recorder = Recorder(engine)
    recorder.catch_up(now)
    return Save(engine.quest.title, 0, recorder.turns)


def new_game_like(engine: Engine, old: Snapshot) -> list[Turn] | None:
    """None if the new version does not let these moves be made."""
    model = [Turn(Move(each.number, each.typed), (), each.scene) for each in old.history()]
    turns = [_turn(engine, None, None, model[0])]
    return turns if all(repeat(engine, turns, *pair) for pair in pairwise(model)) else None


def repeat(engine: Engine, turns: list[Turn], before: Turn, model: Turn) -> bool:
    """Add the turn that is most like one of another game. Says whether there is one."""
    scene = turns[-1].outcome
    assert isinstance(before.outcome, Scene) and model.move
    if isinstance(scene, Scene) and (number := _same_choice(before.outcome.choices, model.move.number, scene.choices)):
        turns.append(_turn(engine, scene, Move(number, model.move.typed), model))
        return True
    return False


def _turn(engine: Engine, scene: Scene | None, move: Move | None, model: Turn) -> Turn:
    """A die shows what one of its size showed in the model, if that tells the sizes."""
    sized = RepeatingDice(model.outcome.rolls, FittingDice()) if isinstance(model.outcome, Scene) else None
    dice = FittingDice((), sized.roll) if sized else FittingDice(model.rolls)
    outcome = take_turn(engine, scene.position if scene else None, move, dice)
    return Turn(move, tuple(dice.shown), outcome)


def _same_choice(before: Sequence[Offer], number: int, offers: Sequence[Offer]) -> int:
    """By its label; or, among those with a new label, by its target, or by its number if as many are on offer."""
    taken, labels = before[number - 1], {offer.label for offer in before}
    ranks = [
        (
            offer.label == taken.label or name_key(taken.label) in map(name_key, offer.step.was),
            bool(offer.target) and name_key(offer.target) == name_key(taken.target),
            index == number and len(offers) == len(before),
            index,
        )
        for index, offer in enumerate(offers, 1)
        if offer.label == taken.label or offer.label not in labels
    ]
    return max(ranks)[-1] if ranks and any(max(ranks)[:-1]) else 0
