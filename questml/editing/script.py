"""All of a quest's prose as one HTML document, for a proofreader. It keeps to the HTML and CSS that Word knows."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import assert_never

from questml.analysis import Survey, survey
from questml.analysis.reading_order import chapters_in_reading_order
from questml.analysis.stations import SurveyedStation
from questml.diagnostics import Location
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Call, Expression, Literal, Template
from questml.expressions.values import as_text
from questml.languages.direction import direction_in, printable_in_a_page
from questml.languages.tags import Direction
from questml.model.quest import About, Chapter, Quest
from questml.model.steps import (
    CallStep,
    Chain,
    Choice,
    Content,
    EndStep,
    Jump,
    Mark,
    Markup,
    Media,
    Menu,
    Node,
    Option,
    ReturnStep,
    Setter,
    SharedMenu,
    Step,
    Variation,
    walk,
)
from questml.translating.units import Inventory, first_mention

_STYLE = """
@page { margin: 2cm }
body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 12pt Georgia, "Times New Roman", serif }
h1 { font-size: 22pt }
h2 { margin-top: 2em; font-size: 17pt; page-break-before: always }
h3 { margin: 1.6em 0 0.4em; border-bottom: 1px solid #999; font-size: 13pt; page-break-after: avoid }
table { width: 100%; border-collapse: collapse; table-layout: fixed }
td { padding: 3pt 0; vertical-align: baseline; overflow-wrap: break-word }
p { margin: 0; line-height: 150%; orphans: 2; widows: 2 }
a { color: inherit }
.place, .remark { color: #595959; font: 8.5pt Arial, sans-serif }
.place { padding: 3pt 6pt }
.value { background: #eee; color: #444 }
@media print { body { max-width: none; margin: 0; padding: 0 } }
"""
_TAGS = {"emphasis": "i", "strong": "b", "display": "tt", "link": "u", "th": "b"}
_AFTER = {"break": "\n", "strong break": "\n\n", "tr": "\n", "caption": "\n", "th": " \u2003", "td": " \u2003"}
_NOT_PROSE = re.compile(r"<span.*?</span>|<[^>]*>|&\w+;")
_SET_BY_STEPS = ("string", "label")
_FARTHEST_ATTRIBUTE = 2000
_INDENT_POINTS, _DEEPEST_INDENT = 16, 8


def script_of(quest: Quest) -> str:
    """It leaves out a chapter that cannot be read, which the quest's survey names."""
    surveyed, language = survey(quest), quest.language_of(quest.main)
    writer = _ScriptWriter(surveyed)
    body = [line for stations in chapters_in_reading_order(surveyed) for line in writer.chapter(stations)]
    head = [
        "<!doctype html>",
        f'<html lang="{language.tag}" dir="{language.direction}">',
        '<head><meta http-equiv="Content-Type" content="text/html; charset=utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(quest.heading)}</title><style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, *body, "</body></html>\n"])


class _ScriptWriter:
    """Each passage is a row of a table: its words, and where they stand."""

    def __init__(self, surveyed: Survey) -> None:
        self.quest = surveyed.quest
        self.language = self.quest.language_of(self.quest.main)
        self.units = {each.location: each for each in Inventory.of(self.quest).units if each.kind in _SET_BY_STEPS}
        self.anchors = {station: f"s{number}" for number, station in enumerate(surveyed.stations)}
        self.links = {id(link.node): link for station in surveyed.stations for link in station.links}

    def chapter(self, stations: list[SurveyedStation]) -> Iterator[str]:
        chapter = stations[0].chapter
        self.language = self.quest.language_of(chapter)
        title = self.quest.heading if chapter is self.quest.main else chapter.about.title
        if chapter.name and title == About().title:
            title = chapter.name
        tag, flow = "h2" if chapter.name else "h1", self._flow(self.language.direction)
        yield f'<div lang="{self.language.tag}" dir="{self.language.direction}"><{tag}{flow}>{_text(title)}</{tag}>'
        yield from _table(self._front_matter(chapter))
        for station in stations:
            authored, anchor = station.authored, self.anchors[station]
            yield f'<h3{flow}><a id="{anchor}" name="{anchor}"></a>{_text(authored.id)}</h3>'
            screen = authored.screen and self._row(
                _place_of("screen", authored), _text(authored.screen), remark="screen:"
            )
            yield from _table([screen, *self._steps(authored.steps, 0)])
        yield "</div>"

    def _front_matter(self, chapter: Chapter) -> Iterator[str]:
        about = chapter.about
        if chapter is self.quest.main:
            author = "" if about.author == About().author else f"{self.language.words['by']} {about.author}"
            for text, shown in ((about.author, author), (about.intro, about.intro), (about.date, about.date)):
                yield self._row(first_mention(chapter, text.partition("\n")[0]), _text(shown))
        for each in chapter.declarations:
            yield from self._strings([each.setter] if each.setter.kind == "string" or not each.label else [], 0)
            yield self._row(_place_of("label", each), _text(each.label), remark="label:")
            yield self._row(_place_of("achievement", each), _text(each.achievement), remark="achievement:")

    def _steps(self, steps: Iterable[Step], depth: int) -> Iterator[str]:
        for step in steps:
            match step:
                case Markup() | Media():
                    yield self._row(step.location, self._words([step]), depth)
                    for choice in (each for each in walk([step]) if isinstance(each, Choice)):
                        yield from self._below_offer(choice, depth)
                case Choice() | Option():
                    label = self._words(step.label) or _text(self.language.default_label) * isinstance(step, Choice)
                    yield self._row(step.location, label and f"• {label}{self._way_on(step)}", depth)
                    yield from self._below_offer(step, depth)
                case Menu():
                    yield from self._steps(step.steps, depth)
                case Chain():
                    yield from self._branches(step, depth)
                case EndStep():
                    yield self._row(step.location, _template(step.title), depth, remark="ending:")
                case Setter() | CallStep():
                    yield from self._strings(walk([step]), depth)
                case Jump() | ReturnStep() | SharedMenu() | Mark():
                    pass
                case _:
                    assert_never(step)

    def _branches(self, chain: Chain, depth: int) -> Iterator[str]:
        """A reader must not take texts that replace each other for a repetition."""
        filled = [rows for each in chain.branches if (rows := [*filter(None, self._steps(each.steps, depth))])]
        for number, rows in enumerate(filled):
            yield from [self._row(None, _remark("or else:"), depth), *rows] if number else rows

    def _below_offer(self, offer: Choice | Option, depth: int) -> Iterator[str]:
        if offer.hint:
            yield self._row(_place_of("hint", offer), self._words(offer.hint), depth + 1, remark="hint:")
        yield from self._steps(offer.steps if isinstance(offer, Option) else offer.setters, depth + 1)

    def _strings(self, setters: Iterable[Node], depth: int) -> Iterator[str]:
        """The strings that a placeholder may print, and the states that a list may name."""
        for setter in setters:
            if isinstance(setter, Setter) and (unit := self.units.get(setter.location)):
                if unit.kind == "string":
                    yield self._row(setter.location, _template(setter.value), depth, remark=f"‹{_bare(setter.name)}›:")
                else:
                    yield self._row(setter.location, _text(unit.text), depth, remark="label:")

    def _way_on(self, offer: Choice | Option) -> str:
        link = self.links.get(id(offer))
        if link is None or link.how != "written" or not link.targets:
            return ""
        target = f'<a href="#{self.anchors[link.targets[0]]}">{_text(link.targets[0].authored.id)}</a>'
        return f' <span class="remark">({target})</span>'

    def _words(self, content: Iterable[Content]) -> str:
        return "".join(map(self._part, content)).strip(" \n")

    def _part(self, part: Content) -> str:
        match part:
            case Media():
                description = _template(part.text) if part.text else ""
                return description and f" {_remark(part.kind + ':')} {description} "
            case Choice():
                return f"<u>{self._words(part.label)}</u>"
            case Variation():
                parts = ("".join(map(self._part, each.content)) for each in part.parts)
                return _value("(") + _value(" / ").join(parts) + _value(")")
            case Markup():
                inner = "".join(map(self._part, part.content))
                inner = f"<{tag}>{inner}</{tag}>" if (tag := _TAGS.get(part.kind)) else inner
                return f"\n{inner}\n" if part.kind == "poem" else inner + _AFTER.get(part.kind, "")
            case _:
                return _template(part)

    def _row(self, location: Location | None, words: str, depth: int = 0, *, remark: str = "") -> str:
        if not words:
            return ""
        direction = direction_in(_NOT_PROSE.sub("", words), self.language.direction)
        margin = f"margin-{'right' if direction == 'rtl' else 'left'}: {min(depth, _DEEPEST_INDENT) * _INDENT_POINTS}pt"
        attributes = self._flow(direction) + (f' style="{margin}"' if depth else "")
        passage = (remark and f"{_remark(remark)} ") + words.replace("\n", "<br>")
        place = self._place(location) if location else ""
        side = "right" if self.language.direction == "rtl" else "left"
        # A word processor takes the layout of a cell from its attributes alone.
        return (
            f'<tr valign="top"><td class="place" dir="ltr" align="{side}" width="22%">{place}</td>'
            f'<td width="78%"><p{attributes}>{passage}</p></td></tr>'
        )

    def _flow(self, direction: Direction) -> str:
        """In a word processor, a paragraph does not inherit its alignment."""
        if direction == "rtl":
            return ' dir="rtl" align="right"'
        return ' dir="ltr"' if self.language.direction == "rtl" else ""

    def _place(self, location: Location) -> str:
        """Without the folders above the quest, which are nobody's business."""
        path, root = location.source.path, self.quest.root
        inside = path.relative_to(root.path) if path and root and path.is_relative_to(root.path) else None
        return _text(f"{inside.as_posix() if inside else Path(location.file).name}:{location.line}")


def _table(rows: Iterable[str]) -> list[str]:
    filled = list(filter(None, rows))
    return ['<table width="100%">', *filled, "</table>"] if filled else []


def _place_of(attribute: str, node: Node) -> Location:
    """An attribute has no location, so it is looked for from its node's on."""
    source, start = node.location.source, node.location.offset
    found = re.compile(rf"(?:@\s*|<|\b(?=\w+=)){attribute}\b").search(source.text, start, start + _FARTHEST_ATTRIBUTE)
    return source.range(*found.span()) if found else node.location


def _template(expression: Expression) -> str:
    """A placeholder shows as the words that it may print, or else as the names that it reads."""
    if isinstance(expression, Literal):
        return _text(as_text(expression.value))
    if isinstance(expression, Template):
        return "".join(map(_template, expression.parts))
    if texts := list(_wordings(expression)):
        return _value("(") + _value(" / ").join(map(_template, texts)) + _value(")")
    return _value(f"‹{_bare(expression)}›")


def _wordings(expression: Expression) -> Iterator[Expression]:
    """The strings with letters that an expression spells out and may print."""
    parts = nodes.operands(expression)
    if isinstance(expression, Literal | Template):
        texts = (each.value for each in parts or [expression] if isinstance(each, Literal))
        if any(isinstance(text, str) and any(map(str.isalpha, text)) for text in texts):
            yield expression
            return
    elif isinstance(expression, Call):
        parts = parts[1:] if expression.row.form in ("branch", "states") else parts[: expression.row.passes_text]
    elif not (isinstance(expression, Binary) and expression.operator == "&"):
        return
    for part in parts:
        yield from _wordings(part)


def _bare(expression: Expression) -> str:
    if isinstance(expression, Literal):
        return as_text(expression.value)
    names = [each.name for each in nodes.walk(expression) if isinstance(each, nodes.Variable)]
    return ", ".join(dict.fromkeys(as_text(each.value) for each in names if isinstance(each, Literal))) or "…"


def _value(text: str) -> str:
    return f'<span class="value">{_text(text)}</span>'


def _remark(text: str) -> str:
    return f'<span class="remark" lang="en" dir="auto">{_text(text)}</span>'


def _text(text: str) -> str:
    return escape(printable_in_a_page(text), quote=False)
