"""The positions worth going on from: each is the nearest that showed something new."""

from collections import defaultdict
from collections.abc import Hashable
from heapq import heappush, heapreplace
from random import Random
from typing import Final

from questml.core.keys import OWN
from questml.expressions.values import Value
from questml.model.quest import Place
from questml.testing.search.nodes import SearchNode
from questml.testing.search.player import SearchPlayer

# These bound the memory of a search, however long it runs.
_MOST_IN_A_POOL: Final = 20_000
_MOST_VALUES: Final = 1_000_000

_MOST_RANKS: Final = 48
_RANKED_PATIENCE: Final = 25
_NOTES_BETWEEN_FULL_LOOKS: Final = 23


class Pool:
    """A node for each feature. It hands out those first that it has handed out least."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._nodes: dict[Hashable, SearchNode] = {}
        self._turns: list[tuple[int, float, Hashable]] = []

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def offer(self, feature: Hashable, node: SearchNode, *, anew: bool = False) -> bool:
        """Whether the feature is new. A known one keeps its nearest node, unless it is offered `anew`."""
        known = self._nodes.get(feature)
        if known is None:
            if len(self._nodes) >= _MOST_IN_A_POOL:
                del self._nodes[self._turns.pop()[2]]
            heappush(self._turns, (0, self._random.random(), feature))
        if known is None or anew or node.depth < known.depth:
            self._nodes[feature] = node
        return known is None

    def pick(self) -> SearchNode:
        count, _, feature = self._turns[0]
        heapreplace(self._turns, (count + 1, self._random.random(), feature))
        return self._nodes[feature]


class RankedPool:
    """The nodes with the lowest scores. It favours the lowest, but not only: that one may be doomed."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._nodes: dict[tuple[float, int], SearchNode] = {}
        self._tries: dict[tuple[float, int], int] = {}
        self._worst: tuple[float, int] | None = None
        self._picks_without_news = 0

    @property
    def is_stuck(self) -> bool:
        """All its nodes may have gone past the point from which the objective can be reached."""
        return self._picks_without_news > _RANKED_PATIENCE

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def offer(self, score: tuple[float, int], node: SearchNode) -> bool:
        """Whether it is a new rank."""
        if self._worst and score > self._worst:
            return False
        known = self._nodes.get(score)
        if known is None and self._picks_without_news and score < min(self._nodes):
            self._picks_without_news = 0
        if known is None or node.depth < known.depth or self._tries[score] > 2:
            self._nodes[score], self._tries[score] = node, 0
        if len(self._nodes) > _MOST_RANKS:
            self._worst = max(self._nodes)
            del self._nodes[self._worst], self._tries[self._worst]
        return known is None

    def pick(self, *, evenly: bool = False) -> SearchNode:
        scores = sorted(self._nodes)
        score = scores[int(len(scores) * self._random.random() ** (1 if evenly else 4))]
        self._tries[score] += 1
        self._picks_without_news += 1
        return self._nodes[score]


class _Seen:
    """What the nodes at one station have held."""

    def __init__(self) -> None:
        self.most_states = 0
        self.values: set[tuple[str, Value]] = set()


class Archive:
    """Each kind of novelty has a pool of its own, so that a counter without end cannot crowd out the rest."""

    def __init__(self, player: SearchPlayer) -> None:
        self._player = player
        self._random = random = player.random
        self._events, self._paths, self._states = Pool(random), Pool(random), Pool(random)
        self._richest, self._drifts = Pool(random), Pool(random)
        self._places: dict[tuple[bool, Place], _Seen] = {}
        self._values: dict[str, Pool] = defaultdict(lambda: Pool(random))
        self._extremes: dict[tuple[str, int], RankedPool] = defaultdict(lambda: RankedPool(random))
        self._seen_count = self._notes = 0

    def note(self, node: SearchNode) -> bool:
        """Whether play has come to a step, or to a station with more states, as it had not before."""
        scene, memory = node.scene, node.memory
        if scene is None or not node.offers:
            return False
        place, alone = scene.place, node.old is None
        is_new = False
        if self._paths.offer(node.course + alone, node):
            for event in scene.trace:
                is_new |= self._events.offer((alone, id(event)), node)
        known = self._places.get((alone, place)) or self._places.setdefault((alone, place), _Seen())
        # Who has gathered the most at a station is likeliest to open what is still shut further on.
        if self._states.offer(memory.which_states + id(known), node) and memory.states >= max(1, known.most_states):
            self._richest.offer(id(known), node, anew=True)
            is_new |= memory.states > known.most_states
            known.most_states = memory.states
        # A value is mostly new where it is set. Now and then those are looked at that have only been carried here.
        self._notes += 1
        values, seen = memory.values, known.values
        for key in values if is_new or self._notes % _NOTES_BETWEEN_FULL_LOOKS == 0 else memory.changed:
            if (pair := (key, values.get(key))) not in seen:
                seen.add(pair)
                self._note_value(node, id(known), *pair)
        if node.old and self._player.old_relevance:
            # Where the versions hold other values and no player could tell yet, a difference is near.
            drift = values.items() ^ self._player.old_relevance.memory(node.old).items()
            if drift or place != node.old.place:
                is_new |= self._drifts.offer((place, frozenset(key for key, _ in drift)), node)
        return is_new

    def pick(self) -> SearchNode | None:
        luck, random = self._random.random(), self._random
        if luck < 0.25 and self._drifts:
            return self._drifts.pick()
        if random.random() < 0.35 and self._richest:
            return self._richest.pick()
        luck = random.random()
        if luck < 0.25 and self._extremes:
            return random.choice(list(self._extremes.values())).pick()
        if luck < 0.45 and self._values:
            return random.choice(list(self._values.values())).pick()
        pool = self._paths if luck < 0.55 else self._states if luck < 0.7 else self._events
        return pool.pick() if pool else None

    def _note_value(self, node: SearchNode, place: int, key: str, value: Value) -> None:
        self._seen_count += 1
        if self._seen_count % _MOST_VALUES == 0:
            for known in self._places.values():
                known.values.clear()
        if value is None or (value == 1 and key.startswith(OWN)):
            return
        self._values[key].offer((place, value), node)
        if type(value) is float:
            variant = self._random.getrandbits(2)
            self._extremes[key, 1].offer((value, variant), node)
            self._extremes[key, -1].offer((-value, variant), node)
