"""Hypothesis's part in a search. It types what nobody would think of, and simplifies what fails."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st

from questml.testing.search.nodes import ROOT, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.testing.strategies import draw_move, drawn_dice, goes_on

_GAMES = 40
_MOVES_IN_A_GAME = 25
_MOST_MOVES = 3000
_MOST_ORIGINS = 50


class _FailedError(Exception):
    """Tells Hypothesis to simplify this game."""


class _Enough(KeyboardInterrupt):
    """The budget is used up. An interruption is all that Hypothesis lets pass without trying the game again."""


def generate(player: SearchPlayer) -> None:
    """Play from the start, and from the first way to each input. What is found is in the player, as ever."""
    inputs = {id(offer.step): node for node in player.first.values() for offer in node.offers if offer.input}
    origins = [ROOT, *list(inputs.values())[:_MOST_ORIGINS]]
    known, moves_before = set(player.best), player.moves
    last_move = player.budget.spent + _MOST_MOVES

    def judge(node: SearchNode) -> None:
        for finding in node.findings:
            if finding not in known and finding.kind != "ending":
                player.best[finding] = min(player.best[finding], node, key=lambda each: each.witness.cost)
                raise _FailedError

    @hypothesis.seed(player.random.getrandbits(64))
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_GAMES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
    )
    @hypothesis.given(st.data())
    def game(data: st.DataObject) -> None:
        def draw(strategy: st.SearchStrategy[Any]) -> Any:
            # A draw takes as long as a move, and one turn may roll thousands of dice.
            player.budget.spend(1)
            if player.budget.spent > last_move or player.budget.used > 1:
                raise _Enough
            return data.draw(strategy)

        node = origins[draw(st.integers(0, len(origins) - 1))]
        if node is ROOT:
            judge(node := player.turn(node, None, drawn_dice(draw)))
        for _ in range(_MOVES_IN_A_GAME):
            if not (node.scene and node.offers and goes_on(draw)):
                break
            move = draw_move(draw, node.scene, partial(player.answers, node))
            judge(node := player.turn(node, move, drawn_dice(draw)))

    with _scratch_home(), suppress(_FailedError, _Enough):
        game()
    # What Hypothesis draws depends a little on the modules that are loaded, and a report should not.
    player.moves = moves_before


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Even without a database, Hypothesis would leave a folder where the user stands."""
    before = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory(prefix="questml-") as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)
