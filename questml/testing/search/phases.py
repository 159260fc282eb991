"""The search for failures: breadth first, at random, guided, and by Hypothesis; then for shorter ways to them."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from questml.model.quest import Quest
from questml.testing.search.breadth_first import BreadthFirst
from questml.testing.search.guided.walker import Walker
from questml.testing.search.nodes import SearchNode, TurnFinding
from questml.testing.search.player import Budget, SearchPlayer
from questml.testing.search.shortening import shorten
from questml.walks.comparing import Against
from questml.walks.rules import Rules
from questml.walks.sampling import LONGEST_GAME, GameSample, WrongAnswers
from questml.walks.witness import Witness

MOVES_IN_A_RUN = 50
DEFAULT_RUNS = 1000
FAILURES = ("error", "dead-end", "rule", "difference", "hidden-choices")

# Where each part stops, as a share of the budget. Shortening has the rest, and a count may be overdrawn for it.
_BREADTH, _AT_RANDOM, _GUIDED = 0.15, 0.25, 0.92
_WIDEST = 150_000
_MOST_RANDOM_GAMES = 1000
_LONGEST_RANDOM_GAME = 300
_MOST_UNFINISHED = 10
_MOVES_AFTER_ALL_IS_PLAYED = 2000
_SHORTENING_MOVES = 40_000


def budget_for(runs: int | None, seconds: float | None, tick: Callable[[float], None] | None = None) -> Budget:
    """So many seconds, or else so many runs, or else the default."""
    return Budget(math.inf if seconds else (runs or DEFAULT_RUNS) * MOVES_IN_A_RUN, seconds, tick)


class Search:
    """Its findings are in `player`, also after it has been interrupted.

    `sample` counts how the games that were played at random came out.
    """

    def __init__(self, quest: Quest, rules: Rules, against: Against | None, seed: int, budget: Budget) -> None:
        self.player = SearchPlayer(quest, rules, against, seed, budget)
        self.sample = GameSample()
        self._walker = Walker(self.player)
        # No way of fewer moves than this leads to anything that has not been found.
        self._searched_depth = 0.0

    def go_along(self, witnesses: Iterable[Witness]) -> None:
        """Ways that are known, such as saved walks, count as played and are gone on from. They cost no budget."""
        for witness in witnesses:
            for node in self.player.replay(witness):
                self._walker.archive.note(node)
            self.player.budget.refill()

    @property
    def is_played_out(self) -> bool:
        """Whether breadth-first search has been at every position, as far as it tells them apart."""
        return self._searched_depth == math.inf

    def go_on_from(self, witness: Witness) -> None:
        """Take in a way that was found otherwise, and search a little from its end. That may overdraw the budget."""
        for node in self.player.replay(witness):
            self._walker.archive.note(node)
        self._walker.look_around(node)

    def explore(self, stop_at: str | None = None) -> None:
        """Use up the budget, or stop at the first finding of a kind. It stops early, too, when all has been played."""
        player, budget = self.player, self.player.budget

        def before(share: float) -> bool:
            return budget.used < share and not (stop_at and any(finding.kind == stop_at for finding in player.best))

        moves_before = player.moves
        self._go_breadth_first(lambda: before(_BREADTH))
        is_one_turn = player.moves == moves_before + 1 and self.is_played_out
        # Random games give the shares of the endings, which a search for one thing does not need.
        games = 1 if is_one_turn or (stop_at and self.is_played_out) else _MOST_RANDOM_GAMES
        while self.sample.games < games and before(_AT_RANDOM):
            self._count(player.play_at_random(_LONGEST_RANDOM_GAME))
        # Positions that were taken to play alike may not quite do so, so some effort is left even for those.
        last_move = budget.spent + _MOVES_AFTER_ALL_IS_PLAYED if self.is_played_out else math.inf
        while not is_one_turn and budget.spent < last_move and before(_GUIDED):
            self._walker.run()
        if stop_at is None and not self.is_played_out and before(1):
            if not any(offer.input for node in player.first.values() for offer in node.offers):
                return
            from questml.testing.search.generating import generate

            generate(player)

    def play_games(self, games: int, tick: Callable[[float], None] | None = None) -> None:
        """Make a new sample of so many games, as `verify` plays them. They cost no budget.

        It gives up where games keep on not ending, as each of those takes long and tells nothing.
        """
        player, wrong, budget = self.player, WrongAnswers(), self.player.budget
        self.sample = sample = GameSample()
        player.budget = Budget(math.inf, None, tick and (lambda _: tick(sample.games / games)))
        try:
            while sample.games < games and sample.unfinished < _MOST_UNFINISHED + sample.games / 100:
                self._count(player.play_at_random(LONGEST_GAME, wrong))
        finally:
            player.budget = budget

    def shorten(self, kinds: Iterable[str] = FAILURES, moves: int = _SHORTENING_MOVES) -> None:
        """Spend about so many moves on the ways to all findings of these kinds."""
        player, done = self.player, set[TurnFinding]()
        until = math.inf if player.budget.moves < math.inf else max(1, player.budget.used + 0.1)
        last_move = player.budget.spent + moves
        # Shortening one way may come upon another failure.
        while waiting := [finding for finding in player.best if finding.kind in kinds and finding not in done]:
            finding = min(waiting, key=lambda each: player.best[each].depth)
            done.add(finding)
            share = (last_move - player.budget.spent) // min(len(waiting), 4)
            if player.best[finding].depth > self._searched_depth and share > 0:
                found = shorten(player, player.best[finding], partial(_has_finding, finding), share, until=until)
                player.best[finding] = min(found, player.best[finding], key=lambda node: node.depth)

    def _count(self, end: SearchNode) -> None:
        if not end.scene:
            self.sample.failed += 1
        elif end.offers:
            self.sample.unfinished += 1
        else:
            self.sample.endings[end.scene.station, end.scene.ending or ""] += 1

    def _go_breadth_first(self, may_go_on: Callable[[], bool]) -> None:
        breadth = BreadthFirst(self.player, self.player.origin)
        for count, node in enumerate(breadth):
            self._walker.archive.note(node)
            if not breadth.left_out:
                self._searched_depth = node.depth
            if count == _WIDEST or not may_go_on():
                return
        if not breadth.left_out:
            self._searched_depth = math.inf


def finds_ending(quest: Quest, witness: Witness, seed: int, budget: Budget) -> bool:
    """Whether a search comes to an ending from the scene that the witness leads to."""
    search = Search(quest, Rules(), None, seed, budget)
    *_, search.player.origin = search.player.replay(witness)
    budget.refill()
    search.explore(stop_at="ending")
    return any(finding.kind == "ending" for finding in search.player.best)


def _has_finding(finding: TurnFinding, node: SearchNode) -> bool:
    return finding in node.findings
