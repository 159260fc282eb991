"""Scenes of plain text with plain choices: all that plot files and gamebooks can hold."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NoReturn

from questml.diagnostics import Diagnostic, WriteError
from questml.expressions import plain_text
from questml.expressions.scanning import NEEDS_DOUBLING, may_hold_placeholders
from questml.expressions.values import name_key
from questml.expressions.variations import ELEMENT, variation_signs
from questml.formats.builder import DocumentBuilder
from questml.formats.document import SETTER_TAGS, Document, Element, Place, runs
from questml.formats.tracing import join, sub
from questml.languages.spacing import has_unspaced_script, needs_space, stripped

_WIDTH = 88
_PARAGRAPH = "\0"
_STYLES = ("emphasis", "strong", "display")
_NOUNS = {
    **dict.fromkeys(SETTER_TAGS, "a variable"),
    **dict.fromkeys(("if", "else"), "a check"),
    **{"input": "an input", "include": "an include", "image": "an image", "music": "music", "embed": "an embed"},
    "choice": "a choice inside text",
    **{"option": "an option", "offer": "a shared menu", "end": 'an ending with "==="', "glue": "glue"},
    "goto": "a jump that keeps the text",
}
_SETTINGS = {"once": "a once-only choice", "needs": "a greyed choice", "screen": "a screen"}


@dataclass(slots=True)
class PlainLink:
    """A choice. The target is an id, and the label's lines are joined by line feeds."""

    place: Place
    target: str
    label: str = ""
    letter: str = ""


@dataclass(slots=True)
class PlainScene:
    """A station. With `jumps`, it has no text and is left at once by its one link."""

    place: Place
    id: str
    paragraphs: list[list[str]] = field(default_factory=list)
    links: list[PlainLink] = field(default_factory=list)
    jumps: bool = False

    def add_line(self, line: str, *, starts_paragraph: bool = False) -> None:
        if line and (starts_paragraph or not self.paragraphs):
            self.paragraphs.append([line])
        elif line:
            self.paragraphs[-1].append(line)


def jump_from_start(scene: PlainScene) -> PlainScene:
    return PlainScene(scene.place, "start", links=[PlainLink(scene.place, str(scene.id))], jumps=True)


def add_station(builder: DocumentBuilder, scene: PlainScene) -> None:
    station = builder.add(builder.root, "station", scene.place, {"id": scene.id})
    if paragraphs := [_escaped(join("\n", lines)) for lines in scene.paragraphs]:
        text = builder.add(station, "text", scene.place)
        builder.set_text(text, paragraphs[0])
        for paragraph in paragraphs[1:]:
            builder.set_tail(builder.add(text, "break", scene.place, {"type": "strong"}), "\n" + paragraph)
    for link in scene.links:
        attributes = {"station": _escaped(link.target)} | ({"letter": link.letter} if link.letter else {})
        element = builder.add(station, "choose" if scene.jumps else "choice", link.place, attributes)
        if link.label and not scene.jumps:
            builder.set_text(element, _escaped(link.label))


def _escaped(text: str) -> str:
    return sub(NEEDS_DOUBLING, lambda found: found[0] * 2, text) if may_hold_placeholders(text) else text


