"""Paths played through the engine, and the table of turns with which the page follows new ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from questml.diagnostics import TurnError, TurnLimitError
from questml.engine.dice import SeededDice
from questml.engine.offer import Offer
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions import nodes
from questml.expressions.nodes import CLOCK_BUILT_INS, BuiltIn, Visits, is_die
from questml.model.steps import (
    CallStep,
    Choice,
    EndStep,
    Jump,
    Node,
    Pattern,
    ReturnStep,
    Setter,
    SharedMenu,
    Station,
    expressions_of,
)
from questml.web.mapping.chart import Chart, MapLink, MapStation, letters_of
from questml.web.mapping.paths import ReaderPath

# Bounds the work for a table of turns, and its size in the page.
_MOST_STEPS = 1_000_000
_MOST_TURNS_BEYOND_LINKS = 5000


class Hop(NamedTuple):
    """A station, and the link that led to it. None led to the first, or back from a shared menu."""

    link: MapLink | None
    station: MapStation


class ReaderMove(NamedTuple):
    at: MapStation
    letter: str


class MapNote(NamedTuple):
    """A tester's. `name` is that of its station, which is None if the quest has it no longer."""

    number: int
    station: MapStation | None
    name: str
    text: str


@dataclass
class Journey:
    """How far a reader's letters lead, or where a file `is_recorded` to have gone, maybe to several `endings`.

    `fault` is the error of a turn that failed.
    """

    reader: ReaderPath
    hops: list[Hop] = field(default_factory=list)
    moves: list[ReaderMove] = field(default_factory=list)
    ended: bool = False
    problem: str | None = None
    fault: TurnError | None = None
    is_recorded: bool = False
    endings: list[MapStation] = field(default_factory=list)
    notes: list[MapNote] = field(default_factory=list)

    @property
    def stations(self) -> list[MapStation]:
        """In order. Taking an option of the station where one is does not name it again."""
        stays = (
            now.link and now.link.kind == "option" and now.station is then.station for then, now in pairwise(self.hops)
        )
        return [hop.station for hop, stay in zip(self.hops, [False, *stays], strict=False) if not stay]


def follow(chart: Chart, reader: ReaderPath, seed: int) -> Journey:
    """Every reader has the same dice, so the same letters lead the same way. An input is left empty."""
    engine, dice, journey = Engine.of(chart.quest, traced=True), SeededDice(seed), Journey(reader)
    try:
        scene = engine.start(dice)
        journey.hops += hops_of(chart, scene, None)
        for position, letter in enumerate(reader.letters, 1):
            here, offers = journey.hops[-1].station, _by_letter(scene)
            if letter not in offers:
                journey.problem = _problem(reader.letters, position, here, list(offers))
                break
            scene = engine.turn(scene.position, offers[letter], "", dice)
            journey.moves.append(ReaderMove(here, letter))
            journey.hops += hops_of(chart, scene, offers[letter])
        journey.ended = scene.ended
        journey.endings = [journey.hops[-1].station] if scene.ended else []
    except TurnError as error:
        journey.fault = error
        failing = f"letter {len(journey.moves) + 1}" if journey.hops else "the start"
        journey.problem = f"{failing} runs into a failure of the quest: {error.message}"
    return journey


def _problem(letters: str, position: int, here: MapStation, on_offer: list[str]) -> str | None:
    if on_offer:
        return f'letter {position} is {letters[position - 1]}, but "{here.id}" offers only {", ".join(on_offer)}'
    # Printed books give an ending one choice, "End", which readers write down too.
    if position == len(letters) and letters[-1].isascii() and letters[-1].isalpha():
        return None
    return f'letter {position} is {letters[position - 1]}, but the story has ended at "{here.id}"'


def _by_letter(scene: Scene) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    for letter, offer in zip(letters_of([offer.step for offer in scene.choices]), scene.choices, strict=True):
        if letter:
            offers.setdefault(letter, offer)
    return offers


