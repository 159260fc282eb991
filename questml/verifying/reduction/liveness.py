"""Which facts can still matter on the way into each station, worked out backward from the steps that ask for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from questml.analysis import StationLink, SurveyedStation, survey
from questml.analysis.values.shapes import fits, shape_of
from questml.analysis.values.value_ranges import ValueRanges, counting_terms, terms_of
from questml.core.keys import MAXIMUM, MINIMUM
from questml.expressions.intervals import INFINITY
from questml.expressions.nodes import Expression, Literal, Variable, Visits, is_die
from questml.expressions.values import name_key
from questml.model.quest import BACK, Quest, StyleClass
from questml.model.steps import (
    Chain,
    Choice,
    Include,
    Jump,
    Markup,
    Media,
    Node,
    Pattern,
    Setter,
    Step,
    children,
    expressions_of,
)
from questml.verifying.budget import Meter
from questml.verifying.reduction.dependencies import CLOCK, DependencyReader, DiceUses
from questml.verifying.reduction.facts import EXACTLY, FALLS, LAST, RETURN, RISES, TRUTH, Question, union, widest
from questml.walks.rules import Rule, Rules

# A copy of something with no more values than this is followed exactly, which keeps its range known.
_FEW_VALUES = 100


class Focus(NamedTuple):
    """What a search must get right besides choices, dice and failed turns.

    `text`: all that a scene shows. `numbers`: the values of these shapes. `branches`: whether these run, by `id()`.
    """

    rules: Rules = Rules()
    text: bool = False
    numbers: frozenset[str] = frozenset()
    branches: frozenset[int] = frozenset()


# A station, or None for any; and, where it may go back, the station shown before it.
_Visit = tuple[SurveyedStation | None, SurveyedStation | None]
# What matters where a jump leads.
_AtTarget = Callable[[StationLink], int]


class Liveness:
    """`kept` has the `id()` of each node that has a part in what matters; the search can do without the others.

    `inexact` has those of the setters that may store a wrong value, because nothing asks for the right one, and
    `timed` has the nodes that ask the clock for something that matters, and `timed_rules` the rules and classes.
    """

    def __init__(self, quest: Quest, focus: Focus, dice: DiceUses, meter: Meter) -> None:
        self.survey = survey(quest)
        self.focus = focus
        self.ranges = ValueRanges.of_quest(quest)
        self.reader = DependencyReader(quest, self.ranges, dice)
        self.facts = self.reader.facts
        self.links = {id(link.node): link for site in self.survey.stations for link in site.links}
        self.holders = {id(link.node): site for site in self.survey.stations for link in site.links}
        self.kept: set[int] = set()
        self.inexact: set[int] = set()
        self.timed: dict[int, Node] = {}
        self.timed_rules: list[Rule | StyleClass] = []
        self._clock, self._return = self.facts.fact(CLOCK), self.facts.fact(RETURN)
        self._last = self.facts.fact(LAST) | self._return
        self._going_back = {
            id(link.node) for site in self.survey.stations for link in site.links if self._may_go_back(link, site)
        }
        self._at_scenes: dict[SurveyedStation | None, int] = defaultdict(int)
        self._live: dict[_Visit, int] = {}
        self._visits: list[_Visit] = []
        self._askers: dict[_Visit, set[_Visit]] = defaultdict(set)
        self._stale: set[_Visit] = set()
        self._asker: _Visit | None = None
        self._read_rules()
        self._find_fixed_point(meter)

    def entering(self, site: SurveyedStation | None, last: SurveyedStation | None) -> int:
        """What matters as a visit begins."""
        facts = self._look_up((site, None))
        return facts | self._look_up((site, last)) if facts & self._return and last else facts

    def leaving(self, choice: Choice, ahead: int) -> int:
        """What matters as a choice is taken, given what does at its target."""
        live = ahead & ~self._last
        if choice.input_name:
            live &= ~self.facts.only_about(shape_of(choice.input_name))
        for setter in reversed(choice.setters):
            live = self._setter(setter, self.holders[id(choice)], live)
        return live

    def foresees(self, node: Choice | Jump, target: SurveyedStation, last: SurveyedStation | None) -> bool:
        """Whether this way was reckoned with."""
        link = self.links[id(node)]
        return _goes_anywhere(link) or target in link.targets or (target is last and id(node) in self._going_back)

    def timed_checks(self) -> list[Node]:
        """Those of `timed` whose check may fail."""
        return [node for node in self.timed.values() if self.reader.acts(getattr(node, "check", None))]

    def _read_rules(self) -> None:
        for rule in self.focus.rules:
            facts = self.reader.read(rule.expression, TRUTH, self.survey.quest.main, rule.location)
            site = self.survey.at(min(rule.places)) if rule.station else None
            if site or not rule.station:  # No search goes into a chapter that no link names.
                self._at_scenes[site] |= facts & ~self._clock
            self.timed_rules += [rule] if facts & self._clock else []
        for chapter in self.survey.chapters.values() if self.focus.text else ():
            for style in chapter.classes:
                facts = self.reader.read(style.css, EXACTLY, self.survey.quest.main, style.location)
                self._at_scenes[None] |= facts & ~self._clock
                self.timed_rules += [style] if facts & self._clock else []
        for shape in self.focus.numbers:
            self._at_scenes[None] |= self.facts.fact(shape)

    def _find_fixed_point(self, meter: Meter) -> None:
        self._note((self.survey.start, None))
        # The last round changes nothing, so what it leaves in `inexact` holds at the fixed point.
        before = None
        while before != (len(self.kept), self._live):
            before = len(self.kept), self._live.copy()
            self.inexact.clear()
            self._stale.update(self._visits)
            self._sweep(self._visits, meter)
            while self._stale:
                self._sweep(reversed(self._visits), meter)
        self._asker = None

    def _sweep(self, visits: Iterable[_Visit], meter: Meter) -> None:
        for visit in filter(self._stale.__contains__, visits):
            meter.check()
            self._stale.discard(visit)
            self._asker = visit
            if (facts := self._live[visit] | self._visit(*visit)) != self._live[visit]:
                self._live[visit] = facts
                self._stale |= self._askers[visit]

    def _note(self, visit: _Visit) -> None:
        if visit not in self._live:
            self._live[visit] = 0
            self._visits.append(visit)
            self._stale.add(visit)

    def _look_up(self, visit: _Visit) -> int:
        if self._asker:
            self._note(visit)
            self._askers[visit].add(self._asker)
        return self._live[visit]

    def _may_go_back(self, link: StationLink, site: SurveyedStation) -> bool:
        if not link.unknown or isinstance(link.node, Include):
            return link.returns
        return link.returns or any(
            fits(name_key(shape), BACK) for shape in self.survey.strings.printed(link.node.target, site)
        )

    def _ahead(
        self, link: StationLink, back: SurveyedStation | None, enter: Callable[[SurveyedStation | None], int]
    ) -> tuple[int, int]:
        """What matters wherever a link leads, and what does in order to get there."""
        targets: Iterable[SurveyedStation | None] = [None] if _goes_anywhere(link) else link.targets
        facts = union(map(enter, targets))
        if id(link.node) not in self._going_back:
            return facts, 0
        return facts | (enter(back) if back else 0), self._last

    def _visit(self, site: SurveyedStation | None, last: SurveyedStation | None) -> int:
        if site is None:
            return union(self.entering(each, last) for each in self.survey.stations)
        includes = self.survey.includes_at(site)
        included = [self._included_stations(link.targets[0], last) for link in includes]
        live = self._at_scenes[None] | self._at_scenes[site]
        for holder in dict.fromkeys([site, *(inner for group in included for inner in group)]):
            for link in holder.links:
                if isinstance(link.node, Choice):
                    ahead, to_go = self._ahead(link, last, partial(self.entering, last=site))
                    live |= self.leaving(link.node, ahead) | to_go
        for link, group in reversed(list(zip(includes, included, strict=True))):
            live |= self._include(link, group, last, live)
        enter = partial(self.entering, last=last)
        live = self._block(site.authored.steps, site, live, lambda link: union(self._ahead(link, last, enter)))
        return live & self._last if site.authored.resets else live

    def _included_stations(self, holder: SurveyedStation, last: SurveyedStation | None) -> list[SurveyedStation]:
        """The stations that may run for an include: its own, and those that it jumps to."""
        included = [holder]
        for inner in included:
            for link in inner.links:
                if link.kind == "jump":
                    if _goes_anywhere(link):
                        return self.survey.stations
                    targets = [*link.targets, *([last] if last and id(link.node) in self._going_back else [])]
                    included += [target for target in dict.fromkeys(targets) if target not in included]
        return included

    def _include(
        self, link: StationLink, included: list[SurveyedStation], last: SurveyedStation | None, after: int
    ) -> int:
        live = dict.fromkeys(included, 0)

        def at_target(jump: StationLink) -> int:
            return union(self._ahead(jump, last, lambda site: live[site] if site else union(live.values())))

        before = None
        while before != live:
            before = live.copy()
            for inner in reversed(included):
                live[inner] |= self._block(inner.authored.steps, inner, after, at_target)
        include, holder = link.node, link.targets[0]
        assert isinstance(include, Include)
        guarded: list[Include | Pattern] = [include, *include.patterns]
        return live[holder] | union(self._read(each.check, TRUTH, holder, each) for each in guarded)

    def _read(self, expression: Expression | None, question: Question | None, site: SurveyedStation, node: Node) -> int:
        facts = self.reader.read(expression, question, site.chapter, node.location)
        if facts & self._clock:
            self.timed[id(node)] = node
        return facts & ~self._clock

    def _block(self, steps: Sequence[Step], site: SurveyedStation, live: int, at_target: _AtTarget) -> int:
        for step in reversed(steps):
            if isinstance(step, Setter):
                live = self._setter(step, site, live)
            elif isinstance(step, Chain):
                live = self._chain(step, site, live, at_target)
            elif isinstance(step, Jump):
                self.kept.add(id(step))
                live = (live if step.check else 0) | at_target(self.links[id(step)])
                live |= self._read(step.check, TRUTH, site, step) | self._read(step.target, EXACTLY, site, step)
            else:
                live |= self._shown(step, site, step)
        return live

    def _chain(self, chain: Chain, site: SurveyedStation, after: int, at_target: _AtTarget) -> int:
        live, decides = after, False
        for branch in reversed(chain.branches):
            inside = self._block(branch.steps, site, after, at_target)
            decides = decides or id(branch) in self.focus.branches or self.reader.acts(branch.check)
            decides = decides or any(id(step) in self.kept for step in branch.steps)
            if decides:
                self.kept.update((id(branch), id(chain)))
                live = inside | self._read(branch.check, TRUTH, site, branch) | (live if branch.check else 0)
        return live

    def _shown(self, node: Markup | Choice | Media, site: SurveyedStation, step: Node) -> int:
        """What is read as this is added to a scene. `step` is the one that holds it."""
        course = (node.target, node.input_name) if isinstance(node, Choice) else ()
        facts = union(self._read(each, EXACTLY, site, step) for each in course)
        decides = isinstance(node, Choice) or self.focus.text
        for child in children(node)[node.check is not None :]:
            if isinstance(child, Markup | Choice | Media):
                facts |= self._shown(child, site, step)
                decides = decides or id(child) in self.kept
            elif not isinstance(child, Node):
                facts |= self._read(child, EXACTLY if self.focus.text else None, site, step)
                decides = decides or self.reader.acts(child)
        if decides or self.reader.acts(node.check):
            self.kept.add(id(node))
        return facts | self._read(node.check, TRUTH if decides else None, site, step)

    def _setter(self, setter: Setter, site: SurveyedStation, live: int) -> int:
        shape = shape_of(setter.name)
        asked = live & self.facts.about(shape)
        live &= ~self.facts.only_about(shape)
        reads = self._value(setter, site, asked)
        is_needed = bool(asked)
        if setter.kind == "number" and self.ranges.is_bounded(shape):
            for prefix, bound in ((MINIMUM, setter.minimum), (MAXIMUM, setter.maximum)):
                live |= self.facts.fact(prefix + shape) if asked else 0
                if bound:
                    is_asked = bool(live & self.facts.about(prefix + shape))
                    live &= ~self.facts.only_about(prefix + shape)
                    reads |= self._read(bound, EXACTLY if is_asked else None, site, setter)
                    is_needed = is_needed or is_asked
        if not asked and (self.ranges.is_bounded(shape) or not isinstance(setter.value, Literal)):
            self.inexact.add(id(setter))
        if not is_needed and not isinstance(setter.name, Literal):
            self.inexact.add(id(setter))
        if is_needed or self._overflows(setter) or any(map(self.reader.acts, expressions_of(setter))):
            self.kept.add(id(setter))
        return live | reads | self._read(setter.name, EXACTLY if is_needed else None, site, setter)

    def _overflows(self, setter: Setter) -> bool:
        return setter.kind == "number" and self.ranges.is_large(setter.value)

    def _value(self, setter: Setter, site: SurveyedStation, asked: int) -> int:
        """What a setter's value depends on, as far as these facts about its name go."""
        read = partial(self._read, site=site, node=setter)
        if self._overflows(setter):
            return read(setter.value, EXACTLY)
        if not asked:
            return read(setter.value, None)
        if setter.kind == "state":
            return read(setter.value, TRUTH)
        if setter.kind == "string":
            return union(read(setter.value, question.of_print()) for question, _ in self.facts.questions(asked))
        if terms := counting_terms(setter):
            reads = union(read(term, EXACTLY) for term, _ in terms) | read(setter.value, None)
            return asked | reads | self.facts.fact(shape_of(setter.name), self._trend(setter), setter.location)
        if self._copies_a_wide_range(setter):
            self.inexact.add(id(setter))
            questions = (each if each.period == 1 else EXACTLY for each, _ in self.facts.questions(asked))
            return union(read(setter.value, question) for question in questions)
        if self._shifts_a_count(setter):
            self.inexact.add(id(setter))
            return read(setter.value, widest([question for question, _ in self.facts.questions(asked)]))
        return read(setter.value, EXACTLY)

    def _trend(self, setter: Setter) -> Question:
        terms = counting_terms(setter)
        step = self.ranges.sum_of(terms)
        if len(terms) > 1 and not self.ranges.of(setter.value).whole:
            return EXACTLY  # Adding and taking away again may round either way.
        return RISES if step.low >= 0 else FALLS if step.high <= 0 else EXACTLY

    def _copies_a_wide_range(self, setter: Setter) -> bool:
        """Whether it stores a large die or a counter as it is: what is asked of the copy can be asked of that."""
        value, bounds = setter.value, self.ranges.of(setter.value)
        is_counter = isinstance(value, Variable | Visits) and bounds.texts == frozenset()
        is_free = not self.ranges.is_bounded(shape_of(setter.name))
        return (is_die(value) or is_counter) and is_free and bounds.high - bounds.low > _FEW_VALUES

    def _shifts_a_count(self, setter: Setter) -> bool:
        """Whether it stores a plain sum that has no end, as `day = [qmlVisits(inn)] + 1` does.

        A sum that came round to itself would shift the question for ever, but that one counts as overflowing.
        """
        bounds, terms = self.ranges.of(setter.value), [term for term, _ in terms_of(setter.value)]
        is_plain = len(terms) > 1 and all(isinstance(term, Literal | Variable | Visits) for term in terms)
        is_free = not self.ranges.is_bounded(shape_of(setter.name))
        return is_plain and is_free and bounds.whole and bounds.high - bounds.low == INFINITY


def _goes_anywhere(link: StationLink) -> bool:
    """A target such as `[qmlLastStation]`, kept in a variable, may be any station where the player has been."""
    return link.returns and link.how == "computed"
