"""Where play can go inside one routine of the core. Its branches only lead forward, so each question is one pass."""

from collections.abc import Callable, Iterator
from functools import cached_property

from questml.analysis.stations import SurveyedStation, Use, written_text
from questml.analysis.values.conditions import Conditions, all_of, negated
from questml.analysis.values.possible_strings import Shapes
from questml.core import operations as ops
from questml.core.routine import Routine
from questml.expressions.nodes import Binary, Expression, Literal, Variable, reads_states, walk
from questml.expressions.values import name_key

# The checks that must all hold for play to get somewhere; None if it cannot.
PathCondition = tuple[Expression, ...] | None

_MOST_CHECKS = 60
_PERHAPS: PathCondition = (Literal(True),)
# What the scene so far may hold, as bits: no offer, only offers from before the open menu, or one of that menu's own.
_BARE, _EARLIER, _LATEST = 1, 2, 4


class Course:
    """It takes every call to return, and every mark to be led to."""

    def __init__(self, station: SurveyedStation, routine: Routine, conditions: Conditions) -> None:
        self.station = station
        self.routine = routine
        self.code = routine.code
        self._conditions = conditions

    def runs(self, at: int) -> bool:
        return bool(self._offers[at])

    def may_have_offers(self, at: int) -> bool:
        """Whether the station itself may have offered something when play comes here."""
        return self._offers[at] > _BARE

    def running(self) -> Iterator[tuple[int, ops.Operation]]:
        return ((at, op) for at, op in enumerate(self.code) if self._offers[at])

    @cached_property
    def end(self) -> int:
        """The wait at the station's end."""
        return next(at for at, op in enumerate(self.code) if isinstance(op, ops.WaitOp) and not op.ends_menu)

    @cached_property
    def entries(self) -> list[int]:
        """Where a turn may come in: the start, each mark, the steps of each option, and the step after a call."""
        options = (op.then for _, op in self.running() if isinstance(op, ops.OfferOp) and op.target is None)
        returns = (at + 1 for at, op in self.running() if isinstance(op, ops.CallOp))
        return sorted({0, *self.routine.marks.values(), *returns, *filter(None, options)})

    def onward(self, at: int) -> tuple[int, ...]:
        """What may run next in this routine, in this turn or, by an option, in the next."""
        op = self.code[at]
        if isinstance(op, ops.BranchOp):
            return (op.otherwise,) if op.check is None else (at + 1, op.otherwise)
        if isinstance(op, ops.OfferOp) and op.target is None and op.then is not None:
            return at + 1, op.then
        if isinstance(op, ops.WaitOp):
            return (at + 1,) if op.ends_menu and self.runs(at + 1) else ()
        return () if isinstance(op, ops.GoOp | ops.ReturnOp | ops.EndOp) else (at + 1,)

    def default_way(self, at: int) -> Iterator[int]:
        """What runs from here if every check fails, up to the first operation that waits or leads elsewhere."""
        yield at
        while not isinstance(op := self.code[at], ops.ControlOp):
            yield (at := op.otherwise if isinstance(op, ops.BranchOp) else at + 1)

    def sure_control(self, start: int) -> ops.Operation | None:
        """The next operation that waits or leads elsewhere, if no check has a say in which that is."""
        at = next(at for at in range(start, len(self.code)) if isinstance(self.code[at], ops.ControlOp))
        return self.code[at] if at in self.default_way(start) else None

    def conditions_to(self, arrives: Callable[[ops.Operation], bool | None]) -> list[PathCondition]:
        """For each operation, when play arrives from there. `arrives` says yes or no, or None where play goes on."""
        found: list[PathCondition] = [None] * (self.end + 1)
        checks = 0
        for at in reversed(range(self.end + 1)):
            op = self.code[at]
            if not isinstance(op, ops.BranchOp):
                found[at] = found[at + 1] if (has := arrives(op)) is None else () if has else None
            elif op.check is None or found[at + 1] is found[op.otherwise]:
                found[at] = found[op.otherwise]
            else:
                checks += 1
                is_short = checks <= _MOST_CHECKS
                found[at] = _either(op.check, found[at + 1], found[op.otherwise]) if is_short else _PERHAPS
        return found

    def may_hold(self, condition: PathCondition, start: int) -> bool:
        """False also if the checks from here on cover every case between them, as `[key]` and `not [key]` do."""
        if not condition:
            return condition is not None
        known = self._known_at_checks(start)
        return known is None or True in self._conditions.results(all_of(dict.fromkeys(condition)), self.station, known)

    @cached_property
    def _offers(self) -> list[int]:
        held = [0] * len(self.code)
        for at in (0, *self.routine.marks.values()):
            held[at] = _BARE
        for at, op in enumerate(self.code):
            if not (now := held[at]):
                continue
            if isinstance(op, ops.OfferOp):
                if op.then is not None:
                    held[op.then] |= _BARE
                held[at + 1] |= now if op.kind == "greyed" else _LATEST
            elif isinstance(op, ops.IncludeOp):
                held[at + 1] |= now | _LATEST
            elif isinstance(op, ops.MenuOp):
                held[at + 1] |= now & _BARE | (_EARLIER if now > _BARE else 0)
            elif not isinstance(op, ops.WaitOp):
                for onward in self.onward(at):
                    held[onward] |= now
            elif op.ends_menu:
                held[at + 1] |= now & ~_LATEST | (_BARE if self._shares(at) else 0)
        return held

    def _shares(self, wait: int) -> bool:
        """An option of a shared menu comes back to the end of this one."""
        start = next(at for at in reversed(range(wait)) if isinstance(self.code[at], ops.MenuOp))
        return any(isinstance(op, ops.IncludeOp) for op in self.code[start:wait])

    def _known_at_checks(self, start: int) -> dict[str, Shapes] | None:
        """What is stored before the checks read it. None if something changes between two that read it."""
        known: dict[str, Shapes] = {}
        read: set[str | None] = set()
        changed: set[str | None] = set()
        strings, skipped_to = self._conditions.strings, 0
        for at in range(start, self.end):
            op = self.code[at]
            if isinstance(op, ops.BranchOp):
                skipped_to = max(skipped_to, op.otherwise)
                keys = _keys_read(op.check) if op.check else set()
                if op.check and (keys & changed or None in changed or (changed and None in keys)):
                    return None
                read |= keys
            elif isinstance(op, ops.CallOp | ops.IncludeOp):
                changed.add(None)
            elif isinstance(op, ops.SetOp):
                name = written_text(op.name)
                key = None if name is None else name_key(name)
                if key is None or key in read or None in read:
                    changed.add(key)
                elif op.traced and at >= skipped_to and not strings.has_bounds(key):
                    known[key] = strings.stored(Use(self.station, op.origin, op.name))
                else:
                    known.pop(key, None)
        return known


def _either(check: Expression, passed: PathCondition, failed: PathCondition) -> PathCondition:
    """What both ways need is said once, or a row of checks would double the condition with each."""
    if passed is None or failed is None:
        return (negated(check), *(failed or ())) if passed is None else (check, *passed)
    shared = 0
    while shared < min(len(passed), len(failed)) and passed[-1 - shared] is failed[-1 - shared]:
        shared += 1
    first, second = passed[: len(passed) - shared], failed[: len(failed) - shared]
    return (Binary("or", all_of([check, *first]), all_of([negated(check), *second])), *passed[len(first) :])


def _keys_read(check: Expression) -> set[str | None]:
    """None stands for any name."""
    keys = {each.key for each in walk(check) if isinstance(each, Variable)}
    return keys | {None for each in walk(check) if reads_states(each)}
