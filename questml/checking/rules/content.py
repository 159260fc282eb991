"""Rules on media and classes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from questml.analysis.stations import written_text
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import is_exact
from questml.checking.context import CheckContext, Finding
from questml.checking.mistyping import is_ql
from questml.checking.spelling import Speller, is_typo
from questml.diagnostics import Location, brief
from questml.files.folders import Root, is_url
from questml.model.mentions import locate_attribute, locate_backdrop, locate_name
from questml.model.quest import Chapter, StyleClass
from questml.model.steps import Markup, Media, Node

# What elements without a class get, so any element may borrow them.
_OWN_CLASS = re.compile(
    "qml(Image|Choice|Link|InlineChoice|Emphasis|Strong|Display|Embed|Table|Caption|Tr|Th|Td)", re.I
)


def missing_media(context: CheckContext) -> Iterator[Finding]:
    if (root := context.quest.root) is None:
        return
    chapters = context.survey.chapters
    speller = cache(lambda name: Speller(_files_near(chapters[name], root)))
    exists = cache(lambda source, name: context.quest.find_medium(source, chapters[name]) is not None)
    for chapter, source, node in named_media(context):
        if source.lower() not in ("", "none") and not is_url(source) and not exists(source, chapter.name):
            close = speller(chapter.name).nearest(source)
            name, close_name = (PurePosixPath(each.lower().replace("\\", "/")) for each in (source, close or ""))
            is_meant = name.stem == close_name.stem or is_typo(name.name, close_name.name)
            cure = f'did you mean "{close}"?' if is_meant else "put it there, or correct the name"
            at = locate_name(node, source, "medium") if node else locate_backdrop(chapter.source, source)
            yield Finding(node or at, f'there is no file "{brief(source)}" in the quest\'s folder; {cure}', at)


def named_media(context: CheckContext) -> Iterator[tuple[Chapter, str, Location | None]]:
    for chapter in context.survey.chapters.values():
        for source in (chapter.about.cover, chapter.style.get("background.image", "")):
            yield chapter, source, None
    for station, media in context.all(Media):
        yield station.chapter, written_text(media.source) or "", media.location


def _files_near(chapter: Chapter, root: Root) -> Iterator[str]:
    beside = chapter.source.path.parent if chapter.source.path else root.path
    for folder in (beside, root.path):
        for below in (Path(), Path("media")):
            with suppress(OSError):
                if (folder / below).resolve().is_relative_to(root.path):
                    yield from sorted((below / each.name).as_posix() for each in (folder / below).iterdir())


def unknown_class(context: CheckContext) -> Iterator[Finding]:
    defined = [style.name for chapter in context.survey.chapters.values() for style in chapter.classes]
    known, speller = {name.lower() for name in defined}, Speller(defined)
    for names, node in _class_names(context):
        unknown = [name for name in names if is_exact(name) and name.lower() not in known]
        unknown = [name for name in unknown if not _OWN_CLASS.fullmatch(name) and not context.may_be_unread(name)]
        if unknown and isinstance(node, Markup) and node.kind == "text" and not node.content and is_ql(node.location):
            message = "this text is empty, as what follows --- is the name of a class; put the words on the next line"
            yield Finding(node.location, message, locate_attribute(node.location, "class"))
        elif unknown:
            known |= {name.lower() for name in unknown}
            for name in unknown:
                cure = speller.cure(
                    name, f'define it in <style>, as <class name="{brief(name)}" style="…"/>, or drop it'
                )
                at = locate_name(node.location, name, "class", "reads")
                yield Finding(node.location, f'there is no class "{brief(name)}"; {cure}', at)


def _class_names(context: CheckContext) -> Iterator[tuple[Sequence[str], Node | StyleClass]]:
    for chapter in context.survey.chapters.values():
        yield from ((style.inherits, style) for style in chapter.classes)
    for station in context.survey.stations:
        for node in station.nodes:
            if classes := getattr(node, "classes", None):
                yield outline(classes).split(), node
