"""Traps: positions from which no ending can be reached any more."""

from collections.abc import Iterator

import numpy as np

from questml.model.quest import Place
from questml.testing.witness import Failure
from questml.verifying.graph import Graph
from questml.verifying.search import BEYOND, FAILURE, ROOT, Search


def find_traps(search: Search, graph: Graph) -> Iterator[Failure]:
    """One for each station where a player first gets stuck. What has not been explored is taken to have a way out."""
    ways_out = np.concatenate([graph.endings, [BEYOND], np.arange(graph.done, graph.size)]).astype(np.int32)
    is_stuck = graph.toward(ways_out) < 0
    is_hopeless = bool(is_stuck[ROOT])
    is_stuck[[FAILURE, ROOT]] = False
    sealing = np.flatnonzero(is_stuck[graph.targets] & ~is_stuck[graph.sources])
    # Edges are in the order of the search, so the first into a position is on a shortest way there.
    sealing = sealing[np.sort(np.unique(graph.targets[sealing], return_index=True)[1])]
    reported: set[Place | None] = set()
    for edge in sealing[: 1 if is_hopeless else None]:
        source, target = int(graph.sources[edge]), int(graph.targets[edge])
        place = search.stepper.stop_at(search.packed[target]).place
        if place and place not in reported:
            reported.add(place)
            site = search.version.survey.at(place)
            witness = search.witness(search.step(source, target))
            yield Failure("trap", _message(place, is_hopeless), witness, site.station.location if site else None)


def _message(place: Place, is_hopeless: bool) -> str:
    if is_hopeless:
        return "no game can ever end; add a station without choices or, if that is meant, give --endless"
    return (
        f'a player who comes to "{place}" in this way can never reach an ending; '
        "give them a way out, or end the game there"
    )
