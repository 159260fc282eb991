"""Which row each node belongs in."""

from collections import deque
from itertools import accumulate

from questml.web.mapping.layout.geometry import LayoutGraph


def successors_in(graph: LayoutGraph) -> list[list[int]]:
    successors: list[list[int]] = [[] for _ in graph.sizes]
    for source, target in graph.edges:
        successors[source].append(target)
    return successors


def _roots(graph: LayoutGraph) -> list[int]:
    """Where to search from: the start, then nodes that nothing leads to, then any."""
    targets = {target for source, target in graph.edges if source != target}
    return [graph.start, *sorted(range(len(graph.sizes)), key=targets.__contains__)]


def by_distance(graph: LayoutGraph) -> list[int]:
    """The fewest edges from the start. What cannot be reached from there begins in row 1."""
    successors, ranks = successors_in(graph), [-1] * len(graph.sizes)
    for root in _roots(graph):
        if ranks[root] < 0:
            ranks[root] = int(root != graph.start)
            waiting = deque([root])
            while waiting:
                for target in successors[node := waiting.popleft()]:
                    if ranks[target] < 0:
                        ranks[target] = ranks[node] + 1
                        waiting.append(target)
    return ranks


def by_flow(graph: LayoutGraph) -> list[int]:
    """Each node below all that lead to it, except by an edge that closes a loop."""
    order = _story_order(graph)
    place = {node: index for index, node in enumerate(order)}
    later: list[list[int]] = [[] for _ in order]
    for edge in graph.edges:
        if edge[0] != edge[1]:
            first, second = sorted(edge, key=place.__getitem__)
            later[first].append(second)
    ranks = [int(node != graph.start) for node in range(len(order))]
    for node in order:
        for target in later[node]:
            ranks[target] = max(ranks[target], ranks[node] + 1)
    # Nodes with more edges below than above sink to shorten them, as do those that nothing leads to.
    above = [0] * len(order)
    for targets in later:
        for target in targets:
            above[target] += 1
    for node in reversed(order):
        if node != graph.start and len(later[node]) > above[node]:
            ranks[node] = min(ranks[target] for target in later[node]) - 1
    return ranks


def _story_order(graph: LayoutGraph) -> list[int]:
    """The start, then the reverse of the order in which a depth-first search is done with the nodes."""
    successors = successors_in(graph)
    seen: set[int] = set()
    done = []
    for root in _roots(graph):
        stack = [] if root in seen else [(root, iter(successors[root]))]
        seen.add(root)
        while stack:
            target = next((each for each in stack[-1][1] if each not in seen), None)
            if target is None:
                done.append(stack.pop()[0])
            else:
                seen.add(target)
                stack.append((target, iter(successors[target])))
    return [graph.start, *(node for node in reversed(done) if node != graph.start)]


def rows_crossed(graph: LayoutGraph, ranks: list[int]) -> int:
    """How often an edge passes a row. Routing takes time by this, more than by the number of nodes."""
    return sum(max(abs(ranks[source] - ranks[target]) - 1, 0) for source, target in graph.edges)


def widest_bundle(graph: LayoutGraph, ranks: list[int]) -> int:
    """The most edges that run side by side between two rows. Untangling them takes time by its square."""
    changes = [0] * (max(ranks) + 1)
    for source, target in graph.edges:
        changes[min(ranks[source], ranks[target])] += 1
        changes[max(ranks[source], ranks[target])] -= 1
    return max(accumulate(changes))
