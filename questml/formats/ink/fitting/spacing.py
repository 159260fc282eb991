"""Line ends. In ink, text runs on until a line ends. In QML, a jump starts a paragraph unless there is glue.

So it is worked out how the text before each text can end. Where that may be either way, a state tells in play.
"""

from collections import defaultdict
from enum import IntEnum, auto
from itertools import takewhile
from typing import NamedTuple

from questml.formats.ink import formulas
from questml.formats.ink.fitting.calls import Replacements
from questml.formats.ink.fitting.graph import StepGraph, is_link, reach
from questml.formats.ink.fitting.texts import (
    SPACE,
    glued,
    may_be_blank,
    only_if,
    shows_something,
    with_single_spaces,
    without_indent,
)
from questml.formats.ink.formulas import FALSE, TRUE, TRUTH, Formula
from questml.formats.ink.lowering.context import LoweringContext
from questml.formats.ink.steps import (
    GLUE,
    FlowGlue,
    FlowLineEnd,
    FlowLink,
    FlowSet,
    FlowStep,
    FlowTag,
    FlowText,
    FlowVariation,
    Inline,
    walk_inline,
)


class TextEnd(IntEnum):  # It is hashed far faster than a plain Enum.
    NOTHING = auto()
    NEW_LINE = auto()
    TAG = auto()  # At the start of a line.
    OPEN = auto()
    GLUED = auto()


class TextSoFar(NamedTuple):
    """Line ends count in a function only between words of its own, so only once it `has_printed`."""

    end: TextEnd
    has_printed: bool = True
    ends_in_space: bool = False


_NEW_LINE = TextSoFar(TextEnd.NEW_LINE)
_ENDED, _JOINING = {TextEnd.NEW_LINE, TextEnd.TAG}, {TextEnd.OPEN, TextEnd.GLUED}


class TextFlow:
    """What may come `before` each step."""

    def __init__(self, context: LoweringContext, graph: StepGraph) -> None:
        self.context = context
        self.graph = graph
        self.before: dict[FlowStep, set[TextSoFar]] = defaultdict(set)
        self._callers: dict[FlowStep, list[FlowLink]] = defaultdict(list)
        for call in (each for each in graph.calls if each.kind == "function"):
            for end in graph.exits(call):
                self._callers[end].append(call)
        starts = [graph.start, *(each.steps[0] for each in graph.choices if each.label is not None)]
        self._waiting: list[FlowStep] = []
        self._pass(starts, {TextSoFar(TextEnd.NOTHING)})
        while self._waiting:
            self._follow(self._waiting.pop())

    def ends(self, step: FlowStep) -> set[TextEnd]:
        return {each.end for each in self.before[step]}

    def _pass(self, steps: list[FlowStep], texts: set[TextSoFar]) -> None:
        for step in steps:
            if not texts <= self.before[step]:
                self.before[step] |= texts
                self._waiting.append(step)

    def _follow(self, step: FlowStep) -> None:
        texts = self.before[step]
        if isinstance(step, FlowLink) and step.kind == "function":
            self._pass(self.graph.entered(step), {each._replace(has_printed=False) for each in texts})
            self._come_back(step)
        elif step in self._callers:
            for call in self._callers[step]:
                self._come_back(call)
        else:
            self._pass(self.graph.following[step], self.after(step, texts))

    def _come_back(self, call: FlowLink) -> None:
        for text in [each for end in self.graph.exits(call) for each in self.before[end] if self.before[call]]:
            if text.has_printed:
                self._pass(self.graph.next[call], {TextSoFar(TextEnd.OPEN) if text.end in _ENDED else text})
            else:
                self._pass(self.graph.next[call], {each._replace(ends_in_space=False) for each in self.before[call]})

    def after(self, step: FlowStep, texts: set[TextSoFar]) -> set[TextSoFar]:
        if isinstance(step, FlowText):
            return self._after_content(step, step.content, texts)
        if isinstance(step, FlowLineEnd):
            return {_NEW_LINE if each.end is TextEnd.OPEN and each.has_printed else each for each in texts}
        return texts

    def _after_content(self, step: FlowText, content: list[Inline], texts: set[TextSoFar]) -> set[TextSoFar]:
        for piece in content:
            if isinstance(piece, str):
                texts = {TextSoFar(TextEnd.OPEN, True, piece[-1] in " \t")} if piece.strip(" \t") else texts
            elif isinstance(piece, FlowVariation):
                parts = [part for _, part in piece.parts]
                parts += [[]] if piece.check and len(parts) == 1 else []
                texts = {each for part in parts for each in self._after_content(step, part, texts)}
            elif isinstance(piece, FlowGlue):
                self._warn(step, texts, TextEnd.TAG, "ink does not glue across a tag on a line of its own")
                texts = {each._replace(end=TextEnd.GLUED) for each in texts}
            elif isinstance(piece, FlowTag):
                self._warn(step, texts, TextEnd.GLUED, "after glue and a tag, ink loses the scene's later line ends")
                texts = {each._replace(end=TextEnd.TAG) if each.end in _ENDED else each for each in texts}
            else:
                shown = {TextSoFar(TextEnd.OPEN)}
                texts = texts | shown if may_be_blank([piece]) else shown
        return texts

    def _warn(self, step: FlowText, texts: set[TextSoFar], end: TextEnd, why: str) -> None:
        if any(each.end is end for each in texts):
            self.context.warn(f"lines may be joined otherwise than in ink: {why}; move the tag", step.at)


