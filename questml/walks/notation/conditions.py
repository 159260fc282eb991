"""The expressions and stations that rules name. One that the quest does not have is an error, not a silent pass."""

from questml.analysis import survey
from questml.analysis.values.shapes import fits
from questml.diagnostics import ReadError, did_you_mean
from questml.expressions import ExpressionError, nodes, parse_expression
from questml.expressions.nodes import Call, Expression, Form, Literal, Variable, Visits, is_die
from questml.expressions.placing import place_names
from questml.expressions.values import name_key
from questml.model.quest import Place, Quest
from questml.model.steps import Station
from questml.walks.notation.keyword_lines import Words


def find_station(quest: Quest, words: Words) -> tuple[Place, Station]:
    found = quest.resolve(words.text, quest.main)
    if found is None:
        raise ReadError(quest.why_missing(words.text, quest.main), words.location)
    return Place(found[0].name, found[1].id), found[1]


def read_condition(quest: Quest, words: Words) -> Expression:
    """Raises ReadError."""
    try:
        expression = parse_expression(words.text)
    except ExpressionError as error:
        raise ReadError(error.message, words.location._replace(column=words.location.column + error.start)) from None
    _check_names(quest, expression, words)
    return expression


def _check_names(quest: Quest, node: Expression, words: Words) -> None:
    def at(text: object) -> Words:
        placed = (each for each in place_names(words.text, "expression") if each.kind != "call")
        spans = (each[1:] for each in placed if name_key(words.text[each.start : each.end]) == name_key(str(text)))
        start, end = next(spans, (0, 0))
        return Words(str(text), words.after(start).location.spanning(end - start))

    match node:
        case Form(whole, meaning):
            if not (whole.key and _is_set(quest, whole.key)):
                _check_names(quest, meaning, words)
            return
        case Variable(Literal(name)) if node.key and not _is_set(quest, node.key):
            names = [each.spelling for each in survey(quest).names.values() if each.is_set]
            cure = did_you_mean(str(name), names) or "; correct the name, or set it in the quest"
            raise ReadError(f"the quest never sets [{name}]{cure}", at(name).location)
        case Visits(Literal(station)) if station != "*":
            find_station(quest, at(station))
        case Call(function) if is_die(node):
            raise ReadError("a rule cannot roll dice; compare with a number instead", at(function).location)
        case nodes.Binary("=" | "<>", left, right):
            for one, other in ((left, right), (right, left)):
                is_station = isinstance(one, nodes.BuiltIn) and one.name.endswith("Station")
                if is_station and isinstance(other, Literal) and other.value and isinstance(other.value, str):
                    find_station(quest, at(other.value))
    for operand in nodes.operands(node):
        _check_names(quest, operand, words)


def _is_set(quest: Quest, key: str) -> bool:
    variables = survey(quest).variables
    if key in variables.names:
        return variables.names[key].is_set
    return any(fits(shape, key) for shape in variables.computed_setters)
