"""From the turns of a save to a game's history."""

from copy import copy
from typing import NamedTuple

from questml.core.keys import ALL_VISITS, visits_key
from questml.core.operations import CallOp, MenuOp
from questml.diagnostics import QuestError, ReadError, TurnError, counted
from questml.engine.checkpoints import Checkpoint, show_again
from questml.engine.clock import Clock, Moment
from questml.engine.dice import Roll, SeededDice
from questml.engine.parts import Medium
from questml.engine.position import FEW_CHANGES, Entry, Memory, Position, merged
from questml.engine.saves.matching import GoneError, Matcher
from questml.engine.saves_format import BOUNDS, MEDIUM_KEYS, Save, Turn
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import as_number
from questml.model.quest import Place


class Restored(NamedTuple):
    """`note` says why the game is not where it was saved, if it is not."""

    now: Snapshot
    note: str | None


class _Saved(NamedTuple):
    """A turn or its stop, with the memory and the calls that the differences up to it come to."""

    keys: Turn
    position: Position
    calls: list[Turn]


def restore(save: Save, engine: Engine, clock: Clock) -> Restored:
    """Show each turn once more. Raises QuestError if none of them still plays."""
    restorer = Restorer(save, engine, clock)
    if restorer.now is None:
        raise restorer.lost[0]
    if not restorer.lost:
        return Restored(restorer.now, None)
    error, place = restorer.lost[-1], Place(*save.turns[-1]["to"])
    cause = error.message if isinstance(error, GoneError) else f'the station "{place}" fails ({error.message})'
    if isinstance(error, ReadError):
        cause = f'the station "{place}" cannot be read ({error.diagnostics[0]})'
    is_same = save.title in ("", engine.quest.original.title)
    edit = "The quest has changed" if is_same else f'This game was saved in "{save.title}"'
    moves = min(len(restorer.lost), len(save.turns) - 1)
    where = f"{counted(moves, 'move')} back" if moves else "at the start"
    return Restored(restorer.now, f'{edit}, and {cause}. You are {where}, at "{restorer.now.scene.station}".')