class PlainQuest:
    """A document as scenes, or a WriteError at the first thing that is not plain.

    The scene where play begins is first, and a target that leads to a scene is that scene's exact id.
    """

    def __init__(self, document: Document, holder: str) -> None:
        self.document = document
        self.holder = holder
        self.notes: dict[str, Diagnostic] = {}
        root = document.root
        self.note_title_page(root)
        self.refuse_long_game_settings(root)
        self.scenes = [self.scene(station) for station in root.iterchildren("station")]
        self.by_id = {scene.id: scene for scene in reversed(self.scenes)}
        self.by_key = {name_key(scene.id): scene for scene in reversed(self.scenes)}
        self.resolve_links()
        self.put_start_first()

    def place(self, element: Element) -> Place:
        return self.document.locate(element)[1:]

    def refuse(self, what: str, place: Place, cure: str = "QL and QML hold any quest") -> NoReturn:
        raise WriteError(f"{self.holder} cannot hold {what}; {cure}", self.document.at(place))

    def note(self, message: str, place: Place) -> None:
        """Once for each message, at its first place."""
        self.notes.setdefault(message, Diagnostic(message, self.document.at(place), "note", "dropped"))

    def drop(self, what: str, element: Element) -> None:
        self.note(f"{self.holder} has no {what}; left out", self.place(element))

    def refuse_long_game_settings(self, root: Element) -> None:
        for element in root.iter("declarations", "station", "choice"):
            if element.tag == "declarations":
                self.refuse("a declaration", self.place(element))
            for attribute, what in _SETTINGS.items():
                if element.get(attribute, "").strip() not in ("", "false"):
                    self.refuse(what, self.place(element))
            if element.get("was") or element.get("hint"):
                self.drop("former names or hints", element)

    def note_title_page(self, root: Element) -> None:
        for element in root.iterfind("about/*"):
            if element.text not in ("Untitled", "Anonymous"):
                self.drop("title page", element)
        if root.get("language", "english").strip() != "english":
            self.drop("language setting", root)
        for element in root.iter():
            if element.tag == "comment" or not isinstance(element.tag, str):
                self.drop("comments", element)
            elif element.tag in ("style", *_STYLES) or element.get("class") or element.get("area"):
                self.drop("styles", element)

    def scene(self, station: Element) -> PlainScene:
        scene = PlainScene(self.place(station), station.get("id", "").strip())
        texts = []
        steps = [step for step in station.iterchildren("*") if step.tag != "comment"]
        for step in steps:
            if step.get("check", "").strip():
                self.refuse("a check", self.place(step))
            if step.tag == "text":
                texts.append("".join(self.characters(step)).strip(" \t\r\n"))
            elif step.tag == "paragraph":
                texts.append(_PARAGRAPH)
            elif step.tag == "choice" or (step.tag == "choose" and len(steps) == 1):
                scene.links.append(self.link(step))
                scene.jumps = step.tag == "choose"
            else:
                self.refuse_element(step)
        whole = reduce(lambda before, text: before + " " * needs_space(before, text) + text, filter(None, texts), "")
        scene.paragraphs = [[line] for each in whole.split(_PARAGRAPH) if (line := _one_line(each))]
        return scene

    def refuse_element(self, element: Element) -> NoReturn:
        tag = str(element.tag)
        self.refuse(
            "a jump beside other steps" if tag == "choose" else _NOUNS.get(tag, f"a {tag}"), self.place(element)
        )

    def link(self, step: Element) -> PlainLink:
        target = self.plain(step.get("station", "").strip(), step)
        if target == "back":
            self.refuse('a choice that leads "back"', self.place(step), "name the station instead")
        label = _one_line("".join(self.characters(step)).replace(_PARAGRAPH, " "))
        return PlainLink(self.place(step), target, label, step.get("letter", "").strip().upper())

    def characters(self, holder: Element) -> Iterator[str]:
        if variation_signs(ELEMENT.join(characters for characters, _ in runs(holder))):
            self.refuse("text that varies", self.place(holder))
        for characters, child in runs(holder):
            yield self.plain(characters, holder)
            if child is None:
                break
            if child.tag in _STYLES:
                yield from self.characters(child)
            elif child.tag == "break":
                yield _PARAGRAPH
                if child.get("type") != "strong":
                    self.note(f"{self.holder} has no line breaks; each starts a paragraph", self.place(child))
            else:
                self.refuse_element(child)
        for setter in holder.iterchildren(*SETTER_TAGS):
            self.refuse_element(setter)

    def plain(self, template: str, element: Element) -> str:
        text = plain_text(template)
        return self.refuse("a variable or a function", self.place(element)) if text is None else text

    def find(self, target: str) -> PlainScene | None:
        return self.by_id.get(target) or self.by_key.get(name_key(target))

    def resolve_links(self) -> None:
        for link in (link for scene in self.scenes for link in scene.links):
            if scene := self.find(link.target):
                link.target = scene.id
            elif ":" in link.target:
                self.refuse("a link to another chapter", link.place)

    def put_start_first(self) -> None:
        start = self.find("start") or self.refuse("a chapter", self.scenes[0].place, 'it needs a station "start"')
        is_linked = any(link.target == start.id for scene in self.scenes for link in scene.links)
        first = (self.find(start.links[0].target) if start.jumps and not is_linked else None) or start
        self.scenes = [first, *(scene for scene in self.scenes if scene is not first and scene is not start)]


def _one_line(text: str) -> str:
    return stripped(re.sub(r"[ \t\r\n]+", " ", text))


def wrap(text: str, is_special: Callable[[str], object]) -> list[str]:
    """Lines of a readable width, of which none but the first starts with something that the format would obey."""
    if has_unspaced_script(text):  # The end of a line may not stand for a space there.
        return [text]
    lines, start, space = [], 0, 0
    for found in re.finditer(r"(?<=\S) (?=\S)|\Z", text):
        if found.start() - start > _WIDTH and space > start:
            lines.append(text[start:space])
            start = space + 1
        if not is_special(text[found.end() : found.end() + 20]):
            space = found.start()
    return [*lines, text[start:]]
