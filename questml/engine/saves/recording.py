"""From a game's history to the turns of a save."""

from questml.core.keys import ALL_VISITS, OWN, VISITS, own_parts
from questml.core.point_names import PointNames
from questml.core.routine import Calls, Frame
from questml.engine.checkpoints import changes, checkpoint_of
from questml.engine.dice import SeededDice
from questml.engine.position import Entry, Position
from questml.engine.saves_format import BOUNDS, Turn
from questml.engine.snapshot import Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import Value, name_key
from questml.model.quest import Place


class Recorder:
    """The turns of a game's save. Catching up with the game costs as much as has changed since the last time."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.turns: list[Turn] = []
        self._counts: dict[Snapshot, int] = {}  # How many turns end with each, in their order.

    def catch_up(self, now: Snapshot) -> int:
        """Make `turns` lead to this snapshot. Returns how many of them stayed as they were."""
        new = []
        known: Snapshot | None = now
        while known and known not in self._counts:
            new.append(known)
            known = known.before
        kept = self._counts[known] if known else 0
        del self.turns[kept:]
        while len(self._counts) > kept:
            self._counts.popitem()
        before = self.engine.beginning
        if known:
            before = _stop(known) if "stop" in self.turns[-1] else checkpoint_of(known, self.engine).position
        for snapshot in reversed(new):
            before = self._record(snapshot, before)
            self._counts[snapshot] = len(self.turns)
        return kept

    def _record(self, snapshot: Snapshot, before: Entry) -> Entry:
        """Gives the position from which the next difference goes on."""
        checkpoint, scene = checkpoint_of(snapshot, self.engine), snapshot.scene
        entry = last = checkpoint.position
        turn: Turn = {"to": entry.place, "from": entry.last, **self._point(entry), "shown": entry.was_shown}
        turn |= {"choice": snapshot.label, "typed": snapshot.typed}
        turn = _without_empty(turn) | self._difference(before, entry)
        turn |= _without_empty({"rolls": checkpoint.rolls, "clock": checkpoint.moment, "hold": checkpoint.held})
        if scene.menu is not None or entry.at or entry.calls or scene.calls:
            last = _stop(snapshot)
            menu = None if scene.menu is None else self._names(scene.place).menus[scene.menu].names
            stop = _without_empty({"to": scene.place, "from": scene.last, "menu": menu})
            turn["stop"] = stop | self._difference(entry, last)
        if not self.turns and (declarations := self.engine.quest.main.declarations):
            turn["was"] = [name_key(name) for each in declarations for name in each.was]
        self.turns.append(turn | {"dice": str(SeededDice(snapshot.dice).state)})
        return last

    def _names(self, place: Place) -> PointNames:
        return PointNames.of(self.engine.quest, self.engine.routine_at(place))

    def _point(self, entry: Entry) -> Turn:
        if not entry.at:
            return {}
        if name := self.engine.routine_at(entry.place).named.get(entry.at):
            return {"at": name}
        return {"menu": next(menu.names for menu in self._names(entry.place).menus.values() if menu.start == entry.at)}

    def _difference(self, before: Entry, after: Entry) -> Turn:
        difference: Turn = {}
        for key, value in changes(before, after).items():
            if key != ALL_VISITS:
                section, row = self._row(key, value)
                difference.setdefault(section, []).append(row)
        if after.carried != before.carried:
            difference["media"] = [medium._asdict() for medium in after.carried]
        if _differ(before.calls, after.calls):
            difference["calls"] = [self._call(frame) for frame in after.calls]
        return difference

    def _row(self, key: str, value: Value) -> tuple[str, tuple[object, ...]]:
        if key.startswith(VISITS):
            return "visits", (*key.removeprefix(VISITS).split(":", 1), _plain(value) or 0)
        if key.startswith(OWN):
            place, name = own_parts(key)
            return "own", (*place, name, _plain(value) or 0)
        for section, prefix in BOUNDS.items():
            if key.startswith(prefix):
                return section, (key.removeprefix(prefix), _plain(value))
        return "set", (key, False if value is None and has_default(self.engine.beginning, key) else _plain(value))

    def _call(self, frame: Frame) -> Turn:
        names, at = PointNames.of(self.engine.quest, frame.routine), frame.at - 1
        point = {"menu": names.menus[at].names} if frame.shared else {"at": names.calls[at]}
        saved = [self._row(key, value)[1] for key, value in frame.saved]
        call = {"to": frame.routine.place, "from": frame.last, **point, "shown": frame.shown, "within": frame.within}
        return _without_empty(call | {"set": saved})


def has_default(beginning: Position, key: str) -> bool:
    """Whether it is declared as a number, a string or a bound. A state that is unset is only false."""
    return isinstance(beginning.get(key), float | str)


def _stop(snapshot: Snapshot) -> Entry:
    scene = snapshot.scene
    return Entry(scene.place, scene.last, scene.recent, scene.older, scene.carried, calls=scene.calls)


def _differ(one: Calls, other: Calls) -> bool:
    """To Python, a saved `true` equals a saved 1."""
    return one is not other and (one != other or repr(one) != repr(other))


def _plain(value: Value) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _without_empty(turn: Turn) -> Turn:
    return {key: value for key, value in turn.items() if value}
