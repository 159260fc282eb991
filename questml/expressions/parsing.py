"""Text to nodes: templates are split by the scanner, expressions are parsed by the grammar."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from questml import limits
from questml.diagnostics import nearest
from questml.expressions import nodes
from questml.expressions.functions import CALLABLE
from questml.expressions.nodes import (
    Binary,
    BuiltIn,
    Call,
    Expression,
    Form,
    Literal,
    Template,
    Unary,
    Variable,
    Visits,
)
from questml.expressions.operators import INFIXES, PREFIXES, RELATION_PAIRS, RELATIONS
from questml.expressions.scanning import ANGLE_CALL, ESCAPES, QUOTES, VISITS_CALL, Scanner, prose_hint
from questml.expressions.scanning import ExpressionError as ExpressionError
from questml.expressions.values import name_key

_TOKEN = re.compile(
    rf"""\s*(?:(?P<name>\[) | (?P<number>[0-9]+(?:\.[0-9]*)?|\.[0-9]+) | (?P<string>[{QUOTES}])
    | (?P<angle>{ANGLE_CALL}) | (?P<visits>{VISITS_CALL}) | (?P<truth>(?i:true|false)(?!\w))
    | (?P<other>(?i:and|or|xor|not|mod|equal|lower|below|greater|above)(?=[0-9])|\w+|&&|\|\||[=!]=|\S))""",
    re.VERBOSE,
)
_VISITS = re.compile(r"(?is)(?:qml)?visits\s*\((.*)\)")
_SUFFIX = re.compile(r"(?i)\s(?:(verbose)|format\s+(0{1,100}))\Z")
_PREFIX = re.compile(r"(?i)(?:number|string|state)\s+")
_BUILT_INS = {name.lower(): BuiltIn(name) for name in nodes.BUILT_INS}
_FUNCTION_NAMES = {name.lower(): name for name in CALLABLE}
_OPERATORS = {*INFIXES, *PREFIXES, *RELATIONS}

Span = tuple[int, int]
# Whether the quest sets a variable with this key. `[be verbose]` is then that variable, even while it is unset.
IsVariable = Callable[[str], bool]


def parse_expression(text: str, is_variable: IsVariable | None = None) -> Expression:
    return _Parser(text, is_variable).expression(0, len(text))


def parse_template(text: str, is_variable: IsVariable | None = None) -> Expression:
    """A Literal or a Template."""
    return _Parser(text, is_variable).template(0, len(text)) if _may_hold_placeholders(text) else Literal(text)


def parse_name(text: str, is_variable: IsVariable | None = None) -> Expression:
    """The name in a setter or an input, as it would stand between brackets."""
    parser = _Parser(text, is_variable)
    return parser.template(*parser.trimmed(0, len(text)), in_name=True)


def _may_hold_placeholders(text: str) -> bool:
    return "[" in text or "{" in text or "<" in text


@lru_cache(maxsize=4096)
def _plain_reference(name: str) -> Expression:
    return _Parser(name).reference(0, len(name))


class _Parser:
    """Each method reads the part of the text from `start` to `stop`, so errors know their offset in the whole."""

    def __init__(self, text: str, is_variable: IsVariable | None = None) -> None:
        self.text = text
        self.is_variable = is_variable
        self.scanner = Scanner(text)
        self.depth = 0
        self.operator_count = 0

    def trimmed(self, start: int, stop: int) -> Span:
        piece = self.text[start:stop]
        start += len(piece) - len(piece.lstrip())
        return start, start + len(piece.strip())

    def descend(self, at: int) -> None:
        self.depth += 1
        if self.depth > limits.BRACKETS.most:
            raise ExpressionError(limits.BRACKETS.exceeded_by("this expression"), at, at + 1)

    def template(self, start: int, stop: int, *, in_name: bool = False) -> Expression:
        parts: list[Expression] = []
        plain: list[str] = []
        for opening, end in self.scanner.placeholders(start, stop, in_name=in_name):
            written = self.text[opening:end]
            plain.append(self.text[start:opening])
            start = end
            if written in ESCAPES:
                plain.append(written[0])
            elif not written[1:-1].strip():
                plain.append(written)
            else:
                parts += [Literal("".join(plain))] if any(plain) else []
                parts.append(self.name(opening, end) if written[0] == "[" else self.call_in_template(opening, end))
                plain = []
        rest = "".join(plain) + self.text[start:stop]
        return Template((*parts, Literal(rest)) if rest else tuple(parts)) if parts else Literal(rest)

    def call_in_template(self, start: int, stop: int) -> Expression:
        if self.depth == 0:
            self.operator_count = 0
        try:
            call = self.expression(start, stop)
        except ExpressionError as error:
            if "plain text" in error.message or "(limit:" in error.message:
                raise
            message = error.message + prose_hint(self.text[start])
            raise ExpressionError(message, error.start, error.end, error.code) from None
        return replace(call, written=self.text[start:stop]) if isinstance(call, Call) else call

    def name(self, start: int, stop: int) -> Expression:
        """`[…]`, with its brackets."""
        self.descend(start)
        inner = self.text[start + 1 : stop - 1].strip()
        if not inner:
            raise ExpressionError("there is no name between these brackets", start, stop)
        is_plain = len(inner) < 200 and not _may_hold_placeholders(inner)
        node = _plain_reference(inner) if is_plain else self.reference(*self.trimmed(start + 1, stop - 1))
        self.depth -= 1
        if isinstance(node, Form) and self.is_variable and (key := node.whole.key) and self.is_variable(key):
            return node.whole
        return node

    def reference(self, start: int, stop: int) -> Expression:
        """What stands between brackets: a built-in, a variable, or a form such as `n format 00`."""
        if visits := _VISITS.fullmatch(self.text, start, stop):
            return Visits(self.template(*self.trimmed(*visits.span(1)), in_name=True))
        return _forms(self.template(start, stop, in_name=True))

    def expression(self, start: int, stop: int, *, in_angles: bool = False) -> Expression:
        tokens, spans, operands = self.tokenize(start, stop)
        if in_angles:
            tokens, spans = ["{", *tokens, "}"], [(start - 1, start), *spans, (stop, stop + 1)]
        if tokens == ["#"]:
            return operands[0]
        from questml.expressions.grammar import OPERAND, ShapeError, parse_shape

        try:
            instructions = parse_shape(" ".join(tokens))
        except ShapeError as error:
            raise self.explain(tokens, spans, error.token) from None
        stack: list[Expression] = []
        waiting = iter(operands)
        for name, count, token in instructions:
            if name == OPERAND:
                stack.append(next(waiting))
            elif token is not None:
                first = len(stack) - count
                stack[first:] = [self.call(spans[token], tuple(stack[first:]))]
            elif count == 1:
                stack[-1] = Unary(name, stack[-1])
            else:
                stack[-2:] = [Binary(name, *stack[-2:])]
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
                tokens.append("?" if token == "#" else token)
            else:
                operand, at = self.operand(kind, start, at, stop)
                tokens.append("#")
                operands.append(operand)
            spans.append((start, at))
        self.depth = outer_depth
        return tokens, spans, operands

    def count(self, token: str, at: int, outer_depth: int) -> None:
        if token in ("(", "{"):
            self.descend(at)
        elif token in (")", "}"):
            self.depth = max(outer_depth, self.depth - 1)
        elif token in _OPERATORS or token == ",":
            self.operator_count += 1
            if self.operator_count > limits.OPERATORS.most:
                message = limits.OPERATORS.exceeded_by("this expression") + "; work out a part of it in a step before"
                raise ExpressionError(message, at, at + len(token))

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
        name = self.function_name(span)
        function = CALLABLE[name]
        if not function.fewest <= len(arguments) <= function.most:
            wanted = " or ".join(map(str, range(function.fewest, function.most + 1)))
            noun = "argument" if function.most == 1 else "arguments"
            message = f"{name} takes {wanted} {noun}, not {len(arguments)}, as in {function.example}"
            raise ExpressionError(message, *span, "wrong-arguments")
        return Call(name, arguments)

    def function_name(self, span: Span) -> str:
        written = self.text[slice(*span)]
        if name := _FUNCTION_NAMES.get(written.lower()):
            return name
        close = nearest(written, CALLABLE)
        cure = (
            f"did you mean {close}, as in {CALLABLE[close].example}?" if close else f"there are {', '.join(CALLABLE)}"
        )
        raise ExpressionError(f'there is no function "{written}"; {cure}', *span, "unknown-function")

    def explain(self, tokens: list[str], spans: list[Span], index: int) -> ExpressionError:
        """Say in a writer's words why the grammar stopped at this token."""
        if not tokens:
            return ExpressionError("an expression is missing here, such as 1 or [gold] + 1", 0, 0)
        called = [at + 1 for at, token in enumerate(tokens[:-1]) if token == "{" and tokens[at + 1].isidentifier()]
        for at in called:
            self.function_name(spans[at])
        while index < len(tokens) and tokens[index] in PREFIXES and tokens[index - 1 : index] not in (["#"], [")"]):
            index += 1
        if index < len(tokens):
            return self.explain_token(tokens, spans, index, called)
        if tokens[-1] in _OPERATORS or tokens[-1] == ",":
            return ExpressionError(f'a value is missing after "{self.text[slice(*spans[-1])]}"', *spans[-1])
        opening, closing = "()" if tokens.count("(") > tokens.count(")") else "{}"
        return ExpressionError(f"a {opening} is never closed; add {closing}", *spans[-1])

    def explain_token(self, tokens: list[str], spans: list[Span], index: int, called: list[int]) -> ExpressionError:
        start, end = spans[index]
        written, token = self.text[start:end], tokens[index]
        after_value = index > 0 and tokens[index - 1] in ("#", ")", "}")
        if token == "," and called and tokens[called[0] + 1] == "(":
            cure = f"arguments need no round brackets, as in {CALLABLE[self.function_name(spans[called[0]])].example}"
        elif token in _FUNCTION_NAMES and token not in _OPERATORS and not after_value:
            cure = f"a call stands in braces, as in {CALLABLE[_FUNCTION_NAMES[token]].example}"
        elif token.isidentifier() and token not in _OPERATORS and not after_value:
            while tokens[index + 1 : index + 2] and tokens[index + 1].isidentifier():
                if tokens[index := index + 1] in _OPERATORS:
                    break
                end = spans[index][1]
            written = self.text[start:end]
            cure = f"write [{written}] for a variable, or '{written}' for text"
        elif after_value and token in ("not", "!"):
            cure = "write <> for unequal, or put not before the whole, as in not [gold] = 4"
        elif after_value and token not in (")", "}", ","):
            close = nearest(token, (each for each in _OPERATORS if each.isalpha()))
            cure = f'did you mean "{close}"?' if close else "an operator such as +, = or and belongs before it"
        elif after_value:
            cure = "decimals take a point, as in 1.5" if token == "," else "check that the brackets come in pairs"
        else:
            cure = "a value such as 1, [gold] or 'text' belongs here"
        return ExpressionError(f'"{written}" is not expected here; {cure}', start, end)


def _adds_nothing(previous: str, token: str) -> bool:
    """Whether a token only looks like one more operator: the function `lower`, or the second half of `>=`."""
    if token not in RELATIONS:
        return False
    return previous == "{" or RELATIONS.get(previous, "?") + RELATIONS[token] in RELATION_PAIRS


def _forms(name: Expression) -> Expression:
    """The reference that a name stands for, once `… verbose`, `… format 00` and `number …` are allowed for."""
    parts = name.parts if isinstance(name, Template) else (name,)
    last = parts[-1].value if isinstance(parts[-1], Literal) else ""
    suffix = _SUFFIX.search(str(last))
    if not suffix:
        return _prefix_form(parts)
    inner = _prefix_form((*parts[:-1], Literal(str(last)[: suffix.start()].rstrip())))
    meaning = Call("verbose", (inner,)) if suffix[1] else Call("format", (inner, Literal(float(len(suffix[2])))))
    return Form(Variable(name), meaning) if _is_simple(parts) else meaning


def _prefix_form(parts: tuple[Expression, ...]) -> Expression:
    first = str(parts[0].value) if isinstance(parts[0], Literal) else ""
    prefix = _PREFIX.match(first)
    whole = _reference_to(parts)
    if prefix and isinstance(whole, Variable) and _is_simple(parts):
        return Form(whole, _reference_to((Literal(first[prefix.end() :]), *parts[1:])))
    return whole


def _is_simple(parts: tuple[Expression, ...]) -> bool:
    """A form works out its name twice, which must neither roll dice twice nor double the work at each level."""
    return not any(isinstance(node, Call | Form) for part in parts for node in nodes.walk(part))


def _reference_to(parts: tuple[Expression, ...]) -> Expression:
    name, *others = [part for part in parts if part != Literal("")] or [Literal("")]
    if others or not isinstance(name, Literal):
        return Variable(Template((name, *others)))
    if visits := _VISITS.fullmatch(str(name.value)):
        return Visits(Literal(visits[1].strip()))
    return _BUILT_INS.get(name_key(str(name.value))) or Variable(name)
