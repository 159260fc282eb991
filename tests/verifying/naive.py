"""Search without any reduction, to hold `verify` against. It stops, layer by layer, when it has grown too large."""

from functools import partial
from itertools import islice

import numpy as np

from questml.core.keys import ALL_VISITS, VISITS
from questml.diagnostics import TurnError
from questml.engine.dice import every_outcome
from questml.engine.turn import Engine
from questml.expressions.values import Fault
from questml.walks.witness import Move
from tests.verifying.small_quests import TYPED

_MOST_FALLS = 300


class TooLargeError(Exception):
    pass


def cause_of(message, location):
    return "endless" if "(limit: jumps)" in message else location.line


class Naive:
    """`first` has the fewest moves to each thing. All games of up to `depth` moves are covered.

    `moves[n]` lists, for position n, whether a random player makes each move, and the chance of each next position.
    """

    def __init__(self, quest, rules, against=None, most_turns=1000):
        self.engine, self.rules, self.against = Engine(quest, traced=True), rules, against
        # Counts of visits would make every game with a loop endless.
        self.counts_visits = any("visits(" in text.lower() for text in self.texts(quest))
        self.screens = [self.engine.program.routine(quest.main, station) for station in quest.main.screens]
        self.ends_by_sign = "===" in quest.main.source.text
        self.first, self.ranges, self.ran, self.offered = {}, {}, set(), set()
        self.positions, self.numbers, self.depths, self.moves = [(None, None)], {}, [-1], []
        self.turns, self.depth = 0, -1
        try:
            for number, (position, old) in enumerate(self.positions):
                self.depth = self.depths[number]
                if self.turns > most_turns:
                    raise TooLargeError
                self.moves.append([(plain, self.outcomes(position, old, move)) for plain, move in moves_at(position)])
        except TooLargeError:
            self.is_complete = False
        else:
            self.is_complete, self.depth = True, float("inf")

    def texts(self, quest):
        old = [self.against.old.main.source.text] if self.against else []
        return [quest.main.source.text, *old, *(rule.text for rule in self.rules)]

    def falls(self, play):
        def outcome(dice):
            try:
                return play(dice)
            except TurnError as error:
                return error

        falls = list(islice(every_outcome(outcome), _MOST_FALLS))
        if len(falls) == _MOST_FALLS:
            raise TooLargeError
        self.turns += len(falls)
        return falls

    def outcomes(self, position, old, move):
        def turn(dice):
            if move is None:
                return self.engine.start(dice)
            return self.engine.turn(position, position.offers[move.number - 1], move.typed, dice)

        chances = {}
        for outcome, rolls in self.falls(turn):
            after = self.against and self.against.follow(old, move, [roll.result for roll in rolls])
            number = self.arrive(outcome, after)
            chances[number] = chances.get(number, 0) + np.prod([1 / (high - low + 1) for low, high, _ in rolls])
        return chances

    def arrive(self, scene, old):
        """The number of its position, or None."""
        if old and self.against.difference(scene, old):
            return self.note("difference", None)
        if isinstance(scene, TurnError):
            return self.note("error", cause_of(scene.message, scene.location))
        self.look_at(scene)
        key = self.key(scene.position), old and self.key(old.position)
        if key not in self.numbers:
            self.numbers[key] = len(self.positions)
            self.positions.append((scene.position, old and old.position))
            self.depths.append(self.depth + 1)
        return self.numbers[key]

    def note(self, kind, cause):
        self.first.setdefault((kind, cause), self.depth + 1)

    def look_at(self, scene):
        self.ran.update(id(node) for node, ran in scene.trace if ran)
        self.offered.update(id(offer.step) for offer in scene.choices)
        if scene.ended:
            self.note("ending", scene.station)
            self.note("title", (scene.station, scene.ending or ""))
            is_in_call = any(not frame.shared for frame in scene.calls)
            if scene.ending is None and (is_in_call or self.ends_by_sign):
                self.note("dead-end", (scene.station, is_in_call))
        for screen in self.screens:
            for shown, _ in self.falls(partial(self.engine.screen, scene, screen)):
                if isinstance(shown, TurnError):
                    self.note("error", cause_of(shown.message, shown.location))
                else:
                    self.ran.update(id(node) for node, ran in shown.trace if ran)
        for _, message in self.rules.broken_at(scene):
            self.note("rule", message)
        for goal in self.rules.goals:
            try:
                if goal.is_met(scene):
                    self.note("goal", None)
            except Fault:
                pass
        for name, value in scene.position.variables().items():
            if type(value) is float:
                low, high = self.ranges.get(name, (value, value))
                self.ranges[name] = min(low, value), max(high, value)

    def key(self, position):
        memory = position.memory()
        kept = [each for each in memory.items() if self.counts_visits or not each[0].startswith((VISITS, ALL_VISITS))]
        kept = [(key, value if self.counts_visits or "\nmark " not in key else 1) for key, value in kept]
        states = tuple(name for name, value in kept if value is True)
        offers = tuple((id(offer.step), offer.target, offer.input_key, offer.calls) for offer in position.offers)
        return position.place, position.last, frozenset(kept), states, offers, self.against and position.carried

    def is_ending(self, number):
        return number > 0 and not self.positions[number][0].offers

    def traps(self):
        """By station, the fewest moves after which a player is first stuck there."""
        entering = {}
        for number, moves in enumerate(self.moves):
            for target in {target for _, chances in moves for target in chances}:
                entering.setdefault(target, []).append(number)
        free = [number for number in range(len(self.positions)) if self.is_ending(number)]
        is_free = set(free)
        for number in free:
            free += (fresh := set(entering.get(number, ())) - is_free)
            is_free |= fresh
        traps = {}
        for number in range(len(self.positions) - 1, 0, -1):
            before = [self.depths[each] + 1 for each in entering[number] if each in is_free or each == 0]
            if number not in is_free and before:
                station = str(self.positions[number][0].place)
                traps[station] = min(*before, traps.get(station, before[0]))
        return traps

    def odds(self, station, *, best, unexplored):
        """By repeated steps, with the chance from each unexplored position given. None if that does not settle."""
        size = len(self.positions)
        rows = [(at, chances) for at, moves in enumerate(self.moves) for plain, chances in moves if plain or best]
        owners = np.array([at for at, _ in rows], int)
        edges = [(row, to, chance) for row, (_, each) in enumerate(rows) for to, chance in each.items() if to]
        moves, targets, weights = (
            np.array([edge[at] for edge in edges], kind) for at, kind in enumerate((int, int, float))
        )
        fixed = np.zeros(size)
        for number in range(size):
            if self.is_ending(number):
                fixed[number] = str(self.positions[number][0].place) == station
            elif number >= len(self.moves):
                fixed[number] = unexplored
        chances = fixed
        for _ in range(1000):
            prospects, after = np.bincount(moves, weights * chances[targets], len(rows)), fixed.copy()
            if best:
                np.maximum.at(after, owners, prospects)
            else:
                np.add.at(after, owners, prospects / np.bincount(owners)[owners])
            if np.abs(after - chances).max() < 1e-13:
                return after[0]
            chances = after
        return None


def moves_at(position):
    if position is None:
        return [(True, None)]
    return [
        (not at, Move(number, typed))
        for number, offer in enumerate(position.offers, 1)
        for at, typed in enumerate(TYPED if offer.input else [""])
    ]
