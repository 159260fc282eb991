"""Things to steer toward.

An objective is a check that has not come out both ways, a choice not taken, a part not shown, a divisor that might be
zero, a rule, a setter that might break one, a menu that might be empty, or an edit.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property, partial, reduce

from questml.analysis import Survey, SurveyedStation, survey
from questml.core import operations as ops
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Expression, Literal, Unary
from questml.expressions.operators import COMPARISONS, DIVISIONS
from questml.model.steps import Node
from questml.testing.search.nodes import TurnFinding
from questml.testing.search.player import SearchPlayer
from questml.testing.search.relevance import plain_keys
from questml.walks.heuristics.path_conditions import (
    Condition,
    PathCondition,
    key_set_by,
    operations_of,
    own_expressions,
    path_conditions,
    with_value,
)
from questml.walks.rules import Rule

_MOST_OFFERS_HIDDEN = 30


class Objective:
    """All these conditions, at this station or anywhere. `is_open` tells whether it is still worth a try.

    `anchor` is the step at which they count, and `set_on_the_way` has the keys whose values before that turn they mean.
    """

    def __init__(
        self, station: SurveyedStation | None, conditions: list[Condition], is_open: Callable[[], bool] = lambda: True
    ):
        self.station = station
        self.conditions = conditions
        self.is_open = is_open
        self.sees_marks = False
        self.anchor: Node | None = station.authored if station else None
        self.set_on_the_way: Iterable[str] = ()

    @staticmethod
    def of(path: PathCondition, anchor: Node | None, is_open: Callable[[], bool] = lambda: True) -> "Objective":
        objective = Objective(path.where, path.conditions, is_open)
        objective.sees_marks, objective.anchor, objective.set_on_the_way = True, anchor, path.values
        return objective

    @cached_property
    def keys(self) -> frozenset[str] | None:
        """The variables on which its conditions depend, unless they depend on more."""
        keys = plain_keys(expression for expression, _ in self.conditions)
        return None if keys is None else frozenset(keys)


def objectives_of_rules(player: SearchPlayer) -> Iterator[Objective]:
    found = survey(player.quest)
    for rule in (*player.rules.checks, *player.rules.goals):
        conditions = [(rule.expression, rule.kind in ("never", "reach"))] if rule.expression else []
        station = found.at(min(rule.places)) if rule.station else None
        if rule.station and station is None:
            continue  # No link names its chapter, so there is nothing to steer by.
        if not (conditions or station):
            continue  # The checks on the way to a mark or an ending are objectives anyway.
        if rule.kind == "reach":
            finding = TurnFinding("goal", player.rules.goals.index(rule))
            yield Objective(station, conditions, partial(_lacks, player.best, finding))
        else:
            yield Objective(station, conditions)


class StationObjectives:
    """Those of one station.

    `checks` are the outcomes, choices and zero divisors that have not been seen. `risks` are that a setter breaks a
    rule or meets a goal, and that no choice is left. `guards` has what each choice asks for, by its `id()`.
    """

    def __init__(self, player: SearchPlayer, station: SurveyedStation) -> None:
        self._player = player
        self.checks: list[Objective] = []
        self.risks: list[Objective] = []
        self.guards: dict[int, Objective] = {}
        self._rules = [(rule, set(rule.variables)) for rule in player.rules if rule.kind != "at"]
        offers: list[Objective] = []
        for op, path, anchor in _anchored(survey(player.quest), station):
            self.checks += self._checks(op, path, anchor)
            if isinstance(op, ops.OfferOp) and op.kind != "greyed":
                offers.append(guard := Objective.of(path, anchor))
                self.guards[id(op.origin)] = guard
            elif isinstance(op, ops.WaitOp):
                self.risks += self._no_choice(offers, path)
                offers = []
            elif op.traced and isinstance(op, ops.SetOp):
                self.risks += self._breaches(op, path)

    def _checks(self, op: ops.Operation, path: PathCondition, anchor: Node) -> Iterator[Objective]:
        if isinstance(op, ops.BranchOp) and op.traced and (op.check or path.conditions):
            for wanted in (True, False) if op.check else (True,):
                is_open = partial(_lacks, self._player.events, (id(op.origin), wanted))
                yield Objective.of(path.and_that(op.check, wanted), anchor, is_open)
        elif isinstance(op, ops.OfferOp) and op.kind == "plain" and not op.traced:
            yield Objective.of(path, anchor, partial(_lacks, self._player.first, id(op.origin)))
        for each in _below(op):
            if isinstance(each, Binary) and each.operator in DIVISIONS and not isinstance(each.right, Literal):
                yield Objective.of(path.and_that(Binary("=", each.right, Literal(0.0))), anchor)

    def _breaches(self, op: ops.SetOp, path: PathCondition) -> Iterator[Objective]:
        key = key_set_by(op)
        for rule, keys in self._rules:
            if key in keys and key and rule.expression:
                wanted, after = rule.kind != "always", path._replace(values=with_value(path.values, key, op.value))
                path_to = after.and_that(rule.expression, wanted)
                conditions = [*path_to.conditions, (rule.expression, not wanted)]
                is_open = partial(_may_yet_break, self._player, rule, op.origin)
                yield Objective.of(path_to._replace(conditions=conditions), op.origin, is_open)

    def _no_choice(self, offers: list[Objective], path: PathCondition) -> Iterator[Objective]:
        shared = set(map(id, path.conditions))
        own = [[each for each in offer.conditions if id(each) not in shared] for offer in offers]
        if 0 < len(own) <= _MOST_OFFERS_HIDDEN and all(own):
            hidden = [(_all_of(each), False) for each in own]
            yield Objective.of(path._replace(conditions=[*path.conditions, *hidden]), offers[0].anchor)


def _anchored(found: Survey, station: SurveyedStation) -> Iterator[tuple[ops.Operation, PathCondition, Node]]:
    """With the last step up to each operation that leaves a trace."""
    anchor: Node = station.authored
    for op, path in path_conditions(found, station):
        anchor = op.origin if op.traced else anchor
        yield op, path, anchor


def _all_of(conditions: list[Condition]) -> Expression:
    return reduce(partial(Binary, "and"), [each if wanted else Unary("not", each) for each, wanted in conditions])


def _may_yet_break(player: SearchPlayer, rule: Rule, setter: Node) -> bool:
    if rule.kind == "reach":
        return TurnFinding("goal", player.rules.goals.index(rule)) not in player.best
    return (rule, str(setter.location)) not in player.blamed


def objectives_of_edits(new: Survey, old: Survey) -> Iterator[Objective]:
    """Each step that only one version has, and the edge of each comparison in it."""
    for station in new.stations:
        before = old.at(station.place)
        if before is None or before.authored == station.authored:
            continue
        for found, one, other in ((new, station, before), (old, before, station)):
            others = {_effect(op) for op in operations_of(new if found is old else old, other)}
            for op, path, step in _anchored(found, one):
                if _effect(op) not in others and (where := new.at(path.where.place)):
                    path, anchor = path._replace(where=where), step if found is new else where.authored
                    yield Objective.of(path.and_that(op.check if isinstance(op, ops.BranchOp) else None), anchor)
                    for each in _below(op):
                        if isinstance(each, Binary) and each.operator in COMPARISONS:
                            yield Objective.of(path.and_that(Binary("=", each.left, each.right)), anchor)


def _effect(op: ops.Operation) -> object:
    """An operation without its indexes, which any edit above it moves."""
    return type(op), tuple(own_expressions(op))


def _lacks(found: Container[object], wanted: object) -> bool:
    return wanted not in found


def _below(op: ops.Operation) -> Iterator[Expression]:
    return (each for expression in own_expressions(op) for each in nodes.walk(expression))
