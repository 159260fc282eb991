"""Whether to go on counting, for searches whose layers have given sizes."""

from types import SimpleNamespace

import pytest

from questml.verifying.pacing import SearchPace


def share_counted(layers, distance, longest_game):
    search = SimpleNamespace(packed=range(0), targets=range(0), depth=-1, moves_played=0)
    pace = SearchPace(search, 40)
    for search.depth, size in enumerate(layers):
        search.packed = range(len(search.packed) + int(size))
        search.targets = range(5 * len(search.packed))
        if pace.has_had_first_try() and not pace.may_finish(distance, longest_game):
            return len(search.packed) / sum(layers)
    return 1


@pytest.mark.parametrize(
    ("layers", "distance", "longest_game"),
    [([min(n**4, 25_000) for n in range(100)], 100, 100), ([3**n for n in range(14)], 2, 14)],
    ids=["long and even", "short and wide"],
)
def test_a_few_million_positions_are_all_counted(layers, distance, longest_game):
    assert share_counted(layers, distance, longest_game) == 1


def test_counting_stops_early_where_no_end_is_in_sight():
    layers = [1.7**n for n in range(40)]
    assert share_counted(layers, 12, 40) * sum(layers) < 500_000