def hops_of(chart: Chart, scene: Scene, taken: Offer | None) -> list[Hop]:
    """The stations that a turn came to or came back to. An include counts only if it ends the game."""
    link, hops = chart.link_of(taken.step) if taken else None, []
    if link and link.kind == "option":
        hops, link = [Hop(link, link.source)], None
    for node in _without_guests(chart, scene):
        # A choice's setters run before it leaves its station.
        owner = None if isinstance(node, Setter) and not hops else chart.owner_of(node)
        if owner and (not hops or owner is not hops[-1].station or (link and isinstance(node, Station))):
            hops.append(Hop(link, owner))
            link = None
        if isinstance(node, Jump | CallStep | ReturnStep):
            link = chart.link_of(node) or link
    last = chart.survey.at(scene.place)
    if scene.ending is not None:
        ran = [node for node, ran in scene.trace if ran and isinstance(node, Jump | EndStep)]
        link, end = chart.link_of(ran[-2]) if len(ran) > 1 else None, chart.owner_of(ran[-1])
    else:
        end = chart.station_of(last.authored) if last else None
    return [*hops, Hop(link, end)] if end and not (hops and hops[-1].station is end) else hops


def _without_guests(chart: Chart, scene: Scene) -> Iterator[Node]:
    """The nodes that ran, but for those of shared menus and includes."""
    host = None
    for node, ran in scene.trace:
        if isinstance(node, Pattern):
            return
        if ran and isinstance(node, Node) and host in (None, chart.owner_of(node)):
            host = chart.owner_of(node) if isinstance(node, SharedMenu) else None
            yield node


class TurnRow(NamedTuple):
    """What follows a choice: the hops, of which the first lacks its link, then each letter's link and turn."""

    hops: list[Hop]
    offers: dict[str, tuple[MapLink | None, int]]
    fault: str = ""


def table_of_turns(chart: Chart) -> list[TurnRow] | None:
    """Every turn that play can come to, the opening first; None if that depends on variables, dice or the clock."""
    sites = chart.survey.stations
    if any(_varies(node) for site in sites for node in site.nodes):
        return None
    looks_back = any("back" in station.traits for station in chart.stations)
    has_once = any(getattr(node, "once", False) for site in sites for node in site.nodes)
    engine, dice = Engine.of(chart.quest, traced=True), SeededDice(0)
    visits = {engine.program.routine(site.chapter, site.authored).visits_key for site in sites if has_once}
    waiting: list[tuple[Scene, Offer] | None] = [None]
    numbers: dict[tuple[object, ...], int] = {}
    turns, steps = [], 0
    for move in waiting:
        try:
            scene = engine.turn(move[0].position, move[1], "", dice) if move else engine.start(dice)
        except TurnError as error:
            turns.append(TurnRow([], {}, error.message))
            steps += _MOST_STEPS // 200 if isinstance(error, TurnLimitError) else 1
        else:
            turns.append(turn := TurnRow(hops := hops_of(chart, scene, move[1] if move else None), {}))
            if move and hops and hops[0].link is chart.link_of(move[1].step):
                hops[0] = Hop(None, hops[0].station)
            taken = frozenset(scene.position.memory().keys() - visits if has_once else ())
            steps += len(scene.trace)
            for letter, offer in _by_letter(scene).items():
                key = (*_key(scene, offer, looks_back, chart.has_long_steps or has_once), taken)
                if key not in numbers:
                    numbers[key] = len(waiting)
                    waiting.append((scene, offer))
                turn.offers[letter] = chart.link_of(offer.step), numbers[key]
        if steps > _MOST_STEPS or (has_once and len(waiting) > len(chart.links) + _MOST_TURNS_BEYOND_LINKS):
            return None
    return turns


def _key(scene: Scene, offer: Offer, looks_back: bool, has_long_steps: bool) -> tuple[object, ...]:
    """All that the turn which takes this offer depends on, but for the once-only offers that are used up."""
    position = scene.position
    if has_long_steps:
        return id(offer.step), offer.target, offer.calls, position.place, looks_back and position.last
    goes_back = offer.target.strip().lower() == "back"
    return offer.chapter, offer.target, looks_back and position.place, goes_back and position.last


def _varies(node: Node) -> bool:
    if isinstance(node, Setter) or (isinstance(node, Choice) and node.input_name is not None):
        return True
    return any(
        isinstance(part, Visits)
        or is_die(part)
        or (isinstance(part, BuiltIn) and part.name in ("qmlLastStation", *CLOCK_BUILT_INS))
        for expression in expressions_of(node)
        for part in nodes.walk(expression)
    )
