"""Why the grammar refused an expression, in a writer's words."""

from questml.diagnostics import nearest
from questml.expressions.functions import CALLABLE
from questml.expressions.grammar import OPERAND
from questml.expressions.operators import INFIXES, PREFIXES, RELATIONS
from questml.expressions.scanning import ExpressionError, Span

OPERATORS = {*INFIXES, *PREFIXES, *RELATIONS}
_FUNCTION_NAMES = {name.lower(): name for name in CALLABLE}


def function_name(text: str, span: Span) -> str:
    """The function that is named there, in any case. Raises an ExpressionError if there is none."""
    written = text[slice(*span)]
    if name := _FUNCTION_NAMES.get(written.lower()):
        return name
    close = nearest(written, CALLABLE)
    cure = f"did you mean {close}, as in {CALLABLE[close].example}?" if close else f"there are {', '.join(CALLABLE)}"
    raise ExpressionError(f'there is no function "{written}"; {cure}', *span, "unknown-function")


def explain(text: str, tokens: list[str], spans: list[Span], index: int) -> ExpressionError:
    """The error for a shape in which the grammar stopped at the token with this index."""
    if not tokens:
        return ExpressionError("an expression is missing here, such as 1 or [gold] + 1", 0, 0)
    called = [at + 1 for at, token in enumerate(tokens[:-1]) if token == "{" and tokens[at + 1].isidentifier()]
    for at in called:
        function_name(text, spans[at])  # A misspelt function is the likeliest cause.
    while index < len(tokens) and tokens[index] in PREFIXES and tokens[index - 1 : index] not in ([OPERAND], [")"]):
        index += 1
    if index < len(tokens):
        return _unexpected(text, tokens, spans, index, called)
    if tokens[-1] in OPERATORS or tokens[-1] == ",":
        return ExpressionError(f'a value is missing after "{text[slice(*spans[-1])]}"', *spans[-1])
    opening, closing = "()" if tokens.count("(") > tokens.count(")") else "{}"
    return ExpressionError(f"a {opening} is never closed; add {closing}", *spans[-1])


def _unexpected(text: str, tokens: list[str], spans: list[Span], index: int, called: list[int]) -> ExpressionError:
    token, (start, end) = tokens[index], spans[index]
    if token == "," and called and called[0] < index and tokens[called[0] + 1] == "(":
        cure = f"arguments need no round brackets, as in {CALLABLE[function_name(text, spans[called[0]])].example}"
    elif index > 0 and tokens[index - 1] in (OPERAND, ")", "}"):
        cure = _cure_after_value(token)
    elif not _is_word(token):
        cure = "a value such as 1, [gold] or 'text' belongs here"
    elif token in _FUNCTION_NAMES:
        cure = f"a call stands in braces, as in {CALLABLE[_FUNCTION_NAMES[token]].example}"
    else:
        while index + 1 < len(tokens) and _is_word(tokens[index + 1]):
            index += 1
        end = spans[index][1]
        cure = f"write [{text[start:end]}] for a variable, or '{text[start:end]}' for text"
    return ExpressionError(f'"{text[start:end]}" is not expected here; {cure}', start, end)


def _cure_after_value(token: str) -> str:
    if token in ("not", "!"):
        return "write <> for unequal, or put not before the whole, as in not [gold] = 4"
    if token == ",":
        return "decimals take a point, as in 1.5"
    if token in (")", "}"):
        return "check that the brackets come in pairs"
    close = nearest(token, sorted(each for each in OPERATORS if each.isalpha()))
    return f'did you mean "{close}"?' if close else "an operator such as +, = or and belongs before it"


def _is_word(token: str) -> bool:
    return token.isidentifier() and token not in OPERATORS
