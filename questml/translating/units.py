"""All that there is to translate in a quest, in reading order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal as OneOf
from typing import NamedTuple, cast

from questml.analysis import SurveyedStation, survey
from questml.analysis.reading_order import chapters_in_reading_order
from questml.analysis.values.shapes import may_overlap
from questml.diagnostics import Location
from questml.expressions import nodes
from questml.expressions.nodes import BuiltIn, Expression, Literal, Variable
from questml.expressions.writing import write_template
from questml.loading import collector_paused
from questml.model.quest import About, Chapter, Quest
from questml.model.steps import Choice, Content, EndStep, Markup, Media, Node, Option, Setter
from questml.model.translation import COMPUTED_NAME, ENDING, MEDIUM
from questml.model.white_space import collapse
from questml.translating.notation import write_passage
from questml.translating.passages import (
    PassageMarker,
    SourcePassage,
    flattened,
    has_words,
    inside,
    is_kept,
    is_tag,
    paragraph_spans,
    printed,
)
from questml.translating.riddles import Riddles, RiddleSolution, key_of

NameKind = OneOf["title", "intro", "screen", "achievement", "label"]
Kind = OneOf["text", "choice", "hint", "string", "ending", "image", "station", "answer"] | NameKind

_HOLDERS = ("text", "caption", "th", "td")


class Unit(NamedTuple):
    """One thing to translate. `text` is its msgid."""

    kind: Kind
    text: str
    location: Location
    station: SurveyedStation | None = None

    @property
    def context(self) -> str | None:
        return str(self.station.place) if self.station else None


class ShownString(NamedTuple):
    """A value for `Translation.phrases`. One without a unit only passes other strings on."""

    key: str
    template: Expression
    unit: Unit | None
    location: Location


class Inventory:
    """`units` has all of them, and the other lists say what each is for. A passage without one holds only values.

    `names` are by their kind and key in `Translation.names`.
    """

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.survey = found = survey(quest)
        self.units: list[Unit] = []
        self.passages: list[tuple[SourcePassage, Unit | None, Location]] = []
        self.strings: list[ShownString] = []
        self.names: list[tuple[str, Unit]] = []
        self.answers: dict[int, Unit] = {}  # By the id() of the solution.
        self._marker = PassageMarker()
        self.layout = self._marker.layout
        declared = [each.setter for each in quest.main.declarations]
        every_node = [*declared, *(node for station in found.stations for node in station.nodes)]
        self._setters: dict[str, list[Setter]] = defaultdict(list)
        for node in every_node:
            if isinstance(node, Setter) and node.kind == "string":
                self._setters[key_of(node.name)].append(node)
        self.riddles = Riddles(found, self._setters)
        self._solutions: dict[int, list[RiddleSolution]] = defaultdict(list)
        for solution in self.riddles.solutions:
            self._solutions[id(solution.written)].append(solution)
        self.shown_keys: set[str] = set()
        self._shapes: set[str] = set()  # Of the names that are shown.
        self._listed: set[tuple[str, bool]] = set()  # Prefixes of states, and whether each is a whole word.
        self._labelled: set[str] = set()
        self._find_shown(template for node in every_node for template in _templates_shown(node))
        self._add_title_page(quest.main)
        for station in chain.from_iterable(chapters_in_reading_order(found)):
            self._add_station(station)

    @staticmethod
    def of(quest: Quest) -> "Inventory":
        if Inventory not in quest.derived:
            with collector_paused():
                quest.derived[Inventory] = Inventory(quest)
        return cast(Inventory, quest.derived[Inventory])

    def _find_shown(self, templates: Iterable[Expression]) -> None:
        waiting: list[Expression] = [each for each in templates if not isinstance(each, Literal)]
        shapes = self._shapes
        while waiting:
            for node in printed(waiting.pop()):
                if isinstance(node, BuiltIn):
                    self.shown_keys.add(node.name)
                elif nodes.reads_states(node):
                    prefix, is_word = nodes.operands(node)[0], cast(nodes.Call, node).function == "list"
                    if is_word or cast(nodes.Call, node).function == "states":
                        self._listed |= {(each, is_word) for each in self.survey.strings.keys(prefix, None)}
                elif isinstance(node, Variable):
                    for shape in ({node.key} if node.key else self.survey.strings.keys(node.name, None)) - shapes:
                        shapes.add(shape)
                        keys = [shape] if node.key else [key for key in self._setters if may_overlap(shape, key)]
                        for key in {*keys, COMPUTED_NAME} - self.shown_keys:
                            self.shown_keys.add(key)
                            waiting += [setter.value for setter in self._setters.get(key, ())]

    def _add(self, kind: Kind, text: str, location: Location, station: SurveyedStation | None = None) -> Unit:
        self.units.append(unit := Unit(kind, text, location, station))
        return unit

    def _add_name(self, kind: NameKind, text: str, location: Location, station: SurveyedStation | None = None) -> None:
        if text:
            self.names.append((text, self._add(kind, text, location, station)))

    def _add_title_page(self, main: Chapter) -> None:
        if main.about.title != About().title:
            self._add_name("title", main.about.title, first_mention(main, main.about.title))
        for chapter in self.survey.chapters.values() if "qmlTitle" in self.shown_keys else ():
            if (title := chapter.about.title) != About().title:
                self._add_string("qmlTitle", "title", Literal(title), first_mention(chapter, title), None)
        self._add_name("intro", main.about.intro, first_mention(main, main.about.intro))
        for each in main.declarations:
            if each.label:
                self._labelled.add(key := key_of(each.setter.name))
                self.names.append((key, self._add("label", each.label, each.location)))
            self._add_node(each.setter, None)
            self._add_name("achievement", each.achievement, each.location)

    def _add_station(self, station: SurveyedStation) -> None:
        authored = station.authored
        self._add_name("screen", authored.screen, authored.location, station)
        for key in sorted(self.shown_keys & {"qmlStation", "qmlLastStation"}):
            self._add_string(key, "station", Literal(authored.id), authored.location, station)
        for node in station.nodes:
            self._add_node(node, station)

    def _add_node(self, node: Node, station: SurveyedStation | None) -> None:
        for solution in self._solutions.get(id(node), ()):
            self.answers[id(solution)] = self._add("answer", solution.word, node.location, station)
        if isinstance(node, Markup) and (node.kind in _HOLDERS or is_kept(node)):
            self._add_passages("text", inside(node), node.location, station)
        elif isinstance(node, Choice | Option):
            self._add_passages("choice", node.label, node.location, station)
            self._add_passages("hint", node.hint, node.location, station)
        elif isinstance(node, EndStep):
            self._add_string(ENDING, "ending", node.title, node.location, station)
        elif isinstance(node, Media) and node.text is not None:
            self._add_string(MEDIUM, "image", node.text, node.location, station)
        elif isinstance(node, Setter) and node.kind == "string" and self._is_shown(node.name, station):
            self._add_string(key_of(node.name), "string", node.value, node.location, station)
        elif isinstance(node, Setter) and node.kind == "state" and self._listed:
            self._add_listed_state(node, station)

    def _is_shown(self, name: Expression, station: SurveyedStation | None) -> bool:
        if (key := nodes.written_key(name)) is not None:
            return key in self.shown_keys
        return any(may_overlap(own, each) for own in self.survey.strings.keys(name, station) for each in self._shapes)

    def _add_passages(
        self, kind: Kind, content: Sequence[Content], location: Location, station: SurveyedStation | None
    ) -> None:
        if not content or id(content) in self.layout.spans:
            return
        for start, end in paragraph_spans(content) if kind == "text" else [_without_tags(content)]:
            if start and isinstance(before := content[start - 1], Node):
                location = before.location
            own = content[start:end]
            unit = self._add(kind, write_passage(own), location, station) if has_words(own) else None
            if unit or not all(isinstance(each, Node | Literal) for each in flattened(own, with_kept=False)):
                passage = self._marker.mark(content, start, end, with_labels=unit is not None)
                self.passages.append((passage, unit, location))

    def _add_string(
        self, key: str, kind: Kind, template: Expression, location: Location, station: SurveyedStation | None
    ) -> None:
        text = collapse(write_template(template)).strip(" ")
        unit = self._add(kind, text, location, station) if has_words([template]) else None
        self.strings.append(ShownString(key, template, unit, location))

    def _add_listed_state(self, setter: Setter, station: SurveyedStation | None) -> None:
        for key in sorted(self.survey.strings.keys(setter.name, station) - self._labelled):
            for prefix, is_word in sorted(self._listed, reverse=True):
                start = f"{prefix} ".lstrip() if is_word else prefix
                if key.startswith(start) and (rest := key[len(start) :].strip()) and rest.isprintable():
                    self._labelled.add(key)
                    self.names.append((key, self._add("label", rest, setter.location, station)))
                    break


def _templates_shown(node: Node) -> Iterator[Expression]:
    content: Sequence[Content | None] = ()
    if isinstance(node, Choice | Option):
        content = (*node.label, *node.hint)
    elif isinstance(node, EndStep | Media):
        content = [node.title if isinstance(node, EndStep) else node.text]
    elif not is_tag(node):
        content = getattr(node, "content", ())
    return (each for each in content if each is not None and not isinstance(each, Node))


def _without_tags(label: Sequence[Content]) -> tuple[int, int]:
    kept = [at for at, each in enumerate(label) if not is_tag(each)]
    return (kept[0], kept[-1] + 1) if kept else (0, 0)


def first_mention(chapter: Chapter, text: str) -> Location:
    """The title page keeps no locations."""
    return chapter.source.range(at := max(0, chapter.source.text.find(text[:20])), at)
