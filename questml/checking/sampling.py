"""A few short games, for the rules that would raise false alarms if they went by reading alone."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, cycle
from random import Random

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
        for scene in self._scenes() if suspects else ():
            shown = frozenset(id(node) for node, ran in scene.trace if ran and isinstance(node, Markup | Media))
            if scene.choices:
                usual |= shown
            elif (site := self.survey.at(scene.position.place)) in suspects:
                endings.add((site, shown))
        return {site for site, shown in endings if site and shown <= usual}

    def _scenes(self) -> Iterator[Scene]:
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
