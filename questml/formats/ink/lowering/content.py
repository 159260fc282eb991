"""Text, conditions and sequences. Those that hold only text stay in their line, and the others become steps."""

from questml.diagnostics import Location
from questml.formats.ink import formulas, steps, tree
from questml.formats.ink.formulas import FALSE, TRUE, TRUTH, WHOLE, Formula, binary, number
from questml.formats.ink.lowering.context import InkRefusal
from questml.formats.ink.lowering.expressions import ExpressionLowering
from questml.formats.ink.lowering.lists import InkValue, ListValue
from questml.formats.ink.steps import FlowBranch, FlowIf, FlowSet, FlowStep, FlowText, FlowVariation, Inline
from questml.formats.ink.tree import InkBranch, InkNode, is_line_end

CAPTURED = "text so far"
# A chain with more branches than this is easier to read as steps.
_MOST_IN_LINE = 4


class ContentLowering(ExpressionLowering):
    """`varies_freely` is false where a sequence of QML would not move on as ink's does."""

    varies_freely = True
    function_station = ""  # That of the function whose copy is being lowered.

    def statement(self, node: InkNode) -> None:
        raise NotImplementedError

    def block(self, nodes: list[InkNode]) -> list[FlowStep]:
        raise NotImplementedError

    def content(self, nodes: list[InkNode]) -> None:
        outer = self.at
        for node in nodes:
            # What stands in place of a call is found at that call.
            self.at = outer if self._is_in_place() else node.at
            try:
                self._node(node)
            except InkRefusal as refusal:
                self.refuse(str(refusal), node.at)
        self.at = outer

    def _is_in_place(self) -> bool:
        return self.scope.flow.is_function and self.scope.station != self.function_station

    def _node(self, node: InkNode) -> None:
        match node:
            case tree.InkText():
                self.show(node.text)
            case tree.InkSign(kind="glue"):
                self.show(steps.GLUE)
            case tree.InkSign(kind="line end"):
                if steps.runs_off(self.steps):
                    self.steps.append(steps.FlowLineEnd(self.at, self.is_capturing))
            case tree.InkComment():
                self.steps.append(steps.FlowComment(self.at, node.text))
            case tree.InkTag() | tree.InkPrint() | tree.InkCondition() | tree.InkSequence():
                effects = self.effects
                with self.collecting() as found:
                    self._computed(node)
                self._add(found, is_pure=effects == self.effects)
            case _:
                self.statement(node)

    def show(self, piece: Inline) -> None:
        if self.steps and isinstance(last := self.steps[-1], FlowText):
            last.content.append(piece)
        else:
            self.steps.append(FlowText(self.at, [piece], self.is_capturing))

    def _add(self, found: list[FlowStep], *, is_pure: bool) -> None:
        """Steps that only work out a value go before the text that is open, so that it stays in one piece."""
        if is_pure and self.steps and isinstance(self.steps[-1], FlowText):
            quiet = 0
            while quiet < len(found) and all(isinstance(each, FlowSet | FlowIf) for each in steps.walk([found[quiet]])):
                quiet += 1
            self.steps[-1:-1], found = found[:quiet], found[quiet:]
        for step in found:
            if isinstance(step, FlowText) and self.steps and isinstance(last := self.steps[-1], FlowText):
                last.content += step.content
            else:
                self.steps.append(step)

    def _computed(self, node: InkNode) -> None:
        if isinstance(node, tree.InkTag):
            self.show(self.tag(node))
        elif isinstance(node, tree.InkPrint):
            value = self.value(node.expression)
            words = self.list_words(value) if isinstance(value, ListValue) else self.as_words(value)
            if words.constant != "":
                self.show(words.constant if isinstance(words.constant, str) else words)
        elif isinstance(node, tree.InkCondition):
            subject = self.value(node.subject) if node.subject else None
            if isinstance(subject, Formula):
                subject = self.repeatable(subject)
            if subject and self.functions.calls_in(list(tree.walk(each.test for each in node.branches))):
                subject = self.kept_value(subject)
            self._branch(node, self._branches(node.branches, subject))
        elif isinstance(node, tree.InkSequence):
            self._sequence(node)

    def tag(self, node: tree.InkTag) -> steps.FlowTag:
        return steps.FlowTag(node.at, self.captured(node.content))

    def _branches(self, branches: list[InkBranch], subject: InkValue | None) -> list[FlowBranch]:
        """A test that calls a function starts a chain of its own, in an `else` of the chain before."""
        found: list[FlowBranch] = []
        chain, above_chain = found, self.steps
        inner: list[tuple[list[FlowStep], FlowIf]] = []  # Each goes below the steps that its tests need.
        for at, test, content in branches:
            effects = self.effects
            with self.collecting() as needed:
                check = self._test(test, subject)
            if needed and chain and self.effects > effects:
                chain.append(FlowBranch(at.implied(), None, needed))
                chain, above_chain = [], needed
                inner.append((needed, FlowIf(at, chain)))
            else:
                above_chain += needed
            chain.append(FlowBranch(self.at.implied() if self._is_in_place() else at, check, self.block(content)))
            if check is None:
                break
        for block, step in inner:
            block.append(step)
        return found

    def _test(self, test: InkNode | None, subject: InkValue | None) -> Formula | None:
        if test is None or subject is None:
            return self.check(test) if test else None
        return self.scalar(self.operate(subject, "==", self.value(test)), "==")

    def _branch(self, node: InkNode, branches: list[FlowBranch]) -> None:
        if not branches or branches[0].check is None:
            self.steps += branches[0].steps if branches else []
            return
        parts = [_text_of(each.steps) for each in branches]
        has_dice = any(each.check and formulas.DICE in each.check.reads for each in branches)
        has_glue = self.is_capturing and any(steps.GLUE in part for part in parts if part)
        if None in parts or len(parts) > _MOST_IN_LINE or has_dice or has_glue or _depth(parts) > _MOST_IN_LINE:
            self.steps.append(FlowIf(self.at, branches))
            return
        rest: list[tuple[Location, list[Inline]]] = []
        for branch, part in zip(branches[::-1], parts[::-1], strict=True):
            own = [(branch.at, part or [])]
            rest = (
                [(branch.at.implied(), [FlowVariation(node, "if", branch.check, own + rest)])] if branch.check else own
            )
        self.show(rest[0][1][0])

    def _sequence(self, node: tree.InkSequence) -> None:
        is_lines = all(len(part) > 1 and is_line_end(part[0]) and is_line_end(part[-1]) for part in node.parts)
        parts = [self.block(part[1:-1] if is_lines else part) for part in node.parts]
        places = [part[0].at if part else node.at for part in node.parts]
        texts = [_text_of(part) for part in parts]
        line_end: list[InkNode] = [tree.InkSign(node.at, "line end")] if is_lines else []
        self.content(line_end)
        kind = ("shuffle" if node.is_shuffled else "cycle") if node.kind == "cycle" else "first"
        copies = self.count_copies(self.scope.flow)
        is_native = self.varies_freely and copies < 2 and node not in self.facts.counted_sequences
        if is_native and None not in texts and (kind == "shuffle" or not node.is_shuffled) and _depth(texts) < 8:
            shown = [(at, text or []) for at, text in zip(places, texts, strict=True)]
            extra = node.at.implied()
            if node.kind == "once":
                shown.append((extra, []))
            elif len(shown) == 1:  # QML's has two parts at least.
                shown.append((extra, shown[0][1]))
            self.show(FlowVariation(node, kind, None, shown))
        else:
            self.facts.learn(self.facts.counted_sequences, node)
            index = self._move_on(node)
            checks = [binary(index, "=", number(at)) for at in range(1, len(parts) + 1)]
            self._branch(node, [each for each in map(FlowBranch, places, checks, parts) if each.steps])
        self.content(line_end)

    def _move_on(self, node: tree.InkSequence) -> Formula:
        """Gives the number of the part to show."""
        self.effects += 1
        name, size = self.names.variable(node, f"sequence in {self.scope.flow.path or 'start'}"), len(node.parts)
        count = formulas.variable(name, WHOLE)
        if node.kind == "cycle":
            following = binary(binary(count, "mod", number(size)), "+", number(1))
        else:
            last = number(size + (node.kind == "once"))
            following = formulas.function("min", WHOLE, binary(count, "+", number(1)), last)
        self.steps.append(FlowSet(self.at, "number", name, following))
        if not node.is_shuffled:
            return count
        if node.kind == "stopping":
            size -= 1  # The last part is not shuffled.
        states = [self.names.variable((node, at), f"{name} showed {at}") for at in range(1, size + 1)]
        shown = [formulas.variable(each, TRUTH) for each in states]
        forget = (FlowSet(self.at, "state", each, FALSE) for each in states)
        self.steps.append(steps.when(self.at, binary(count, "=", number(1)), *forget))
        left = formulas.function("max", WHOLE, binary(number(size + 1), "-", count), number(1))
        index = self.kept(formulas.either(binary(count, ">", number(size)), count, self.nth_of(left, shown)))
        for at, state in enumerate(states, 1):
            self.steps.append(
                steps.when(self.at, binary(index, "=", number(at)), FlowSet(self.at, "state", state, TRUE))
            )
        return index

    def captured(self, nodes: list[InkNode]) -> Formula:
        """The string that this content would show."""
        content = self.label(nodes, varies_freely=False)
        self.warn_of_lost_tags(content)
        return steps.as_string(content)

    def label(self, nodes: list[InkNode], *, varies_freely: bool) -> list[Inline]:
        """Content as one piece, after the steps that it needs."""
        if len(nodes) == 1 and isinstance(only := nodes[0], tree.InkText):
            return [only.text]
        outer = self.is_capturing, self.varies_freely
        self.is_capturing, self.varies_freely = True, varies_freely
        with self.collecting() as found:
            self.content(nodes)
        self.is_capturing, self.varies_freely = outer
        last = found.pop() if found and isinstance(found[-1], FlowText) else None
        content = last.content if isinstance(last, FlowText) else []
        if not any(map(self._adds_text, steps.walk(found))):
            self.steps += found
            return content
        for text in (each for each in steps.walk(found) if isinstance(each, FlowText)):
            for each in steps.walk_inline(text.content):
                if isinstance(each, FlowVariation) and not each.check:
                    self.facts.learn(self.facts.counted_sequences, each.node)
        name = self.names.own(CAPTURED)
        so_far = formulas.variable(name, formulas.TEXT)
        before = self.kept(so_far) if self.is_capturing or self.scope.flow.is_function else None
        self.steps += [FlowSet(self.at, "string", name, formulas.string("")), *found]
        words = self.kept(so_far)
        self.steps += [FlowSet(self.at, "string", name, before)] if before else []
        return [words, *content]

    def _adds_text(self, step: FlowStep) -> bool:
        if isinstance(step, steps.FlowLink) and step.kind == "function":
            return self.copies[step.places[0]].is_capturing
        return isinstance(step, FlowText)


def _text_of(block: list[FlowStep]) -> list[Inline] | None:
    """None if it is more than a piece of a line."""
    if not block:
        return []
    return block[0].content if len(block) == 1 and isinstance(block[0], FlowText) else None


def _depth(parts: list[list[Inline] | None]) -> int:
    inner = (each for part in parts for each in part or [] if isinstance(each, FlowVariation))
    return max((1 + _depth([part for _, part in each.parts]) for each in inner), default=0)