class Restorer:
    """`now` is the latest turn that still plays, and `lost` has the reason for each turn after it.

    A turn that does not play is left out, but its changes still count for the turns after it.
    """

    def __init__(self, save: Save, engine: Engine, clock: Clock) -> None:
        self.now: Arrival | None = None
        self.lost: list[QuestError] = []
        self.matcher = Matcher(engine, save.turns[0].get("was", ()))
        self._engine = engine
        self._clock = clock
        self._visits: dict[Place, int] = {}  # As saved, since two stations may have become one.
        self._saved = beginning = _Saved({}, engine.beginning, [])
        for turn in save.turns:
            self.add(turn)
        if self.now is None and "stop" in (first := save.turns[0]):
            # Even the first menu is gone, and the quest's start is all that is left to go back to.
            self.now = self._try(first, self._after(beginning, first))

    def add(self, turn: Turn) -> None:
        start = self._saved = self._after(self._saved, turn)
        if "stop" in turn:
            self._saved = self._after(start, turn["stop"])
        try:
            self.now = self._arrive(start, self._saved) if "stop" in turn else self._show(turn, start)
            self.lost.clear()
        except (TurnError, ReadError) as error:
            self.lost.append(error)

    def copy(self) -> "Restorer":
        """For going on from here in two ways."""
        twin = copy(self)
        twin.lost, twin._visits = list(self.lost), dict(self._visits)
        return twin

    def _arrive(self, start: _Saved, stop: _Saved) -> Arrival:
        """Show a turn that has a stop, in the first of these ways that works.

        1. Run on from the checkpoint, if that comes to the stop's station and menu with the same calls to return to.
        2. If the stop's station, menu or one of its calls is gone, run on from the checkpoint. That counts only if it
           comes to that menu or the stop has none.
        3. Run from the stop itself, with the names that the turn has set held, if that stays there.
        4. Run on from the checkpoint, wherever it leads.
        5. Run from the stop's menu, with nothing held.
        """
        turn, again = start.keys, self._try(start.keys, start)
        try:
            entry = self._entry(stop)
        except GoneError:
            if "menu" not in stop.keys:
                return again or self._show(turn, start)
            if again and self._is_at(again.scene, stop):
                return again
            raise
        if again and self._is_at(again.scene, stop) and _returns(again.scene) == _returns(entry):
            return again
        if "menu" in stop.keys or self._is_plain(entry.place):
            # What the turn has set must not be set a second time, as by an include that counts the hours.
            held = [name for keys in (turn, stop.keys) for name, _ in keys.get("set", ())]
            there = self._try(turn | {"hold": held}, stop)
            if there and self._is_at(there.scene, stop):
                return there
        return again or self._show(turn, stop if "menu" in stop.keys else start)

    def _is_at(self, scene: Scene, stop: _Saved) -> bool:
        menu = self.matcher.menu(stop.keys).wait if "menu" in stop.keys else None
        return scene.place == self.matcher.place(stop.keys["to"]) and scene.menu == menu

    def _is_plain(self, place: Place) -> bool:
        """Whether a scene there can only have come from running the station from its top, and may do so again."""
        routine = self._engine.routine_at(place)
        has_points = routine.named or any(isinstance(op, CallOp | MenuOp) for op in routine.code)
        return not has_points and not routine.station.resets

    def _try(self, turn: Turn, saved: _Saved) -> Arrival | None:
        try:
            return self._show(turn, saved)
        except (TurnError, ReadError):
            return None

    def _show(self, turn: Turn, saved: _Saved) -> Arrival:
        entry, dice = self._entry(saved), SeededDice(int(turn["dice"]))
        held = tuple(dict.fromkeys(map(self.matcher.variable, turn.get("hold", ()))))
        moment = Moment(*turn["clock"]) if "clock" in turn else None
        checkpoint = Checkpoint(entry, tuple(map(Roll._make, turn.get("rolls", ()))), moment, held)
        scene = show_again(checkpoint, self._engine, dice, self._clock)
        return Arrival(scene, dice.state, self.now, entry, turn.get("choice", ""), turn.get("typed", ""), held)

    def _entry(self, saved: _Saved) -> Entry:
        keys, memory, matcher = saved.keys, saved.position, self.matcher
        place, at = matcher.routine(keys["to"]).place, matcher.point(keys)
        calls = tuple(matcher.frame(each, self._last(each)) for each in saved.calls)
        shown = keys.get("shown", False) or "menu" in keys
        return Entry(place, self._last(keys), memory.recent, memory.older, memory.carried, at, calls, shown)

    def _last(self, keys: Turn) -> Place | None:
        if "from" not in keys:
            return None
        return self.matcher.place(keys["from"]) or (self.now.scene.place if self.now else None)

    def _after(self, saved: _Saved, keys: Turn) -> _Saved:
        before = saved.position
        changed = self._changed(before, keys)
        recent = {key: value for key, value in before.recent.items() if key not in changed} | changed
        older = before.older
        # Merged sooner than a turn would, so that the scenes share these memories instead of each making its own.
        if len(recent) > FEW_CHANGES and (2 * len(recent)) ** 2 > len(older):
            recent, older = {}, merged(older, recent)
        carried = before.carried
        if "media" in keys:
            carried = tuple(Medium(*(medium[key] for key in MEDIUM_KEYS)) for medium in keys["media"])
        return _Saved(keys, Position(before.place, None, recent, older, (), carried), keys.get("calls", saved.calls))

    def _changed(self, before: Position, keys: Turn) -> Memory:
        matcher, changed = self.matcher, Memory()
        for section, prefix in {"set": "", **BOUNDS}.items():
            for name, value in keys.get(section, ()):
                key = prefix + matcher.variable(name)
                changed[key] = matcher.value(key, value)
        for chapter, station, name, number in keys.get("own", ()):
            changed[matcher.own_key(Place(chapter, station), name)] = float(number) or None
        for chapter, station, count in keys.get("visits", ()):
            place = Place(chapter, station)
            more, self._visits[place] = count - self._visits.get(place, 0), count
            for key in (visits_key(matcher.place(place) or place), ALL_VISITS):
                changed[key] = as_number(changed.get(key, before.get(key))) + more or None
        return changed


def _returns(at: Scene | Entry) -> list[tuple[object, int]]:
    return [(frame.routine, frame.at) for frame in at.calls]
