"""Text that goes into a string or a label, piece by piece. A line end that ink would keep there becomes a space."""

from itertools import groupby

from questml.formats.ink import formulas
from questml.formats.ink.fitting.calls import Replacements
from questml.formats.ink.fitting.graph import StepGraph
from questml.formats.ink.fitting.texts import shows_something
from questml.formats.ink.formulas import FALSE, TEXT, TRUE, TRUTH, Formula, all_of, any_of, negation
from questml.formats.ink.lowering.content import CAPTURED
from questml.formats.ink.lowering.context import LoweringContext
from questml.formats.ink.steps import GLUE, FlowLineEnd, FlowLink, FlowSet, FlowStep, FlowText, Inline, as_string


def fit_strings(context: LoweringContext, graph: StepGraph) -> Replacements:
    return _StringFitter(context, graph).fit()


class _StringFitter:
    def __init__(self, context: LoweringContext, graph: StepGraph) -> None:
        self.context = context
        self.graph = graph
        self.line_ends = [each for each in graph.next if isinstance(each, FlowLineEnd) and each.is_captured]
        self.so_far, self.at_call = (self._own(name, TEXT) for name in (CAPTURED, "text before the call"))
        self.has_ended, self.is_glued = (self._own(name, TRUTH) for name in ("line has ended", "text is glued"))

    def _own(self, name: str, kinds: formulas.Kinds) -> Formula:
        return formulas.variable(self.context.names.own(name), kinds)

    def fit(self) -> Replacements:
        texts = [each for each in self.graph.next if isinstance(each, FlowText) and each.is_captured]
        found: Replacements = {text: self._adding(text) for text in texts}
        if self.line_ends:
            self.context.at = self.line_ends[0].at
            self.context.note_once("in a string or a label, a line end of this function becomes a space")
            found |= self._keep_line_ends({self.graph.station[each].place for each in (*texts, *self.line_ends)})
        return found

    def _adding(self, text: FlowText) -> list[FlowStep]:
        self.context.warn_of_lost_tags(text.content)
        if not self.line_ends:
            return [_setting(text, self.so_far, as_string([self.so_far, *text.content]))]
        steps: list[FlowStep] = []
        for is_glue, pieces in groupby(text.content, lambda piece: piece is GLUE):
            words: list[Inline] = list(pieces)
            is_blank = FALSE if is_glue else negation(shows_something(words))
            if not is_glue:
                gap = all_of([self.has_ended, negation(is_blank)])
                space = formulas.either(gap, formulas.string(" "), formulas.string(""))
                steps.append(_setting(text, self.so_far, as_string([self.so_far, space, *words])))
            steps.append(_setting(text, self.has_ended, all_of([self.has_ended, is_blank])))
            steps.append(_setting(text, self.is_glued, TRUE if is_glue else all_of([self.is_glued, is_blank])))
        return steps

    def _keep_line_ends(self, places: set[object]) -> Replacements:
        """They count only between words of their own function."""
        has_printed, found = formulas.binary(self.so_far, "<>", self.at_call), Replacements()
        for step, station in self.graph.station.items():
            if isinstance(step, FlowLineEnd) and step.is_captured:
                counts = all_of([has_printed, negation(self.is_glued)])
                found[step] = [_setting(step, self.has_ended, any_of([self.has_ended, counts]))]
            elif isinstance(step, FlowSet) and f"[{step.name}]" == self.so_far.text:
                found[step] = [step, _setting(step, self.has_ended, FALSE)]
            elif isinstance(step, FlowLink) and step.kind == "function" and step.places[0] in places:
                step.arguments.append(_setting(step, self.at_call, self.so_far))
            elif (
                isinstance(step, FlowLink) and step.kind == "return" and station.is_function and station.place in places
            ):
                found[step] = [_setting(step, self.has_ended, all_of([self.has_ended, negation(has_printed)])), step]
        return found


def _setting(step: FlowStep, variable: Formula, value: Formula) -> FlowSet:
    return FlowSet(step.at, formulas.setter_for(variable.kinds), variable.text[1:-1], value)
