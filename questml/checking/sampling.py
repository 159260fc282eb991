"""A few short games, for the rules that would raise false alarms if they went by reading alone."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, cycle
from random import Random
from typing import NamedTuple

from questml.analysis.stations import SurveyedStation
from questml.analysis.surveying import Survey
from questml.diagnostics import Location, TurnError, TurnLimitError
from questml.engine.dice import SeededDice
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.steps import Markup, Media
from questml.walks.random_play import random_game
from questml.walks.witness import Move

_OPENINGS = 12
# In turns. Most games are short, or a loop with no way out would use up all the work.
_GAME_LENGTHS = (300, *[15] * 10, *[60] * 3)
# Work is counted in steps run, not in seconds, so that the findings are the same on every machine.
_WORK_PER_STATION = 2_000
_MOST_WORK = 150_000


class SilentScene(NamedTuple):
    """A scene that offered nothing, without a `===`. `ran` has the `id()` of each node that its turn ran."""

    in_call: bool
    ran: frozenset[int]


class Sample:
    """The games are seeded, and prefer the choices that they have taken least."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.engine = Engine(survey.quest, traced=True)

    @cached_property
    def first_links(self) -> set[Location]:
        """The choices that the first scene was seen to offer, and the steps at which the first turn failed."""
        found = set()
        for seed in range(_OPENINGS if self.survey.start else 0):
            try:
                scene = self.engine.start(dice := SeededDice(seed))
                found |= {offer.step.location for offer in scene.choices}
            except TurnError as error:
                found |= {error.location} if error.location else set()
            if dice.state == seed:
                break
        return found

    def silent_endings(self, suspects: set[SurveyedStation]) -> set[SurveyedStation]:
        """The suspects where a game ended with no words but those that are shown when play goes on."""
        usual = {id(step) for site in suspects for step in site.authored.steps if getattr(step, "check", None) is None}
        endings = set()
        for scene in self._scenes if suspects else ():
            shown = frozenset(id(node) for node, ran in scene.trace if ran and isinstance(node, Markup | Media))
            if scene.choices:
                usual |= shown
            elif scene.ending is None and (site := self.survey.at(scene.position.place)) in suspects:
                endings.add((site, shown))
        return {site for site, shown in endings if site and shown <= usual}

    @cached_property
    def stops(self) -> dict[SurveyedStation | None, SilentScene]:
        """By station, all that its games have shown."""
        found: dict[SurveyedStation | None, SilentScene] = {}
        for scene in (each for each in self._scenes if not each.choices and each.ending is None):
            in_call, ran = found.get(station := self.survey.at(scene.position.place), (False, frozenset[int]()))
            in_call |= any(not frame.shared for frame in scene.calls)
            found[station] = SilentScene(in_call, ran | {id(node) for node, has_run in scene.trace if has_run})
        return found

    @cached_property
    def failures(self) -> dict[Location | None, TurnError]:
        return {each.location: each for each in self._outcomes if isinstance(each, TurnError)}

    @cached_property
    def _scenes(self) -> list[Scene]:
        return [each for each in self._outcomes if isinstance(each, Scene)]

    @cached_property
    def _outcomes(self) -> list[Scene | TurnError]:
        return list(self._play()) if self.survey.start else []

    def _play(self) -> Iterator[Scene | TurnError]:
        work = min(_MOST_WORK, _WORK_PER_STATION * len(self.survey.stations))
        random, taken = Random(0), Counter[int]()

        def choose(scene: Scene) -> Move:
            scores = [(1 + taken[id(offer.step)]) * random.random() for offer in scene.choices]
            index = scores.index(min(scores))
            taken[id(scene.choices[index].step)] += 1
            return Move(index + 1)

        games = (random_game(self.engine, random, choose, length) for length in cycle(_GAME_LENGTHS))
        for _, _, outcome in chain.from_iterable(games):
            if isinstance(outcome, TurnError):
                work -= _MOST_WORK // 4 if isinstance(outcome, TurnLimitError) else 50
            else:
                work -= len(outcome.trace)
            yield outcome
            if work <= 0:
                return
