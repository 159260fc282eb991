"""Text to nodes: templates are split by the scanner, expressions are parsed by the grammar."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import cast

from questml import limits
from questml.expressions.explaining import OPERATORS, explain, function_name
from questml.expressions.functions import CALLABLE
from questml.expressions.grammar import OPERAND, ShapeError, parse_shape
from questml.expressions.nodes import Binary, Call, Expression, Form, Literal, Template, Unary, Visits
from questml.expressions.operators import RELATION_PAIRS, RELATIONS, BinaryOperator, UnaryOperator
from questml.expressions.references import VISITS, reference_for
from questml.expressions.scanning import (
    ANGLE_CALL,
    ESCAPES,
    QUOTES,
    VISITS_CALL,
    Scanner,
    Span,
    may_hold_placeholders,
)
from questml.expressions.scanning import ExpressionError as ExpressionError
from questml.expressions.values import DIRECTION_MARKS, LARGEST

_TOKEN = re.compile(
    rf"""[\s{DIRECTION_MARKS}]*+(?:(?P<name>\[) | (?P<number>[0-9]+(?:\.[0-9]*)?|\.[0-9]+) | (?P<string>[{QUOTES}])
    | (?P<angle>{ANGLE_CALL}) | (?P<visits>{VISITS_CALL}) | (?P<truth>(?i:true|false)(?!\w))
    | (?P<other>(?i:and|or|xor|not|mod|equal|lower|below|greater|above)(?=[0-9])|\w+|&&|\|\||[=!]=|\S))""",
    re.VERBOSE,
)
_IF = re.compile(r"\{\s*(?i:if)(?!\w)")
_PLAIN_NAME = re.compile(r"\[(\w[^\[\]{<]{0,198})\]")

# Whether the quest sets a variable with this key. `[be verbose]` is then that variable, even while it is unset.
IsVariable = Callable[[str], bool]


def parse_expression(text: str, is_variable: IsVariable | None = None) -> Expression:
    return ExpressionParser(text, is_variable).expression(0, len(text))


def parse_template(text: str, is_variable: IsVariable | None = None) -> Expression:
    """A Literal or a Template."""
    if not may_hold_placeholders(text):
        return Literal(text)
    return _prose_with_variables(text) or ExpressionParser(text, is_variable).template(0, len(text))


def parse_name(text: str, is_variable: IsVariable | None = None) -> Expression:
    """The name in a setter or an input, as it would stand between brackets."""
    parser = ExpressionParser(text, is_variable)
    return parser.template(*parser.trimmed(0, len(text)), in_name=True)


def placeholder_spans(template: str) -> Iterator[Span]:
    """The parts of a template that are not plain text, up to the first that is too broken to tell."""
    if may_hold_placeholders(template):
        with suppress(ExpressionError):
            yield from ExpressionParser(template).placeholders(0, len(template))


def plain_text(template: str) -> str | None:
    """What a template prints, if that is always the same."""
    pieces, at = [], 0
    try:
        for start, end in ExpressionParser(template).placeholders(0, len(template)):
            if end - start != 2 or template[start:end] not in ESCAPES:
                return None
            pieces.append(template[at : start + 1])
            at = end
    except ExpressionError:
        return None
    return "".join(pieces) + template[at:]


def _prose_with_variables(text: str) -> Template | None:
    """Most templates hold nothing but prose and plain `[names]`, and one split reads them. None for any other."""
    parts: list[Expression] = []
    for index, piece in enumerate(_PLAIN_NAME.split(text)):
        if index % 2:
            reference = _plain_reference(piece.rstrip())
            if isinstance(reference, Form):
                return None
            parts.append(reference)
        elif may_hold_placeholders(piece):
            return None
        elif piece:
            parts.append(Literal(piece))
    return Template(tuple(parts))


@lru_cache(maxsize=4096)
def _plain_reference(name: str) -> Expression:
    return ExpressionParser(name).reference(0, len(name))


class ExpressionParser:
    """Each method reads the part of the text from `start` to `stop`, so errors know their offset in the whole."""

    def __init__(self, text: str, is_variable: IsVariable | None = None) -> None:
        self.text = text
        self.is_variable = is_variable
        self.scanner = Scanner(text)
        self.depth = 0
        self.operator_count = 0
        self._calls: dict[Span, bool] = {}

    def placeholders(self, start: int, stop: int, *, in_name: bool = False) -> Iterator[Span]:
        return self.scanner.placeholders(start, stop, self.is_call, in_name=in_name)

    def is_call(self, start: int, stop: int) -> bool:
        if (start, stop) not in self._calls:
            trial = ExpressionParser(self.text)
            trial.scanner, trial.depth, trial._calls = self.scanner, self.depth, self._calls
            try:
                trial.call_in_template(start, stop)
                self._calls[start, stop] = True
            except ExpressionError:
                self._calls[start, stop] = False
        return self._calls[start, stop]

    def trimmed(self, start: int, stop: int) -> Span:
        piece = self.text[start:stop]
        start += len(piece) - len(piece.lstrip())
        return start, start + len(piece.strip())

    def descend(self, at: int) -> None:
        self.depth += 1
        if self.depth > limits.BRACKETS.most:
            raise ExpressionError(limits.BRACKETS.exceeded_by("this expression"), at, at + 1, may_be_prose=False)

    def template(self, start: int, stop: int, *, in_name: bool = False) -> Expression:
        parts: list[Expression] = []
        plain: list[str] = []
        for opening, end in self.placeholders(start, stop, in_name=in_name):
            written = self.text[opening:end]
            plain.append(self.text[start:opening])
            start = end
            if written in ESCAPES:
                plain.append(written[0])
            elif not written[1:-1].strip():
                plain.append(written)
            else:
                if before := "".join(plain):
                    parts.append(Literal(before))
                parts.append(self.name(opening, end) if written[0] == "[" else self.call_in_template(opening, end))
                plain = []
        rest = "".join(plain) + self.text[start:stop]
        if not parts:
            return Literal(rest)
        return Template((*parts, Literal(rest)) if rest else tuple(parts))

    def call_in_template(self, start: int, stop: int) -> Expression:
        if self.depth == 0:
            self.operator_count = 0
        try:
            is_bare = self.text[start + 1] == "="
            call = _in_range(self.expression(start + 2, stop - 1)) if is_bare else self.expression(start, stop)
        except ExpressionError as error:
            if _IF.match(self.text, start) and self.scanner.colon_after(start + 1):
                cure = "elsewhere write {if check, 'a', 'b'}"
                message = f"{{if check: a|b}} stands whole in one text, label or hint, or in one style of it; {cure}"
                raise ExpressionError(message, start, stop, may_be_prose=False) from None
            raise error.in_prose(self.text[start], error.start, error.end) from None
        return replace(call, written=self.text[start:stop]) if isinstance(call, Call) else call

    def name(self, start: int, stop: int) -> Expression:
        """`[…]`, with its brackets."""
        self.descend(start)
        inner = self.text[start + 1 : stop - 1].strip()
        if not inner:
            raise ExpressionError("there is no name between these brackets", start, stop)
        is_plain = len(inner) < 200 and not may_hold_placeholders(inner)
        node = _plain_reference(inner) if is_plain else self.reference(*self.trimmed(start + 1, stop - 1))
        self.depth -= 1
        if isinstance(node, Form) and self.is_variable and (key := node.whole.key) and self.is_variable(key):
            return node.whole
        return node

    def reference(self, start: int, stop: int) -> Expression:
        """What stands between brackets: a built-in, a variable, or a form such as `n format 00`."""
        if visits := VISITS.fullmatch(self.text, start, stop):
            return Visits(self.template(*self.trimmed(*visits.span(1)), in_name=True))
        return reference_for(self.template(start, stop, in_name=True))

    def expression(self, start: int, stop: int, *, in_angles: bool = False) -> Expression:
        tokens, spans, operands = self.tokenize(start, stop)
        if in_angles:
            tokens, spans = ["{", *tokens, "}"], [(start - 1, start), *spans, (stop, stop + 1)]
        if tokens == [OPERAND]:
            return operands[0]
        try:
            instructions = parse_shape(" ".join(tokens))
        except ShapeError as error:
            raise explain(self.text, tokens, spans, error.token) from None
        stack: list[Expression] = []
        waiting = iter(operands)
        for name, count, token in instructions:
            if name == OPERAND:
                stack.append(next(waiting))
            elif token is not None:
                first = len(stack) - count
                stack[first:] = [self.call(spans[token], tuple(stack[first:]))]
            elif count == 1:
                stack[-1] = Unary(cast(UnaryOperator, name), stack[-1])
            else:
                right, left = stack.pop(), stack.pop()
                sides = (_in_range(left), _in_range(right)) if name == "&" else (left, right)
                stack.append(Binary(cast(BinaryOperator, name), *sides))
        return stack[0]

    def tokenize(self, at: int, stop: int) -> tuple[list[str], list[Span], list[Expression]]:
        """The tokens of the shape, where each stands, and the operands that were taken out."""
        tokens: list[str] = []
        spans, operands = [], []
        outer_depth = self.depth
        while found := _TOKEN.match(self.text, at, stop):
            kind = found.lastgroup or ""
            start, at = found.span(kind)
            if kind == "other":
                token = found[kind].lower()
                if not _adds_nothing(tokens[-1] if tokens else "", token):
                    self.count(token, start, outer_depth)
                tokens.append("?" if token == OPERAND else token)
            else:
                operand, at = self.operand(kind, start, at, stop)
                tokens.append(OPERAND)
                operands.append(operand)
            spans.append((start, at))
        self.depth = outer_depth
        return tokens, spans, operands

    def count(self, token: str, at: int, outer_depth: int) -> None:
        if token in ("(", "{"):
            self.descend(at)
        elif token in (")", "}"):
            self.depth = max(outer_depth, self.depth - 1)
        elif token in OPERATORS or token == ",":
            self.operator_count += 1
            if self.operator_count > limits.OPERATORS.most:
                message = limits.OPERATORS.exceeded_by("this expression") + "; work out a part of it in a step before"
                raise ExpressionError(message, at, at + len(token), may_be_prose=False)

    def operand(self, kind: str, start: int, end: int, stop: int) -> tuple[Expression, int]:
        """The operand whose first token runs from `start` to `end`, and where it ends."""
        if kind == "truth":
            return Literal(self.text[start] in "tT"), end
        if kind == "number":
            if end - start > 300:
                raise ExpressionError("this number is too long", start, end)
            return Literal(float(self.text[start:end])), end
        if kind == "name":
            if closed := self.scanner.name_end(start, stop):
                return self.name(start, closed), closed
            raise ExpressionError("this name is never closed; end it with ]", start, end)
        self.descend(start)
        if kind == "string":
            end = self.scanner.string_end(start, stop)
            node = self.template(start + 1, end - 1)
        elif kind == "angle":
            end = self.scanner.call_end(start, stop)
            node = self.expression(start + 1, end - 1, in_angles=True)
        else:
            end = self.scanner.call_end(start, stop)
            node = self.reference(*self.trimmed(start + 1, end - 1))
            if not isinstance(node, Visits):
                raise ExpressionError("visits are asked for as in {visits(start)}", start, end)
        self.depth -= 1
        return node, end

    def call(self, span: Span, arguments: tuple[Expression, ...]) -> Call:
        name = function_name(self.text, span)
        function = CALLABLE[name]
        if not function.fewest <= len(arguments) <= function.most:
            message = f"{name} takes {function.takes}, not {len(arguments)}, as in {function.example}"
            raise ExpressionError(message, *span, "wrong-arguments")
        return Call(name, tuple(map(_in_range, arguments)))


def _in_range(node: Expression) -> Expression:
    """A number that is too large may be a bound or be compared with, but it would print with wrong digits.

    With a sign before it, it is a result, and fails the turn like any other that is too large.
    """
    is_too_large = isinstance(node, Literal) and isinstance(node.value, float) and node.value > LARGEST
    return Unary("plus", node) if is_too_large else node


def _adds_nothing(previous: str, token: str) -> bool:
    """Whether a token only looks like one more operator: the function `lower`, or the second half of `>=`."""
    if token not in RELATIONS:
        return False
    return previous == "{" or RELATIONS.get(previous, "?") + RELATIONS[token] in RELATION_PAIRS
