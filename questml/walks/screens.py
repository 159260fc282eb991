"""Looking at a quest's screens, as a player may at any scene."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

from questml.core.routine import Routine
from questml.diagnostics import TurnError
from questml.engine.dice import Dice, every_outcome
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.screens import linked_chapters, screens_in
from questml.walks.dice import FittingDice
from questml.walks.witness import Outcome

_MOST_OUTCOMES = 24


class ShownScreen(NamedTuple):
    name: str
    rolls: tuple[int, ...]
    outcome: Outcome


def screens_at(scene: Scene) -> dict[str, Routine]:
    """Those that a player can open there, by the `name_key` of their names."""
    quest, key = scene.quest, (screens_at, scene.place.chapter)
    if key not in quest.derived:
        program = Engine.of(quest, traced=True).program
        found = screens_in(linked_chapters(quest, quest.chapter_or_main(scene.place.chapter)))
        quest.derived[key] = {name: program.routine(each.chapter, each.station) for name, each in found.items()}
    return cast(dict[str, Routine], quest.derived[key])


def show_screen(scene: Scene, screen: Routine, rolls: Sequence[int] = ()) -> ShownScreen:
    """Traced. Dice beyond these rolls show their lowest face."""
    return _shown(Engine.of(scene.quest, traced=True), scene, screen, FittingDice(rolls))


def sample_screens(scene: Scene, engine: Engine | None = None) -> Iterator[ShownScreen]:
    """Each screen with the first ways in which its dice can fall and, if there are more, with their highest faces."""
    traced = engine or Engine.of(scene.quest, traced=True)
    for screen in screens_at(scene).values():

        def show(dice: Dice, screen: Routine = screen) -> ShownScreen:
            return _shown(traced, scene, screen, FittingDice((), dice.roll))

        outcomes = every_outcome(show)
        yield from (shown for shown, _ in islice(outcomes, _MOST_OUTCOMES))
        if next(outcomes, None):
            yield _shown(traced, scene, screen, FittingDice((), max))


def _shown(engine: Engine, scene: Scene, screen: Routine, dice: FittingDice) -> ShownScreen:
    outcome: Outcome
    try:
        outcome = engine.screen(scene, screen, dice)
    except TurnError as error:
        outcome = error
    return ShownScreen(screen.station.screen, tuple(dice.shown), outcome)
