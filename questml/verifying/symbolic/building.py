"""Making the steps that play can come to, and making each again when more is learnt about what it reads."""

from collections import Counter, defaultdict, deque
from itertools import takewhile

from questml.analysis import survey
from questml.analysis.values.value_ranges import ValueRanges
from questml.core.keys import ALL_VISITS, VISITS
from questml.core.program import Program
from questml.core.routine import Routine
from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.engine.turn import Engine
from questml.model.quest import Place, Quest
from questml.model.screens import linked_chapters, screens_in
from questml.verifying.budget import Meter
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.memory import ALL_KEYS, FLAG, LAST, MemoryLayout
from questml.verifying.symbolic.operations import offer_op
from questml.verifying.symbolic.paths import CodePath
from questml.verifying.symbolic.scenes import PinNeededError, StepMaker
from questml.verifying.symbolic.steps import CodeStep, CutPoint, OfferedMove, OpenCall
from questml.verifying.symbolic.system import StepSystem
from questml.verifying.symbolic.terms import Term
from questml.verifying.symbolic.values import NumberValue, ValueCase
from questml.walks.heuristics.answers import AWKWARD, Answers
from questml.walks.rules import Rules

_MOST_PINNED_NUMBERS, _MOST_PINNED_TEXTS = 50, 2000
_LONGEST_PINNED_TEXT = 100
# A key that gains texts so many times over is being added to.
_MOST_REVISIONS = 6
_MOST_ANSWERS = 24
_BYTES_A_STEP = 30_000


def build_system(quest: Quest, rules: Rules, meter: Meter, start: Position | None = None) -> StepSystem:
    """From a scene, or else from the beginning. Raises OutOfBudgetError."""
    return _SystemBuilder(quest, rules, start or Engine.of(quest, traced=True).beginning).build(meter)


class _SystemBuilder:
    """`pins` has, for a cut point that is split, the key by whose values it is."""

    def __init__(self, quest: Quest, rules: Rules, start: Position) -> None:
        self.program = Program.of(quest)
        self.layout = MemoryLayout(ValueRanges.of_quest(quest))
        self.rules = rules
        self.pins: dict[CutPoint, str] = {}
        self.has_unlisted_names = False
        self._quest = quest
        self._start = start
        self._stations = {id(each.authored) for each in survey(quest).stations}
        self._answers = Answers(quest, [rule.expression for rule in rules if rule.expression])
        self._making = self._first = CodeStep(None)
        self._steps: dict[CutPoint, CodeStep] = {}
        self._waiting, self._is_waiting = deque([self._first]), {self._first}
        # The steps to make again when a key is revised, or a step is split.
        self._dependents: dict[str | CodeStep, dict[CodeStep, None]] = defaultdict(dict)
        self._asked_for: set[str] = set()
        self._pinned: dict[CutPoint, set[ValueCase]] = defaultdict(set)
        self._numbers: dict[object, int] = {}
        self._screens: dict[str, list[Routine]] = {}

    def build(self, meter: Meter) -> StepSystem:
        revisions = Counter[str]()
        while self._waiting:
            while self._waiting:
                meter.check(len(self._steps) * _BYTES_A_STEP)
                self._is_waiting.remove(step := self._waiting.pop())
                self._make(step)
            revised, self.layout.revised = sorted(self.layout.revised), set()
            revisions.update(revised)
            self.layout.closed.update(key for key in revised if revisions[key] > _MOST_REVISIONS)
            for key in revised:
                self._make_dependents_again(key)
        return StepSystem(self._first, self.layout, self._hints())

    def _make(self, step: CodeStep) -> None:
        self._making = step
        step.transitions, step.sightings, step.rolls, step.shows, step.jumps = [], [], [], terms.FALSE, 0
        if step.start is None:
            StepMaker(self, step).make_first(self._start)
        elif step.start not in self.pins:
            try:
                StepMaker(self, step).make(step.start)
            except PinNeededError as needed:
                self.pins[step.start] = needed.key
                self._make_dependents_again(step)

    def _make_dependents_again(self, cause: str | CodeStep) -> None:
        for step in self._dependents.pop(cause, ()):
            self._queue(step)

    def _queue(self, step: CodeStep) -> None:
        if step not in self._is_waiting:
            self._is_waiting.add(step)
            self._waiting.appendleft(step)

    def _hints(self) -> list[Term]:
        """The rules as formulas, at each station where they differ."""
        found = []
        for place, cut in {cut.place: cut for cut in self._steps}.items():
            maker = StepMaker(self, CodeStep(cut._replace(pinned=())))
            for rule in self.rules.checks:
                if rule.expression and (rule.kind != "at" or place in rule.places or not rule.places):
                    try:
                        path = CodePath((), {}, place, (), {}, {})
                        check = maker.translation(path, self.program.outside).check(rule.expression)
                    except PinNeededError:
                        continue
                    found.append(terms.negation(check) if rule.kind == "never" else check)
        return list(dict.fromkeys(found))

    def step_at(self, cut: CutPoint) -> CodeStep:
        if cut not in self._steps:
            self._steps[cut] = CodeStep(cut)
            self._queue(self._steps[cut])
        self._dependents[self._steps[cut]][self._making] = None
        return self._steps[cut]

    def may_pin(self, cut: CutPoint, case: ValueCase) -> bool:
        pinned, most = self._pinned[cut], _MOST_PINNED_NUMBERS if isinstance(case, NumberValue) else _MOST_PINNED_TEXTS
        if len(pinned) < most and not (isinstance(case[0], str) and len(case[0]) > _LONGEST_PINNED_TEXT):
            pinned.add(case)
        return case in pinned

    def depend_on(self, key: str) -> None:
        self._dependents[key][self._making] = None

    def ask_for(self, key: str) -> None:
        """Visits and the last station are only kept once something reads them."""
        if key not in self._asked_for and (key == LAST or key.startswith((VISITS, ALL_VISITS))):
            self._asked_for.add(key)
            self._make_dependents_again(key)

    def is_asked_for(self, key: str) -> bool:
        self.depend_on(key)
        return key in self._asked_for

    def note_unlisted_names(self) -> None:
        if not self.has_unlisted_names:
            self.has_unlisted_names = True
            self.layout.revised.add(ALL_KEYS)

    def all_keys(self) -> list[str]:
        self.depend_on(ALL_KEYS)
        return list(self.layout.variables)

    def has_read(self, routine: Routine) -> bool:
        return id(routine.station) in self._stations

    def frame_number(self, calls: tuple[OpenCall, ...]) -> int:
        return self._numbers.setdefault(calls, len(self._numbers))

    def flag_of(self, thing: object) -> str:
        return f"{FLAG}{self._numbers.setdefault(thing, len(self._numbers))}"

    def answers_to(self, move: OfferedMove) -> list[str]:
        offer = Offer(offer_op(move), move.routine, move.target or "", move.input_key, "", (), "")
        likely = takewhile(lambda answer: answer != AWKWARD[0], self._answers.at(self._start, offer))
        return list(dict.fromkeys([*map(str.strip, list(likely)[:_MOST_ANSWERS]), ""]))

    def screens_at(self, place: Place) -> list[Routine]:
        if place.chapter not in self._screens:
            found = screens_in(linked_chapters(self._quest, self._quest.chapter_or_main(place.chapter))).values()
            self._screens[place.chapter] = [self.program.routine(each.chapter, each.station) for each in found]
        return self._screens[place.chapter]
