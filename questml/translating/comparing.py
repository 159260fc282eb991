"""What looks wrong in a translation that can be read, beside its source."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from questml.analysis import Survey
from questml.analysis.values.shapes import fits
from questml.diagnostics import ReadError, brief, did_you_mean
from questml.expressions import nodes
from questml.expressions.nodes import Expression, Form, Literal, Variable
from questml.expressions.values import as_text
from questml.expressions.writing import spell, spell_placeholder, spell_template
from questml.languages.plurals import categories_of, examples_of
from questml.model.quest import Quest
from questml.model.steps import Content, Markup, Media, Node, Variation, expressions_of
from questml.translating.notation import PLURAL_CURE, PLURAL_MARK, BrokenTranslation, plural_form, plural_number
from questml.translating.passages import flattened, printed
from questml.translating.units import Unit

# A doubt, and the words of the translation to point at.
Doubt = tuple[str, str]

_SIGN = re.compile(r"[\[\]{}*]|</?\w+/?>")
_ESCAPED_SIGN = re.compile(r"\\([\[\]{}*]|</?\w+/?>)|(\[)\[|(\{)\{")
_MARKUP = {"emphasis": "*emphasis*", "strong": "**strong text**", "link": "<link>", "poem": "<poem>"}


def doubts(
    source: Sequence[Content], translation: Sequence[Content], written: str, found: Survey, tag: str
) -> Iterator[Doubt]:
    """`written` is the msgstr. Raises BrokenTranslation for what no reader should see."""
    old, new = list(flattened(source)), list(flattened(translation))
    old_names, new_names = _names(old), _names(new)
    plurals = [each for each in new if isinstance(each, Variation) and plural_number(each) is not None]
    for key, name in new_names.items():
        if key not in old_names and not _is_variable(key, found):
            known = [spell_template(each.name) for old_key, each in old_names.items() if old_key not in new_names]
            cure = did_you_mean(spell_template(name.name), [*known, *(each.spelling for each in found.names.values())])
            cure = cure or f"; names are not translated{f', so write [{known[0]}]' if len(known) == 1 else ''}"
            raise BrokenTranslation(f"the quest has no variable {spell(name)}{cure}", spell(name))
    if sum(str(each.value).count(PLURAL_MARK) for each in new if isinstance(each, Literal)) > len(plurals):
        raise BrokenTranslation(PLURAL_CURE, "{plural")
    escaped = Counter("".join(each) for each in _ESCAPED_SIGN.findall(written))
    escaped += Counter({closer: escaped[opener] for opener, closer in ("[]", "{}")})
    for sign in _signs(new) - _signs(old) - escaped:
        if sign in "[]{}":
            cure = f"mend the placeholder or, for a plain one, write \\{sign}"
            raise BrokenTranslation(f"this {sign} belongs to no placeholder; {cure}", sign)
        yield f"{sign} shows as it is written; mend the markup or, if that is meant, write \\{sign}", sign
    shown = (each for node in old if not isinstance(node, Node) for each in printed(node))
    for key in dict.fromkeys(each.key or "" for each in shown if isinstance(each, Variable)):
        if key in old_names and key not in new_names:
            yield f"the source shows {spell(old_names[key])}, and this translation does not", ""
    for plural in plurals:
        yield from _plural_doubts([plural_form(part)[0] for part in plural.parts[1:]], tag)
    for kind in sorted(_styles(old) - _styles(new)):
        yield f"the source has {_MARKUP[kind]}, and this translation has none", ""
    if (glue := _glue(source)) != _glue(translation) and any(glue):
        yield "the source is glued to its neighbour with <>, and this translation is not", ""


def refuse_unknown_visits(source: Sequence[Content], translation: Sequence[Content], unit: Unit, quest: Quest) -> None:
    """Raises BrokenTranslation."""
    chapter, station = (unit.station.chapter, unit.station.authored) if unit.station else (quest.main, None)
    for target in sorted(_visited(translation) - _visited(source) - {"*"}):
        with suppress(ReadError):
            if not quest.resolve(target, chapter, station):
                raise BrokenTranslation(quest.why_missing(target, chapter, "; names are not translated"), target)


def _visited(content: Sequence[Content]) -> set[str]:
    below = (each for expression in _expressions(list(flattened(content))) for each in nodes.walk(expression))
    targets = (each.station for each in below if isinstance(each, nodes.Visits))
    return {as_text(each.value) for each in targets if isinstance(each, Literal)}


def left_out(unused: Sequence[Content]) -> Iterator[Doubt]:
    for node in unused:
        if isinstance(node, Variation | Media | Markup):
            what = f"{{{node.kind} …}}" if isinstance(node, Variation) else f"<{node.kind} …>"
            yield f"the source has {what}, and this translation leaves it out", ""
        elif not isinstance(node, Node) and nodes.dice_in(node):
            yield f"the source shows {brief(spell_placeholder(node))}, and this translation does not", ""


def _plural_doubts(forms: Sequence[str], tag: str) -> Iterator[Doubt]:
    for name in (each for each in forms if each not in categories_of(tag)):
        yield f'"{name}" never shows, as the plural of "{tag}" has only {", ".join(categories_of(tag))}', f"{name}:"
    for name, number in examples_of(tag).items():
        if name not in forms:
            yield f'this plural lacks the form "{name}", which {number} takes', "{plural"


def _expressions(content: Sequence[Content]) -> list[Expression]:
    return [each for node in content for each in (expressions_of(node) if isinstance(node, Node) else [node])]


def _names(content: Sequence[Content]) -> dict[str, Variable]:
    return {each.key: each for expression in _expressions(content) for each in _variables(expression) if each.key}


def _variables(node: Expression) -> Iterator[Variable]:
    """`[n format 00]` reads `n`."""
    if isinstance(node, Variable):
        yield node
    for operand in [node.meaning] if isinstance(node, Form) else nodes.operands(node):
        yield from _variables(operand)


def _is_variable(key: str, found: Survey) -> bool:
    return key in found.names or any(fits(shape, key) for shape in found.variables.computed_setters)


def _signs(content: Sequence[Content]) -> Counter[str]:
    text = " ".join(as_text(each.value) for each in content if isinstance(each, Literal))
    return Counter(_SIGN.findall(text))


def _styles(content: Sequence[Content]) -> set[str]:
    return {each.kind for each in content if isinstance(each, Markup) and each.kind in _MARKUP}


def _glue(content: Sequence[Content]) -> list[bool]:
    return [isinstance(each, Markup) and each.kind == "glue" for each in (*content[:1], *content[-1:])]
