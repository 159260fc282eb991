"""A document to a plot file, in which every scene has a label."""

import re

from questml.formats.document import Document, Place, Written
from questml.formats.plain import PlainQuest, PlainScene, wrap
from questml.formats.plot.reading import split_line


def write(document: Document) -> Written:
    quest = PlainQuest(document, "a plot file")
    text = "\n\n".join("\n".join(_scene_lines(quest, scene)) for scene in quest.scenes)
    return Written(text + "\n", tuple(quest.notes.values()))


def _scene_lines(quest: PlainQuest, scene: PlainScene) -> list[str]:
    if not scene.paragraphs and len(scene.links) == 1 and not scene.jumps:
        quest.refuse("a station with one choice and no text", scene.place, "it would be stepped over, so add some text")
    first, *others = [paragraph for (paragraph,) in scene.paragraphs] or [""]
    lines = wrap(first, _could_be_special)
    lines[0] = f"[{_label(quest, scene.id, scene.place)}] {lines[0]}".rstrip()
    for paragraph in others:
        if split_line(paragraph.lstrip())["text"] != paragraph.lstrip():
            quest.refuse(f'a paragraph that starts with "{paragraph[:20]}"', scene.place, "start it with a word")
        lines += ["", *wrap(paragraph, _could_be_special)]
    for link in scene.links:
        lines.append(f"<{_label(quest, link.target, link.place)}> {link.label}".rstrip())
        if link.letter:
            quest.note("a plot file has no letters for choices; left out", link.place)
    return lines


def _could_be_special(start: str) -> bool:
    return start[:1] in ("[", "<", "?")


def _label(quest: PlainQuest, station: str, place: Place) -> str:
    if not station or re.search(r"[\[\]<>\r\n]", station):
        quest.refuse(f'the id "{station}"', place, "rename the station, without [, ], < and >")
    return station
