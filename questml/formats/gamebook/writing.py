"""A document to a gamebook. An ending is written as an event whose only choice leads to itself."""

import re
from string import ascii_uppercase

from questml.diagnostics import did_you_mean
from questml.formats.document import Document, Written
from questml.formats.gamebook.reading import is_special
from questml.formats.plain import PlainLink, PlainQuest, PlainScene, wrap


def write(document: Document) -> Written:
    quest = PlainQuest(document, "a gamebook")
    first = quest.scenes[0]
    first = _destination(quest, first.links[0]) if first.jumps else first
    events = [first, *(scene for scene in quest.scenes if scene is not first and not scene.jumps)]
    numbers = _numbers(quest, events)
    text = "\n\n".join("\n".join(_event_lines(quest, event, numbers)) for event in events)
    return Written(text + "\n", tuple(quest.notes.values()))


def _destination(quest: PlainQuest, link: PlainLink) -> PlainScene:
    """The event that a link leads to, past any stations that only jump."""
    passed = [link]
    while (scene := quest.find(passed[-1].target)) and scene.jumps:
        passed.append(scene.links[0])
        if len(passed) > len(quest.scenes):
            quest.refuse("an endless loop of jumps", link.place, "let one of them lead out")
    if scene is None:
        cure = did_you_mean(passed[-1].target, quest.by_id).removeprefix("; ") or "add that station"
        quest.refuse(f'a link to "{passed[-1].target}", which is missing', passed[-1].place, cure)
    for each in passed:  # So that no chain is followed twice.
        each.target = scene.id
    return scene


def _numbers(quest: PlainQuest, events: list[PlainScene]) -> dict[int, str]:
    """The number of each event, by `id()`: its own id, if all are numbers and play would still begin at the first."""
    ids = [event.id for event in events]
    if not all(re.fullmatch("[1-9][0-9]*", each) for each in ids) or len(set(ids)) < len(ids) or "1" in ids[1:]:
        quest.note("a gamebook has no names for stations; they are numbered in order", events[0].place)
        ids = [str(number) for number in range(1, len(events) + 1)]
    return dict(zip(map(id, events), ids, strict=True))


def _event_lines(quest: PlainQuest, event: PlainScene, numbers: dict[int, str]) -> list[str]:
    number = numbers[id(event)]
    first, *others = [paragraph for (paragraph,) in event.paragraphs] or [""]
    lines = wrap(f"{number}. {first}".rstrip(), is_special)
    for paragraph in others:
        if is_special(paragraph.lstrip()):
            quest.refuse(f'a paragraph that starts with "{paragraph[:20]}"', event.place, "start it with a word")
        lines += ["", *wrap(paragraph, is_special)]
    targets = [numbers[id(_destination(quest, link))] for link in event.links]
    if targets == [number]:
        quest.refuse("a station whose only choice leads to itself", event.links[0].place, "that marks an ending there")
    choices = zip(_letters(quest, event.links), targets, event.links, strict=True)
    choice_lines = [f"{letter}({target}). {link.label}".rstrip() for letter, target, link in choices]
    return lines + (choice_lines or [f"A({number}). End."])


def _letters(quest: PlainQuest, links: list[PlainLink]) -> list[str]:
    """Each choice's own letter, or else the first that is free."""
    if len(links) > len(ascii_uppercase):
        quest.refuse("more than 26 choices in a station", links[len(ascii_uppercase)].place)
    free = list(ascii_uppercase)
    for link in (link for link in links if link.letter):
        if link.letter not in free:
            quest.refuse(f'the letter "{link.letter}" here', link.place, "use each of A to Z at most once in a station")
        free.remove(link.letter)
    return [link.letter or free.pop(0) for link in links]
