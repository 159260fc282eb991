"""A quest that begins in its middle, as `play --start STATION --set NAME=VALUE` begins it."""

from collections.abc import Sequence
from dataclasses import replace

from questml.debugging.inspecting import assignment
from questml.debugging.playthrough import Playthrough
from questml.diagnostics import Location, MoveError
from questml.engine.dice import SeededDice
from questml.engine.position import Memory
from questml.expressions.nodes import Literal
from questml.expressions.values import Value
from questml.model.quest import Midway, Quest
from questml.model.steps import Setter, Station


def begun_midway(quest: Quest, station: str, assignments: Sequence[str]) -> Quest:
    """The start is played once, with the dice that `play --rolls=` gives it. Raises MoveError and TurnError."""
    game, values = Playthrough(quest, traced=False, keeps_time=False), Memory()
    for each in assignments:
        values |= assignment(each, quest, game.engine.beginning)
    game.begin(SeededDice(0), values, None)
    entry = game.entry_at(game.find(station))
    if entry.calls:
        raise MoveError(f'the first scene is inside a call, so play cannot begin at "{station}"; name a station')
    # Nothing leads to this station. It tells every analysis what the variables may hold.
    location = Location(quest.main.source).implied()
    setters = tuple(_setter(location, key, value) for key, value in values.items() if value is not None)
    twin = quest.with_main(
        replace(quest.main, stations=(*quest.main.stations, Station(location, "--set", False, (), setters)))
    )
    flags = ("--start", station, *(word for each in assignments for word in ("--set", each)))
    twin.midway = Midway(entry.place, entry.at, entry.last, entry.was_shown, entry.memory(), flags)
    return twin


def _setter(location: Location, key: str, value: Value) -> Setter:
    if isinstance(value, float):
        return Setter(location, "number", Literal(key), Literal(value))
    return Setter(location, "string" if isinstance(value, str) else "state", Literal(key), Literal(value or ""))
