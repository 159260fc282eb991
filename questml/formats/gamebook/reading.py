"""A gamebook to a document."""

import re

from questml.diagnostics import Diagnostic
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Place
from questml.formats.plain import PlainLink, PlainScene, add_station, jump_from_start
from questml.formats.tracing import group, join
from questml.languages.spacing import stripped

_EVENT = re.compile(r"([0-9]++)\s*+\.(?![0-9])(?: +(?=\u3000+\S)|\s*)(.*)")
# The point may be missing, except in what reads as prose: "a (3) headed dog".
_CHOICE = re.compile(r"(?![a-z] \([0-9]++\) [a-z])([A-Za-z])\s*+\(\s*+([0-9]++)\s*+\)\s*+(?:[.:]|[-–—]\s)?\s*(.*)")
_BROKEN_CHOICE = re.compile(
    r"[A-Z]\([^()\s]{0,12}\)\.|[A-Z]\([0-9]|[A-Z]{2}\([0-9]+\)\.|[A-Z][0-9]+\)\.|[A-Z]\[[0-9]+\]\."
)
# A shorter line was not wrapped, but ended.
_WRAPPED_WORDS = 4


def is_special(line: str) -> bool:
    """Whether a line would be read as more than text."""
    return any(pattern.match(line) for pattern in (_EVENT, _CHOICE, _BROKEN_CHOICE))


def read(builder: DocumentBuilder) -> None:
    book = _Book(builder)
    if not book.events:
        builder.stop('there is no event; each starts with its number and a point, as in "1. You wake up."', (1, 1))
    _add_title(builder, book.heading)
    add_station(builder, jump_from_start(book.events.get("1") or next(iter(book.events.values()))))
    missing: dict[str, PlainScene] = {}
    for event in book.events.values():
        if [link.target for link in event.links] == [event.id]:
            event.links = []
        add_station(builder, event)
        for link in event.links:
            if link.target not in book.events:
                missing.setdefault(link.target, PlainScene(link.place, str(link.target)))
    for number, ending in missing.items():
        add_station(builder, ending)
        message = f'there is no event {number}, so this is an ending without text; add "{number}." and what happens'
        builder.warnings.append(Diagnostic(message, builder.at(ending.place), "warning", "missing-event"))


def _add_title(builder: DocumentBuilder, heading: list[str]) -> None:
    title, *rest = heading or [""]
    author = rest.pop(0)[3:].strip() if rest and rest[0].lower().startswith("by ") else ""
    about = builder.add_about((1, 1), title, author)
    if rest:
        builder.set_text(builder.add(about, "intro", (1, 1)), join("\n", rest))


def _run_on_lines(lines: list[str]) -> set[int]:
    """The numbers of the lines that look like events but end a wrapped sentence: "born in", then "1984. It rained."

    That is only assumed of a number that no choice leads to, in a book that sets all other events off by empty lines.
    """
    events = [(index, found[1].lstrip("0")) for index, line in enumerate(lines) if (found := _EVENT.match(line))][1:]
    crowded = [(index, number) for index, number in events if lines[index - 1]]
    targets = {"1", *(found[2].lstrip("0") for line in lines if (found := _CHOICE.match(line)))}
    if len(crowded) < len(events) and all(
        number not in targets and lines[index - 1][-1].isalpha() and lines[index - 1].count(" ") >= _WRAPPED_WORDS
        for index, number in crowded
    ):
        return {index + 1 for index, _ in crowded}
    return set()


class _Book:
    """The events of a file by number, and the lines above the first."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self.heading: list[str] = []
        self.events: dict[str, PlainScene] = {}
        self.event: PlainScene | None = None
        self.wrapped: list[str] | None = None  # The label that the next line may go on with.
        self.labels: list[tuple[PlainLink, list[str]]] = []
        after_blank = False
        raws = builder.text.split("\n")
        self.run_on = _run_on_lines([raw.strip() for raw in raws])
        for number, raw in enumerate(raws, 1):
            if content := raw.strip():
                self.add_line(content, stripped(raw), (number, raw.find(content[0]) + 1), after_blank)
            after_blank = not content
        for link, lines in self.labels:
            link.label = join("\n", lines).strip()

    def add_line(self, content: str, indented: str, place: Place, after_blank: bool) -> None:
        if place[0] not in self.run_on and (event := _EVENT.match(content)):
            self.add_event(self.number(group(event, 1), place), place).add_line(group(event, 2))
        elif choice := _CHOICE.match(content):
            self.add_choice(
                PlainLink(place, self.number(group(choice, 2), place), letter=choice[1].upper()), group(choice, 3)
            )
        elif _BROKEN_CHOICE.match(content):
            self.builder.fault('a choice is one letter, a number in brackets and a point, as in "A(12). Go on."', place)
        elif self.event is None:
            self.heading.append(content)
        elif self.wrapped is not None and not after_blank:
            self.wrapped.append(content)
        else:
            self.wrapped = None
            self.event.add_line(indented, starts_paragraph=after_blank)

    def number(self, digits: str, place: Place) -> str:
        if not digits.strip("0"):
            self.builder.fault("there is no event 0; numbers start at 1", place)
        return digits.lstrip("0") or "0"

    def add_event(self, number: str, place: Place) -> PlainScene:
        self.event, self.wrapped = PlainScene(place, number), None
        first = self.events.setdefault(number, self.event)
        if first is not self.event:
            self.builder.fault(
                f"event {number} is already on line {first.place[0]}; give this one another number", place
            )
        return self.event

    def add_choice(self, link: PlainLink, label: str) -> None:
        self.wrapped = [label]
        if self.event is None:
            self.builder.fault(
                'this choice belongs to no event; start one above it, as in "1. You wake up."', link.place
            )
        elif twin := next((each for each in self.event.links if each.letter == link.letter), None):
            cure = "give this one another letter, or start a new event above it"
            self.builder.fault(
                f"event {self.event.id} has a choice {link.letter} on line {twin.place[0]}; {cure}", link.place
            )
        else:
            self.event.links.append(link)
            self.labels.append((link, self.wrapped))
