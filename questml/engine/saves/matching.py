"""What the places, names and points of a save mean in the quest as it is now."""

from collections.abc import Iterable
from typing import Literal

from questml.core.keys import own_key
from questml.core.point_names import NamedMenu, PointNames
from questml.core.routine import Frame, Routine
from questml.core.stable_names import renames_in
from questml.diagnostics import ReadError, TurnError
from questml.engine.saves.recording import has_default
from questml.engine.saves_format import Turn
from questml.engine.turn import Engine
from questml.expressions.values import Value, name_key
from questml.model.quest import Place

Missing = Literal["station", "menu", "call", "option", "mark"]


class GoneError(TurnError):
    """The quest lacks something that the save holds. `place` and `names` are as they were saved."""

    def __init__(self, kind: Missing, place: Place, names: Iterable[str] = ()) -> None:
        subject = "the station" if kind == "station" else f"the saved {kind} in"
        super().__init__(f'{subject} "{place}" is gone', None)
        self.kind = kind
        self.place = place
        self.names = tuple(names)


class Matcher:
    """`was` has the names that were former ones already when the game was saved. Those are left as they are."""

    def __init__(self, engine: Engine, was: Iterable[str] = ()) -> None:
        self._engine = engine
        renames, settled = renames_in(engine.quest.main.declarations), set(map(name_key, was))
        self._variables = {name_key(old): key for key, olds in renames.items() for old in olds}
        self._variables = {old: key for old, key in self._variables.items() if old not in settled}
        self._places: dict[Place, Place | None] = {}

    def variable(self, name: str) -> str:
        key = name_key(name)
        return self._variables.get(key, key)

    def value(self, key: str, saved: Value) -> Value:
        if saved is None and has_default(self._engine.beginning, key):
            return self._engine.beginning.get(key)
        return None if saved is False else float(saved) if type(saved) is int else saved

    def place(self, saved: Iterable[str]) -> Place | None:
        """As the quest spells it now."""
        if (place := Place(*saved)) not in self._places:
            try:
                chapter = self._engine.quest.chapter(place.chapter)
            except ReadError:
                chapter = None
            station = chapter and chapter.find(place.station)
            if chapter and not station:
                key = name_key(place.station)
                station = next((each for each in chapter.stations if key in map(name_key, each.was)), None)
            self._places[place] = Place(chapter.name, station.id) if chapter and station else None
        return self._places[place]

    def routine(self, saved: Iterable[str]) -> Routine:
        """Raises GoneError, or ReadError for a chapter that cannot be read."""
        place = Place(*saved)
        routine = self._engine.program.at(self.place(place) or place)
        if routine is None:
            raise GoneError("station", place)
        return routine

    def own_key(self, saved: Place, name: str) -> str:
        """What nothing answers to is kept, so that a later `@ was` can still claim it."""
        if self.place(saved) is None:
            return own_key(saved, name)
        routine = self.routine(saved)
        text, part, number = name.partition(" part ") if name.startswith("text ") else (name, "", "")
        return own_key(routine.place, routine.renamed.get(text, text) + part + number)

    def menu(self, saved: Turn) -> NamedMenu:
        menu = PointNames.of(self._engine.quest, self.routine(saved["to"])).menu(saved["menu"])
        if menu is None:
            raise GoneError("menu", Place(*saved["to"]), saved["menu"])
        return menu

    def point(self, saved: Turn) -> int:
        """The index at which a turn or a stop starts."""
        if "menu" in saved:
            return self.menu(saved).start
        if "at" not in saved:
            return 0
        names = PointNames.of(self._engine.quest, self.routine(saved["to"]))
        at = names.point(saved["at"])
        if at is None or saved["at"].startswith("call "):
            raise GoneError("mark" if saved["at"].startswith("mark ") else "option", Place(*saved["to"]), [saved["at"]])
        return at

    def frame(self, saved: Turn, last: Place | None) -> Frame:
        routine, name = self.routine(saved["to"]), saved.get("at", "")
        at = self.menu(saved).wait if "menu" in saved else PointNames.of(self._engine.quest, routine).point(name)
        if at is None or not ("menu" in saved or name.startswith("call ")):
            raise GoneError("call", Place(*saved["to"]), [name])
        keyed = [(self.variable(name), value) for name, value in saved.get("set", ())]
        values = tuple((key, self.value(key, value)) for key, value in keyed)
        shown, within = saved.get("shown", False), saved.get("within", False)
        return Frame(routine, at + 1, last, shown, within, values, "menu" in saved)
