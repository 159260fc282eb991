"""Traps: positions from which no ending can be reached any more."""

from collections.abc import Iterator

import numpy as np

from questml.model.quest import Place
from questml.verifying.search.breadth_first import BEYOND, FAILURE, ROOT, BreadthFirstSearch
from questml.verifying.search.graph import PositionGraph
from questml.walks.witness import Failure


def find_traps(search: BreadthFirstSearch, graph: PositionGraph) -> Iterator[Failure]:
    """One for each station where a player first gets stuck. What has not been explored is taken to have a way out."""
    ways_out = np.concatenate([graph.endings, [BEYOND], np.arange(graph.done, graph.size)]).astype(np.int32)
    is_stuck = graph.toward(ways_out) < 0
    is_hopeless = bool(is_stuck[ROOT])
    is_stuck[[FAILURE, ROOT]] = False
    may_fail = graph.toward(np.array([FAILURE], np.int32)) >= 0 if is_stuck.any() else is_stuck
    trapping = np.flatnonzero(is_stuck[graph.targets] & ~is_stuck[graph.sources])
    # Edges are in the order of the search, so the first into a position is on a shortest way there.
    trapping = trapping[np.sort(np.unique(graph.targets[trapping], return_index=True)[1])]
    reported: set[Place | None] = set()
    for edge in trapping[: 1 if is_hopeless else None]:
        source, target = int(graph.sources[edge]), int(graph.targets[edge])
        place = search.stepper.point_at(search.packed[target]).place
        if place and place not in reported:
            reported.add(place)
            site = search.version.survey.at(place)
            witness = search.witness(search.step(source, target))
            message = trap_message(
                place, is_hopeless=is_hopeless, may_fail=bool(may_fail[ROOT if is_hopeless else target])
            )
            yield Failure("trap", message, witness, site.authored.location if site else None)


def trap_message(place: Place, *, is_hopeless: bool, may_fail: bool) -> str:
    """A mistyped target makes a trap too, which goes away when that is mended."""
    if is_hopeless:
        cure = "mend the turn that fails" if may_fail else "add a station without choices"
        return f"no game can ever end; {cure} or, if no end is meant, give --endless"
    cure = "mend the turn that fails further on, or give them a way out"
    cure = cure if may_fail else "give them a way out, or end the game there"
    return f'a player who comes to "{place}" in this way can never reach an ending; {cure}'
