"""The DTD, which every document must pass, and its refusals in a writer's words."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from questml.diagnostics import Diagnostic, brief, did_you_mean, nearest
from questml.files.folders import bundled
from questml.formats.builder import MOST_FAULTS
from questml.formats.document import SETTER_TAGS, TAIL, TEXT, Document, Element
from questml.formats.tracing import range_of

# A DTD object has one error log.
_LOCK = threading.Lock()

_QML_1_ELEMENTS = {
    "randomize": '<number name="die" value="{random 1, 6}"/>',
    "set": '<state name="…"/>, <number name="…" value="…"/> or <string name="…" value="…"/>',
}
_HTML_ELEMENTS = {
    **{"b": "strong", "i": "emphasis", "em": "emphasis", "br": "break", "p": "text"},
    **{"a": "link", "img": "image"},
}
_LONE_ELSE = {
    "ql": '"..." needs a "? check" just before it, at the same depth',
    "qml": "<else> needs an <if> just before it",
}


class ElementRule(NamedTuple):
    """What the DTD says of one element. `values` has each attribute, with the values it is limited to, if any."""

    children: list[str]
    holds_text: bool
    is_empty: bool
    values: dict[str, list[str]]
    required: list[str]
    defaults: dict[str, str]


@cache
def _dtd() -> etree.DTD:
    with (bundled("dtd") / "quest.dtd").open("rb") as file:
        return etree.DTD(file)


@cache
def rules() -> dict[str, ElementRule]:
    def names(content: Any) -> list[str]:
        return [] if content is None else [content.name, *names(content.left), *names(content.right)]

    return {
        str(each.name): ElementRule(
            [name for name in dict.fromkeys(names(each.content)) if name],
            each.type == "mixed",
            each.type == "empty",
            {str(attribute.name): attribute.values() for attribute in each.iterattributes()},
            [str(attribute.name) for attribute in each.iterattributes() if attribute.default == "required"],
            {
                str(attribute.name): default
                for attribute in each.iterattributes()
                if (default := attribute.default_value)
            },
        )
        for each in _dtd().iterelements()
    }


def refusal(root: Element) -> str:
    """The first objection to a tree, or nothing if it passes the DTD."""
    if root.tag != "quest":  # A DTD alone takes any of its elements for the root.
        return "the root is not <quest>"
    with _LOCK:
        return "" if _dtd().validate(root) else _dtd().error_log[0].message


def find_faults(document: Document, *, partial: bool = False) -> list[Diagnostic]:
    """Why the DTD refuses a document. If it is `partial`, the reader has left out parts and has said so."""
    verdict = refusal(document.root)
    if not verdict:
        return []
    faults = list(islice(_Explainer(document, partial).quest(), MOST_FAULTS))
    return faults if faults or partial else [Diagnostic(f"this is not QML: {verdict}", document.locate(document.root))]


class _Explainer:
    """libxml2 only quotes the content model that did not match, so the tree is walked to find the cause."""

    def __init__(self, document: Document, partial: bool) -> None:
        self.document = document
        self.partial = partial

    def fault(self, message: str, element: Element) -> Diagnostic:
        return Diagnostic(message, self.document.locate(element))

    def quest(self) -> Iterator[Diagnostic]:
        root = self.document.root
        if root.tag == "quest":
            yield from self.element(root)
        elif root.tag == f"{{{root.nsmap.get(None)}}}quest":
            yield self.fault('QML has no namespace; delete xmlns="…"', root)
        else:
            yield self.fault(f"a QML file starts with <quest>, not with <{root.tag!s}>", root)

    def element(self, element: Element) -> Iterator[Diagnostic]:
        rule = rules()[str(element.tag)]
        yield from self.attributes(element, rule)
        children = list(element.iterchildren("*"))
        if not rule.holds_text:
            yield from self.stray_text(element)
        if rule.is_empty and len(element):
            cure = f"end it at once, as in <{element.tag!s} …/>"
            yield self.fault(f"<{element.tag!s}> cannot hold anything; {cure}", element)
            return
        if all(child.tag in rule.children for child in children):
            yield from self.order(element, [child for child in children if child.tag not in ("comment", "include")])
        for child in children:
            if child.tag in rule.children:
                yield from self.element(child)
            else:
                yield self.fault(_misplaced(str(child.tag), str(element.tag)), child)

    def attributes(self, element: Element, rule: ElementRule) -> Iterator[Diagnostic]:
        tag, location = str(element.tag), self.document.locate(element)
        unknown = [name for name in element.attrib if name not in rule.values]
        for name, value in element.items():
            allowed = rule.values.get(name)
            if allowed is None:
                yield Diagnostic(_unknown_attribute(element, name, rule), self.document.locate_name(element, name))
            elif allowed and value not in allowed:
                message = f'{name} cannot be "{value}"{did_you_mean(value, allowed) or "; write " + _either(allowed)}'
                yield Diagnostic(message, self.document.locate_name(element, name))
        # An unknown attribute is most likely the missing one, misspelt.
        for name in rule.required if not unknown else ():
            if name not in element.attrib:
                yield Diagnostic(f'<{tag}> needs the attribute {name}, as in <{tag} {name}="…">', location)

    def stray_text(self, element: Element) -> Iterator[Diagnostic]:
        for before, slot in [(element, TEXT), *((child, TAIL) for child in element)]:
            if words := self.document.written(before, slot).strip(" \t\r\n"):
                words = words[:30].split("\n")[0]
                in_steps = "text" in rules()[str(element.tag)].children
                cure = "put it between <text> and </text>" if in_steps else "delete it, or put it between <!-- and -->"
                message = f'the text "{words}" cannot stand directly in <{element.tag!s}>; {cure}'
                yield Diagnostic(message, range_of(words, self.document.source) or self.document.locate(before))

    def order(self, element: Element, children: list[Element]) -> Iterator[Diagnostic]:
        tags = [child.tag for child in children]
        for index, (child, before) in enumerate(zip(children, [None, *tags], strict=False)):
            if child.tag == "else" and before != "if":
                yield self.fault(_LONE_ELSE.get(self.document.format, ""), child)
            elif child.tag in ("about", "caption", "label") and index > 0:
                yield self.fault(f"<{child.tag!s}> stands once, first in <{element.tag!s}>", child)
            elif child.tag == "style" and before not in (None, "about", "declarations"):
                yield self.fault("<style> stands once, between the title and the first station", child)
            elif child.tag == "declarations" and before not in (None, "about"):
                yield self.fault("<declarations> stands once, just after the title", child)
        if self.partial:
            return
        if element.tag == "include" and not children:
            yield self.fault('<include> needs a station to be included in, as in <in station="*"/>', element)
        if element.tag == "quest" and "about" not in tags:
            yield self.fault("the quest needs <about><title>…</title><author>…</author></about> first", element)
        if element.tag == "quest" and "station" not in tags:
            yield self.fault('the quest has no station; play begins at one called "start"', element)


def _misplaced(tag: str, parent: str) -> str:
    if tag in _QML_1_ELEMENTS:
        return f"this <{tag}> is QML 1; today it is written {_QML_1_ELEMENTS[tag]}"
    allowed = rules()[parent].children
    if tag in rules():
        homes = [name for name, rule in rules().items() if tag in rule.children]
        homes = [home for home in homes if home in ("station", "text")] if len(homes) > 3 else homes
        cure = f"; it belongs in {_either([f'<{home}>' for home in homes])}" if homes else ""
        return f"<{tag}> cannot stand in <{parent}>{cure}"
    if close := _HTML_ELEMENTS.get(tag.lower()) or nearest(tag, allowed) or nearest(tag, rules()):
        return f"there is no element <{tag}>; did you mean <{close}>?"
    return f"there is no element <{tag}>; <{parent}> holds {_either(allowed) or 'only text'}"


def _unknown_attribute(element: Element, name: str, rule: ElementRule) -> str:
    tag, value = element.tag, element.get(name, "")
    if name in SETTER_TAGS and "check" in rule.values:
        negation = "not " if value.startswith("not ") else ""
        today = f"{negation}[{value.removeprefix(negation)}]" if name == "state" else "[name] = …"
        return f'{name}="…" is QML 1; today it is written check="{today}"'
    if name == "relation" and "check" in rule.values:
        return 'relation="…" is QML 1; today one check says it all, as in check="[a] or [b]"'
    if name == "process" and tag in SETTER_TAGS:
        today = "not [name]" if tag == "state" else "[name] + 1" if tag == "number" else "[name] and more"
        return f'process="…" on <{tag!s}> is QML 1; today the value says it all, as in value="{today}"'
    if name == "text" and tag in ("input", "choice"):
        return f'text="…" on <{tag!s}> is QML 1; today it is the label, as in <{tag!s} …>{brief(value)}</{tag!s}>'
    unused = [each for each in rule.values if each not in element.attrib]
    cure = did_you_mean(name, unused) or (f"; it takes {_either(sorted(rule.values))}" if rule.values else "")
    return f'<{tag!s}> has no attribute "{name}"{cure}'


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
