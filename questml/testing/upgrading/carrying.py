"""The test itself: load each save in the new version, play on, and keep the shortest way to each harm."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import NamedTuple

from questml.engine.clock import stopped_clock
from questml.engine.position import Memory, Position
from questml.engine.saves.matching import Matcher
from questml.engine.saves.restoring import Restorer
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival
from questml.engine.turn import Engine
from questml.model.quest import Quest
from questml.testing.search.player import Budget
from questml.testing.upgrading import replaying, wording
from questml.testing.upgrading.reading import Readings
from questml.testing.upgrading.returning import Returning, returning_offers
from questml.testing.upgrading.sampling import Sampler
from questml.testing.upgrading.versions import Edition
from questml.testing.upgrading.wording import Harm
from questml.walks.dice import FittingDice
from questml.walks.heuristics.answers import Answers
from questml.walks.judging import failures_at, spelt
from questml.walks.rules import Rules
from questml.walks.witness import Failure, Move, Turn, Witness, take_turn

# From each save, so many turns are played breadth first, and then so many in one game at random.
_NEAR, _FAR = 40, 20
_MOST_DIFFERENCES = 5


class _Loaded(NamedTuple):
    """A save in the new version, which the old one made by going `way` to `scene`.

    `twin` is a new game with the same moves. `lacking` has each variable that the save has no value for though it
    should, with the old name that holds that value, if any. `returning` has the offers it has taken, by the new `id()`.
    """

    way: Witness
    scene: Scene
    twin: list[Turn] | None
    lacking: dict[str, str | None]
    returning: dict[int, Returning]


class _Onward(NamedTuple):
    """Turns from the loaded one on, and the lacking variables that none of them has set."""

    turns: tuple[Turn, ...]
    unset: frozenset[str]


class Upgrade:
    """`known` are the causes of the failures that new games meet. `budget` makes one for each search."""

    def __init__(
        self, old: Quest, new: Quest, rules: Rules, known: Iterable[Hashable], seed: int, budget: Callable[[], Budget]
    ) -> None:
        self.saves = 0
        self._old, self._new = Edition(old), Edition(new)
        self._rules = rules
        self._known = set(known)
        self._seed = seed
        self._budget = budget
        self._random = Random(seed)
        self._engine = Engine.of(new, traced=True)
        self._sampler = Sampler(old, seed, budget())
        self._readings = Readings()
        self._matcher = Matcher(self._engine, [name for each in old.main.declarations for name in each.was])
        self._old_names = {self._matcher.variable(key) for key in self._old.setters}
        self._returning = list(returning_offers(self._old, self._new, self._matcher))
        self._found: dict[Hashable, tuple[int, Failure]] = {}

    @property
    def failures(self) -> list[Failure]:
        """Those so far, also after it has been interrupted."""
        return [failure for _, failure in sorted(self._found.values(), key=lambda found: found[0])]

    def run(self, walks: Iterable[Witness], most_saves: int) -> None:
        self._sampler.explore(walks)
        ways, budget = self._sampler.ways(most_saves), self._budget()
        budget.moves = len(ways) or 1
        for way in ways:
            self._carry(way)
            self.saves += 1
            budget.spend(1)
            if budget.used >= 1:
                break

    def _carry(self, way: Witness) -> None:
        old_engine = Engine.of(self._old.quest)
        old = replaying.played(old_engine, way)
        restorer = Restorer(replaying.saved(old_engine, old), self._engine, stopped_clock)
        if restorer.lost or not isinstance(now := restorer.now, Arrival):
            harm = wording.goes_back(restorer.lost[-1], self._old, self._new, self._matcher)
            self._note(harm, _Loaded(way, old.scene, None, {}, {}), ())
            return
        twin = replaying.new_game_like(self._engine, old)
        like = twin[-1].outcome if twin else None
        if not isinstance(like, Scene) or like.place != now.scene.place:
            twin = like = None
        elif like.position == now.scene.position:
            return  # A new game comes to the very same, so nothing can befall this save alone.
        taken = {id(each.now): each for each in self._returning if old.scene.position.get(each.key)}
        loaded = _Loaded(way, old.scene, twin, dict(self._lacking(now, like)), taken)
        self._play_on(loaded, self._judge(loaded, (Turn(None, (), now.scene),), frozenset(loaded.lacking)))

    def _lacking(self, now: Arrival, like: Scene | None) -> Iterator[tuple[str, str | None]]:
        new, position = self._new, now.scene.position
        orphans = {
            key: value for key, value in now.entry.variables().items() if self._old.uses(key) and not new.uses(key)
        }
        for key in new.setters:
            if now.entry.get(key) != self._engine.beginning.get(key):
                continue
            if like and like.position.get(key) in (None, position.get(key)):
                continue
            if key not in self._old_names and (former := self._former(key, orphans, like)):
                yield key, former
            elif key not in new.declared and self._is_newly_unset(key, has_twin=like is not None):
                yield key, None

    def _former(self, key: str, orphans: Memory, like: Scene | None) -> str | None:
        """Of the values that the new version has no use for, the one that is likeliest to be this variable's."""
        default, stations = self._engine.beginning.get(key), self._new.stations_that_set(key)
        ranks = [
            (
                like is not None and like.position.get(key) == value,
                len(self._old.stations_that_set(name) & stations),
                name,
            )
            for name, value in orphans.items()
            if self._old.kind(name) == self._new.kind(key) and value != default
        ]
        return max(ranks)[-1] if ranks and any(max(ranks)[:-1]) else None

    def _is_newly_unset(self, key: str, *, has_twin: bool) -> bool:
        if key in self._old_names and key in self._sampler.read_unset:
            return False
        return has_twin or key not in self._read_unset_in_new_games

    @cached_property
    def _read_unset_in_new_games(self) -> set[str]:
        sampler = Sampler(self._new.quest, self._seed, self._budget())
        sampler.explore()
        return sampler.read_unset

    def _play_on(self, loaded: _Loaded, first: _Onward) -> None:
        waiting, seen, left = deque([first]), set[Position](), _NEAR
        while waiting and left > 0:
            onward = waiting.popleft()
            for move in self._moves(onward):
                reached, left = self._turn(loaded, onward, move), left - 1
                if isinstance(scene := reached.turns[-1].outcome, Scene) and scene.position not in seen:
                    seen.add(scene.position)
                    waiting.append(reached)
        onward = self._random.choice(waiting) if waiting else first
        for _ in range(_FAR):
            if moves := self._moves(onward):
                onward = self._turn(loaded, onward, self._random.choice(moves))

    def _moves(self, onward: _Onward) -> list[Move]:
        scene, answers = onward.turns[-1].outcome, Answers.of(self._new.quest)
        return (
            [
                Move(number, typed)
                for number, offer in enumerate(scene.choices, 1)
                for typed in (answers.at(scene.position, offer)[:3] if offer.input else [""])
            ]
            if isinstance(scene, Scene)
            else []
        )

    def _turn(self, loaded: _Loaded, onward: _Onward, move: Move) -> _Onward:
        scene, dice = onward.turns[-1].outcome, FittingDice((), self._sampler.player.faces.loaded)
        assert isinstance(scene, Scene)
        outcome = take_turn(self._engine, scene.position, move, dice)
        unset = onward.unset - {scene.choices[move.number - 1].input_key}
        return self._judge(loaded, (*onward.turns, Turn(move, tuple(dice.shown), outcome)), unset)

    def _judge(self, loaded: _Loaded, turns: tuple[Turn, ...], unset: frozenset[str]) -> _Onward:
        if isinstance(scene := turns[-1].outcome, Scene):
            read, written = self._readings.of(scene.trace if unset else ())
            for key in sorted(unset.intersection(read)):
                if former := loaded.lacking[key]:
                    value = loaded.scene.position.get(former)
                    self._note(wording.value_lost(former, value, key, self._new, read[key]), loaded, turns)
                else:
                    self._note(wording.value_unset(key, self._new, read[key]), loaded, turns)
            unset -= written
            for offer in scene.choices:
                if returning := loaded.returning.get(id(offer.step)):
                    for harm in wording.option_returns(returning):
                        self._note(harm, loaded, turns)
        for failure in failures_at(self._new.quest, turns, self._rules):
            if not failure.is_warning and failure.cause not in self._known:
                self._failed(failure, loaded, turns)
        return _Onward(turns, unset)

    def _failed(self, failure: Failure, loaded: _Loaded, turns: Sequence[Turn]) -> None:
        """If the twin meets it too, it is an ordinary failure that the search of new games has missed."""
        twin = list(loaded.twin or ())
        if twin and all(replaying.repeat(self._engine, twin, *pair) for pair in pairwise(turns)):
            for same in failures_at(self._new.quest, twin, self._rules):
                if same.cause == failure.cause:
                    self._known.add(same.cause)
                    self._found["fails", str(same.cause)] = len(twin), same
                    return
        ours, theirs = turns[0].outcome, loaded.twin[-1].outcome if loaded.twin else None
        differences = []
        if isinstance(ours, Scene) and isinstance(theirs, Scene):
            differences = [
                f"[{key}] is {spelt(mine)} in this save, and {spelt(other)} in a new game."
                for key in self._new.setters
                if (mine := ours.position.get(key)) != (other := theirs.position.get(key))
            ]
        self._note(wording.only_old_saves(failure, differences[:_MOST_DIFFERENCES]), loaded, turns)

    def _note(self, harm: Harm, loaded: _Loaded, turns: Sequence[Turn]) -> None:
        key, length = (harm.problem, harm.subject), len(loaded.way.moves) + len(turns)
        if key not in self._found or length < self._found[key][0]:
            self._found[key] = length, wording.as_failure(harm, self._old, self._new, loaded.way, loaded.scene, turns)
