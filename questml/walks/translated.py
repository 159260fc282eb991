"""What can go wrong in a translation. It cannot change the course of play, so the source's ways are its ways."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

from questml.diagnostics import Diagnostic
from questml.engine.dice import SuppliedDice
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.files.source import warnings_to
from questml.model.quest import Quest
from questml.translating.answering import lost_answers
from questml.translating.binding import CODE
from questml.translating.opening import binding_of
from questml.walks.heuristics.answers import Answers
from questml.walks.random_play import answering_at_random, random_game
from questml.walks.witness import Failure, Move, Outcome, Witness, take_turn, witness_of

_MOVES_AT_RANDOM = 100

# For each move, the turns that were played with it: their rolls, their outcome, and what was played from there.
_Played = dict[Move | None, list[tuple[tuple[int, ...], Outcome, "_Played"]]]


def written_failures(quest: Quest, ways: Mapping[int, Witness]) -> list[Failure]:
    """Broken entries and lost riddles. `ways` are those that end by taking an input, by the `id()` of its node."""
    if quest.translation is None:
        return []
    binding = binding_of(quest, quest.translation.language.tag)
    errors = (each for each in binding.findings if each.severity == "error")
    failures = [Failure("translation", each.message, None, each.location) for each in errors]
    for asked, message, location in lost_answers(binding):
        way = ways.get(id(asked.node))
        failures.append(Failure("translation", message, way and _before_last_move(quest, way), location))
    return failures


def _before_last_move(quest: Quest, way: Witness) -> Witness:
    *_, (moves, rolls) = _steps(Engine.of(quest.original), way._replace(moves=way.moves[:-1]), {})
    return Witness(way.moves[:moves], way.rolls[:rolls])


def played_failures(quest: Quest, ways: Iterable[Witness], games: int, seed: int) -> list[Failure]:
    """The entries that fail when they are shown, on these ways and in so many games at random."""
    engine, random, answers = Engine.of(quest), Random(seed), Answers.of(quest.original)
    warnings: list[Diagnostic] = []
    found: dict[Diagnostic, Witness] = {}

    def note(way: Witness) -> None:
        for warning in (each for each in warnings if each.code == CODE):
            found[warning] = min(found.get(warning, way), way, key=lambda each: each.cost)
        warnings.clear()

    with warnings_to(warnings.append):
        played: _Played = {}
        for way in ways:
            for moves, rolls in _steps(engine, way, played):
                if warnings:
                    note(Witness(way.moves[:moves], way.rolls[:rolls]))
        for _ in range(games):
            turns = []
            for turn in random_game(engine, random, answering_at_random(random, answers), _MOVES_AT_RANDOM):
                turns.append(turn)
                if warnings:
                    note(witness_of(turns))
    return [Failure("translation", each.message, way, each.location) for each, way in found.items()]


def _steps(engine: Engine, way: Witness, played: _Played) -> Iterator[tuple[int, int]]:
    """How many moves and rolls are used up after each turn. Ways share their starts, which are played once."""
    scene: Outcome | None = None
    used = 0
    for count, move in enumerate((None, *way.moves)):
        turns = played.setdefault(move, [])
        turn = next((each for each in turns if way.rolls[used : used + len(each[0])] == each[0]), None)
        if turn is None:
            dice = SuppliedDice(way.rolls[used:])
            outcome = take_turn(engine, scene.position if isinstance(scene, Scene) else None, move, dice)
            turns.append(turn := (dice.results[: dice.state], outcome, {}))
        rolls, scene, played = turn
        used += len(rolls)
        yield count, used
