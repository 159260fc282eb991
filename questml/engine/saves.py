"""From a game's history to the turns of a save, and back, in a quest that may have been edited in between."""

from typing import NamedTuple

from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM, VISITS, visits_key
from questml.diagnostics import QuestError, ReadError, TurnError, counted
from questml.engine.checkpoints import Checkpoint, changes, checkpoint_of, show_again
from questml.engine.clock import Clock, Moment
from questml.engine.dice import Roll, SeededDice
from questml.engine.parts import Medium
from questml.engine.position import BEGINNING, FEW_CHANGES, Entry, Memory, Position, merged
from questml.engine.saves_format import MEDIUM_KEYS, Save, Turn
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import Value, as_number, name_key
from questml.model.quest import Place, Quest

_BOUNDS = {"min": MINIMUM, "max": MAXIMUM}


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
        before = checkpoint_of(known, self.engine).position if known else BEGINNING
        for snapshot in reversed(new):
            checkpoint = checkpoint_of(snapshot, self.engine)
            self.turns.append(_turn(snapshot, checkpoint, before))
            self._counts[snapshot] = len(self.turns)
            before = checkpoint.position
        return kept


def _turn(snapshot: Snapshot, checkpoint: Checkpoint, before: Position) -> Turn:
    position = checkpoint.position
    turn: Turn = {"to": position.place, "from": position.last, "choice": snapshot.label, "typed": snapshot.typed}
    for key, value in changes(before, position).items():
        if key != ALL_VISITS:
            section, row = _row(key, int(value) if isinstance(value, float) and value.is_integer() else value)
            turn.setdefault(section, []).append(row)
    turn |= {"rolls": checkpoint.rolls, "clock": checkpoint.moment, "hold": checkpoint.held}
    turn = {key: value for key, value in turn.items() if value}
    if position.carried != before.carried:
        turn["media"] = [medium._asdict() for medium in position.carried]
    return turn | {"dice": str(SeededDice(snapshot.dice).state)}


def _row(key: str, value: Value) -> tuple[str, tuple[object, ...]]:
    if key.startswith(VISITS):
        return "visits", (*key.removeprefix(VISITS).split(":", 1), value or 0)
    for section, prefix in _BOUNDS.items():
        if key.startswith(prefix):
            return section, (key.removeprefix(prefix), value)
    return "set", (key, value)


class Restored(NamedTuple):
    """`note` says why the game is not where it was saved, if it is not."""

    now: Snapshot
    note: str | None


def restore(save: Save, engine: Engine, clock: Clock) -> Restored:
    """Show each turn once more. Raises QuestError if none of them still plays."""
    now: Snapshot | None = None
    position = BEGINNING
    lost: list[QuestError] = []
    for turn in save.turns:
        position = _next_entry(position, turn, engine.quest, now)
        rolls, held = tuple(map(Roll._make, turn.get("rolls", ()))), tuple(map(name_key, turn.get("hold", ())))
        checkpoint = Checkpoint(position, rolls, Moment(*turn["clock"]) if "clock" in turn else None, held)
        dice = SeededDice(int(turn["dice"]))
        try:
            scene = show_again(checkpoint, engine, dice, clock)
        except (TurnError, ReadError) as error:
            lost.append(error)
        else:
            now = Arrival(scene, dice.state, now, position, turn.get("choice", ""), turn.get("typed", ""), held)
            lost.clear()
    if now is None:
        raise lost[0]
    return Restored(now, _why_back(save, engine.quest, now, lost) if lost else None)


def _why_back(save: Save, quest: Quest, now: Snapshot, lost: list[QuestError]) -> str:
    place = Place(*save.turns[-1]["to"])
    cause = f"fails ({lost[-1].message})" if _find(quest, place) else "is gone"
    if isinstance(lost[-1], ReadError):
        cause = f"cannot be read ({lost[-1].diagnostics[0]})"
    edit = "The quest has changed" if save.title in ("", quest.title) else f'This game was saved in "{save.title}"'
    moves = counted(len(lost), "move")
    return f'{edit}, and the station "{place}" {cause}. You are {moves} back, at "{now.scene.station}".'


def _next_entry(before: Position, turn: Turn, quest: Quest, latest: Snapshot | None) -> Entry:
    changed: Memory = {name_key(name): _value(value) for name, value in turn.get("set", ())}
    for section, prefix in _BOUNDS.items():
        changed |= {prefix + name_key(name): _value(bound) for name, bound in turn.get(section, ())}
    for chapter, station, count in turn.get("visits", ()):
        key = visits_key(_find(quest, Place(chapter, station)) or Place(chapter, station))
        total = as_number(changed.get(ALL_VISITS, before.get(ALL_VISITS))) + count - as_number(before.get(key))
        changed |= {key: float(count) or None, ALL_VISITS: total}
    recent, older = {key: value for key, value in before.recent.items() if key not in changed} | changed, before.older
    # Merged sooner than a turn would, so that the scenes share these memories instead of each making its own.
    if len(recent) > FEW_CHANGES and (2 * len(recent)) ** 2 > len(older):
        recent, older = {}, merged(older, recent)
    last = None
    if "from" in turn:
        last = _find(quest, Place(*turn["from"])) or (latest.scene.position.place if latest else None)
    carried = before.carried
    if "media" in turn:
        carried = tuple(Medium(*(medium[key] for key in MEDIUM_KEYS)) for medium in turn["media"])
    return Entry(Place(*turn["to"]), last, recent, older, carried)


def _value(saved: Value) -> Value:
    return float(saved) if type(saved) is int else saved


def _find(quest: Quest, place: Place) -> Place | None:
    """The place as the quest spells it now."""
    try:
        chapter = quest.chapter(place.chapter)
    except ReadError:
        return None
    station = chapter.find(place.station) if chapter else None
    return Place(chapter.name, station.id) if chapter and station else None
