"""From a route through the steps to a game in the engine, which alone decides what is shown to a writer."""

from typing import NamedTuple

from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import as_text
from questml.model.quest import Quest
from questml.verifying.reasoning.solver import Example
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.operations import offer_op
from questml.verifying.symbolic.steps import CodeStep, OfferedMove, TakenMove
from questml.verifying.symbolic.terms import Substitution, Term
from questml.walks.dice import FittingDice
from questml.walks.witness import Move, Turn, take_turn


class Leg(NamedTuple):
    """One run of a step, with the values of its dice and answers. The last of a route has no `updates`."""

    step: CodeStep
    chosen: dict[Term, Term]
    move: TakenMove | None
    updates: dict[Term, Term]


def is_typable(move: TakenMove | None) -> Term:
    """The last answer stands for all other texts, and so for none in particular."""
    return terms.negation(move.typed[-1][0]) if move and move.typed else terms.TRUE


def played(quest: Quest, route: list[Leg], example: Example) -> list[Turn]:
    """The traced turns, as far as the engine goes along."""
    engine, turns = Engine.of(quest, traced=True), list[Turn]()
    for offered, typed, rolls in _plan(route, example):
        scene, move, dice = turns[-1].outcome if turns else None, None, FittingDice(rolls)
        if scene is not None:
            if not isinstance(scene, Scene) or offered is None or (number := _number_of(offered, scene)) is None:
                break
            move = Move(number, typed)
        outcome = take_turn(engine, scene.position if isinstance(scene, Scene) else None, move, dice)
        turns.append(Turn(move, tuple(dice.shown), outcome))
    return turns


def _number_of(move: OfferedMove, scene: Scene) -> int | None:
    wanted = [(call.routine, call.at) for call in move.calls]
    for number, offer in enumerate(scene.choices, 1):
        is_alike = offer.op is offer_op(move) and move.target in (offer.target, None)
        if is_alike and [(frame.routine, frame.at) for frame in offer.calls] == wanted:
            return number
    return None


def _plan(route: list[Leg], example: Example) -> list[tuple[OfferedMove | None, str, list[int]]]:
    """Each move, with what is typed and rolled. Which dice fall may depend on variables that the search left out."""
    plan: list[tuple[OfferedMove | None, str, list[int]]] = [(None, "", [])]
    memory: dict[Term, Term] = {}
    for step, chosen, move, updates in route:
        here = Substitution(lambda each, chosen=chosen: memory.get(each) or chosen.get(each) or plainest(each))  # type: ignore[misc]

        def value(term: Term, here: Substitution = here) -> Term:
            return example.value(here(term))

        def faces(rolls: list[tuple[Term, Term]]) -> list[int]:
            return [int(value(face).detail) for when, face in rolls if value(when) is terms.TRUE]

        plan[-1][2].extend(faces(step.rolls))
        if move:
            case = next((case for guard, case in move.typed[:-1] if value(guard) is terms.TRUE), None)
            if isinstance(case, values.NumberValue):
                case = values.NumberValue(value(case.number))
            plan.append((move.offered, as_text(values.concrete(case)) if case else "", faces(move.rolls)))
        memory.update({variable: value(term) for variable, term in updates.items()})
    return plan


def plainest(variable: Term) -> Term:
    return terms.constant(min(max(0, variable.bounds[0]), variable.bounds[1]), variable.sort)