def fit_spacing(context: LoweringContext, graph: StepGraph) -> Replacements:
    """Gives each text its paragraph or its glue, and takes the line ends out."""
    return _SpacingFitter(context, graph).fit()


class _SpacingFitter:
    def __init__(self, context: LoweringContext, graph: StepGraph) -> None:
        self.context = context
        self.graph = graph
        self.texts = {each: each for each in graph.next if isinstance(each, FlowText)}
        self.line_ends = {each for each in graph.next if isinstance(each, FlowLineEnd)}
        self.flow = TextFlow(context, graph)
        self.in_line = self._state("in a line")

    def _state(self, name: str) -> Formula:
        return formulas.variable(self.context.names.own(name), TRUTH)

    def fit(self) -> Replacements:
        found: Replacements = {each: [] for each in self.line_ends}
        running_on = [each for each in self.texts.values() if self._runs_on(each)]
        for text in running_on:
            text.content.append(GLUE)
        if running_on:
            self.flow = TextFlow(self.context, self.graph)
        unsure = [each for each in self.texts.values() if self._is_unsure(each)]
        found |= self._keep_state(unsure) if unsure else {}
        for text in (each for each in self.texts.values() if self._may_lose_indent(each)):
            self._count_sequences(text)
            if text in unsure and any(TextEnd.GLUED in self.flow.ends(each) for each in self._line_ends_before(text)):
                self.context.warn(
                    "a space here may show otherwise than in ink, where glue is before and after it", text.at
                )
            text.content = without_indent(text.content, self.in_line if text in unsure else FALSE, text.at) or [" "]
        spaces = {text: self._needs_space_at_end(text) for text in self.texts.values()}
        for text in self.texts.values():
            self._fit_text(text, needs_space_at_end=spaces[text])
            found |= {} if text.content else {text: []}
        return found

    def _next_events(self, text: FlowText, *, past_line_ends: bool) -> list[FlowStep]:
        def onward(step: FlowStep) -> list[FlowStep]:
            is_sure = step in self.texts and not may_be_blank(self.texts[step].content)
            is_event = is_sure or (step in self.line_ends and not past_line_ends)
            return [] if is_event else self.graph.following[step]

        found = reach(self.graph.following[text], onward)
        return [each for each in found if each in self.texts or each in self.line_ends]

    def _runs_on(self, text: FlowText) -> bool:
        """Whether its line goes on in another text, whatever happens."""
        if text.content[-1] is GLUE or (may_be_blank(text.content) and not self.flow.ends(text) <= _JOINING):
            return False
        events = self._next_events(text, past_line_ends=False)
        needy = [each for each in events if each in self.texts and self.texts[each].content[0] is not GLUE]
        has_tag = any(isinstance(piece, FlowTag) for each in needy for piece in self.texts[each].content)
        return bool(needy) and self.line_ends.isdisjoint(events) and not has_tag and not self._is_blank(text)

    def _is_blank(self, text: FlowText) -> bool:
        return all(isinstance(each, str) and may_be_blank([each]) for each in text.content)

    def _is_unsure(self, text: FlowText) -> bool:
        ends = self.flow.ends(text)
        if not (ends & _ENDED and ends & _JOINING) or text.content[0] is GLUE:
            return False
        return TextEnd.OPEN in ends or self._may_lose_indent(text)

    def _may_lose_indent(self, text: FlowText) -> bool:
        ends = self.flow.ends(text)
        if not (ends & _ENDED and may_be_blank(text.content[:1])):
            return False
        return GLUE in walk_inline(text.content) or (may_be_blank(text.content) and self._glue_may_follow(text))

    def _needs_space_at_end(self, text: FlowText) -> bool:
        if not (isinstance(last := text.content[-1], str) and last[-1:] in " \t"):
            return False
        may_run_past = self._ends_glued(text)
        ends = self.line_ends.intersection(self._next_events(text, past_line_ends=False))
        may_run_past |= any(self.graph.station[each].is_function for each in ends)
        later = [self.texts[each] for each in self._next_events(text, past_line_ends=True) if each in self.texts]
        if all(_brings_its_space(each.content) for each in later):
            return False
        if any(each in self.texts for each in self._next_events(text, past_line_ends=may_run_past)):
            return True
        return self._glue_may_follow(text)

    def _ends_glued(self, text: FlowText) -> bool:
        return any(each.end is TextEnd.GLUED for each in self.flow.after(text, self.flow.before[text]))

    def _glue_may_follow(self, text: FlowText) -> bool:
        later = (self.texts[each] for each in self._next_events(text, past_line_ends=True) if each in self.texts)
        return any(GLUE in walk_inline(each.content) for each in later)

    def _fit_text(self, text: FlowText, *, needs_space_at_end: bool) -> None:
        """QML drops the spaces at the ends of a text, unless there is glue."""
        ends, content = self.flow.ends(text), text.content
        text.starts_paragraph = bool(ends & _ENDED or not ends) and content[0] is not GLUE
        needs_space = any(each.end in _JOINING and not each.ends_in_space for each in self.flow.before[text])
        if self._is_blank(text):
            text.content = [SPACE] if needs_space and needs_space_at_end else []
            return
        if TextEnd.OPEN in ends:
            content = glued(content, only_if(self.in_line, GLUE, text.at) if ends & _ENDED else GLUE, text.at)
        if needs_space and isinstance(first := content[0], str) and first[:1] in " \t":
            content = [SPACE, first.lstrip(" \t"), *content[1:]]
        if needs_space_at_end and isinstance(last := content[-1], str):
            content = [*content[:-1], last.rstrip(" \t"), SPACE]
        text.content = with_single_spaces(content, is_after_space=not needs_space)

    def _keep_state(self, unsure: list[FlowText]) -> Replacements:
        """Sets the state on every way to these texts."""
        graph, found = self.graph, Replacements()

        def earlier(step: FlowStep) -> list[FlowStep]:
            is_set = step in self.texts and not may_be_blank(self.texts[step].content)
            return [] if is_set or (step in self.line_ends and self._printed(step) == {True}) else graph.preceding[step]

        on_the_way = reach([each for text in unsure for each in graph.preceding[text]], earlier)
        settling = [each for each in on_the_way if each in self.line_ends or self._may_trim(each)]
        has_printed = self._state("function has printed")
        is_printing_unsure = any(len(self._printed(each)) > 1 for each in settling)
        for step in settling:
            printed = has_printed if len(self._printed(step)) > 1 else TRUE if True in self._printed(step) else FALSE
            if step in self.line_ends:
                found[step] = [
                    *_setting(step, self.in_line, formulas.all_of([self.in_line, formulas.negation(printed)]))
                ]
            else:
                found[step] = [*_setting(step, self.in_line, formulas.any_of([self.in_line, printed])), step]
        for text in self.texts.values():
            states = [self.in_line] if text in on_the_way else []
            if is_printing_unsure and graph.station[text].is_function:
                states.append(has_printed)
            for state in states:
                shown = formulas.any_of([state, self._shows(text, or_glue=state is self.in_line)])
                found[text] = [*found.get(text, [text]), *_setting(text, state, shown)]
        if is_printing_unsure:
            self._tell_callers(has_printed, found)
        return found

    def _printed(self, step: FlowStep) -> set[bool]:
        return {each.has_printed for each in self.flow.before[step]} if self.graph.station[step].is_function else {True}

    def _may_trim(self, step: FlowStep) -> bool:
        """Whether it is a function's return that may take a line end back."""
        is_exit = is_link(step, "return") and self.graph.station[step].is_function
        return is_exit and any(each.has_printed and each.end in _ENDED for each in self.flow.before[step])

    def _line_ends_before(self, text: FlowText) -> set[FlowLineEnd]:
        def earlier(step: FlowStep) -> list[FlowStep]:
            return (
                [] if step in self.texts and not may_be_blank(self.texts[step].content) else self.graph.preceding[step]
            )

        return self.line_ends.intersection(reach(self.graph.preceding[text], earlier))

    def _count_sequences(self, text: FlowText) -> None:
        """No check can ask which part one of QML's shows."""
        for each in walk_inline(list(takewhile(lambda piece: may_be_blank([piece]), text.content))):
            if isinstance(each, FlowVariation) and not each.check and may_be_blank([each]):
                self.context.facts.learn(self.context.facts.counted_sequences, each.node)

    def _shows(self, text: FlowText, *, or_glue: bool) -> Formula:
        if may_be_blank(text.content):
            self._count_sequences(text)
        return shows_something(text.content, or_glue=or_glue)

    def _tell_callers(self, has_printed: Formula, found: Replacements) -> None:
        """Each function starts with nothing printed, and what it prints is printed by its caller too."""
        earlier = self._state("caller has printed")
        for link in self.graph.links:
            if link.kind == "function":
                link.arguments += _setting(link, earlier, has_printed)
        for station in (each for each in self.context.result.stations if each.is_function):
            station.steps[:0] = _setting(station.steps[0], has_printed, FALSE)
        for link in (
            each for each in self.graph.links if each.kind == "return" and self.graph.station[each].is_function
        ):
            found[link] = [
                *found.get(link, [link])[:-1],
                *_setting(link, has_printed, formulas.any_of([has_printed, earlier])),
                link,
            ]


def _brings_its_space(content: list[Inline]) -> bool:
    """As in `<> and so on`."""
    first, second = [*content, None][:2]
    return first is GLUE and isinstance(second, str) and second.startswith(" ") and not second.isspace()


def _setting(step: FlowStep, state: Formula, value: Formula) -> list[FlowSet]:
    return [] if value is state else [FlowSet(step.at, "state", state.text[1:-1], value)]
