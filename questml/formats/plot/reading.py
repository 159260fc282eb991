"""A plot file to a document."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from questml.expressions.values import name_key
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Place
from questml.formats.plain import PlainLink, PlainScene, add_station, jump_from_start
from questml.formats.tracing import group, in_place_of
from questml.languages.spacing import stripped

# A label, a link, or a choice with a scene below it; then the text.
_LINE = re.compile(
    r"(?:\[\s*+(?P<label>[^\[\]]++)\]|<\s*+(?P<link>[^<>]++)>|(?P<nests>\?))?(?: +(?=\u3000+\S)|\s*)(?P<text>.*)"
)
# Such as `?!` or `?"Hello"`: text, unless a scene is indented below it.
_DOUBTFUL_CHOICE = re.compile(r"\?[^\w\s]")

_LONGEST_ID = 80
_LONGEST_SLUG = 30


@dataclass(slots=True)
class _Open:
    """A scene that may get more lines."""

    depth: int
    scene: PlainScene
    last_text_line: int


def read(builder: DocumentBuilder) -> None:
    outline = _Outline(builder)
    _name_unlabelled(outline)
    first = outline.scenes[0]
    labels = {scene.id for scene in outline.scenes}
    needs_start = first.id != "start" and ("start" in labels or name_key(first.id) != "start")
    # To QML, `start` is where play begins and the target `back` is the station before. Here they are only labels.
    ids = {"start": "start (scene)"} if needs_start else {}
    if "back" in labels and sum(name_key(label) == "back" for label in labels) > 1:
        ids["back"] = "back (scene)"
    targets = {"back": "Back"} | ids
    builder.add_about((1, 1))
    for scene in outline.scenes:
        scene.id = in_place_of(scene.id, ids.get(scene.id, scene.id))
    for scene in [jump_from_start(first), *outline.scenes] if needs_start else outline.scenes:
        scene.jumps = not scene.paragraphs and len(scene.links) == 1
        for link in scene.links:
            label = link.target if link.target in labels else name_key(link.target)
            link.target = in_place_of(link.target, targets.get(label, link.target))
        add_station(builder, scene)


def split_line(content: str, *, has_deeper: bool = False) -> dict[str, str]:
    """The parts that `_LINE` names, of which any may be empty."""
    found = _LINE.match(content)
    if found and (has_deeper or not _DOUBTFUL_CHOICE.match(content)):
        return {name: group(found, name) for name in _LINE.groupindex}
    return {"label": "", "link": "", "nests": "", "text": content}


def _lines(text: str) -> Iterator[tuple[int, str, Place]]:
    """The depth, content and place of each line that is not blank. The content keeps an ideographic indent."""
    for number, raw in enumerate(text.split("\n"), 1):
        if content := raw.strip():
            column = raw.find(content[0])
            yield column + 3 * raw.count("\t", 0, column), stripped(raw), (number, column + 1)


class _Outline:
    """The scenes of a file. `nested` has each scene that stands below a `?`, with its parent and that choice."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self.scenes: list[PlainScene] = []
        self.nested: list[tuple[PlainScene, PlainLink, PlainScene]] = []
        self.open: list[_Open] = []
        self.waiting: tuple[int, PlainLink] | None = None
        self.last_blank_line = 0
        lines = [*_lines(builder.text), (0, "", (0, 0))]
        for (depth, content, place), (next_depth, _, next_place) in pairwise(lines):
            self.add_line(depth, content, place, has_deeper=next_depth > depth)
            if next_place[0] > place[0] + 1:
                self.last_blank_line = next_place[0] - 1
        self.refuse_waiting()

    def refuse_waiting(self) -> None:
        if self.waiting:
            cure = "indent what happens below it, or write <label> in place of ? to lead to another scene"
            self.builder.fault(f"this choice leads nowhere; {cure}", self.waiting[1].place)
            self.waiting = None

    def add_line(self, depth: int, content: str, place: Place, *, has_deeper: bool) -> None:
        bare = content.lstrip()
        line, outer = split_line(bare, has_deeper=has_deeper), depth - (len(content) - len(bare))
        is_text = line["text"] == bare
        starts_scene = is_text and self.waiting is not None and outer > self.waiting[0]
        current = self.scene_for(outer if starts_scene else depth, line["label"].strip(), place)
        if is_text:  # Those ideographic spaces that its depth does not need are its indent.
            line["text"] = content[max(current.depth - outer, 0) :]
        if line["link"] or line["nests"]:
            current.scene.links.append(link := PlainLink(place, line["link"].strip(), line["text"]))
            self.waiting = (depth, link) if line["nests"] else None
        else:
            current.scene.add_line(line["text"], starts_paragraph=self.last_blank_line > current.last_text_line)
            current.last_text_line = place[0]

    def scene_for(self, depth: int, label: str, place: Place) -> _Open:
        if self.waiting and depth > self.waiting[0]:
            parent, link, self.waiting = self.open[-1].scene, self.waiting[1], None
            self.nested.append((parent, link, self.begin(depth, label, place)))
            return self.open[-1]
        self.refuse_waiting()
        while self.open and self.open[-1].depth > depth:
            self.open.pop()
        if not self.open:
            self.begin(0, label or "start", place)
        elif label:
            self.begin(self.open.pop().depth, label, place)
        return self.open[-1]

    def begin(self, depth: int, label: str, place: Place) -> PlainScene:
        self.scenes.append(scene := PlainScene(place, label))
        self.open.append(_Open(depth, scene, place[0]))
        return scene


def _name_unlabelled(outline: _Outline) -> None:
    taken = Counter(name_key(scene.id) for scene in outline.scenes)
    for parent, link, scene in outline.nested:
        if not scene.id:
            scene.id = stem = _derived_id(parent.id, link.label)
            while taken[name_key(scene.id)]:
                taken[name_key(stem)] += 1
                scene.id = f"{stem}-{taken[name_key(stem)]}"
            taken[name_key(scene.id)] += 1
        link.target = str(scene.id)


def _derived_id(parent: str, choice: str) -> str:
    """Such as `start/ask-the-price`. A checksum stands for what is cut off, so that ids stay short at any depth."""

    def checksum(text: str) -> str:
        return f"{zlib.crc32(text.encode()):08x}"

    slug = "-".join(re.findall(r"\w+", choice.lower())) or "continue"
    if len(slug) > _LONGEST_SLUG:
        slug = f"{slug[:_LONGEST_SLUG].rstrip('-')}-{checksum(slug)[:4]}"
    return f"{checksum(parent) if len(parent) + len(slug) >= _LONGEST_ID else parent}/{slug}"
