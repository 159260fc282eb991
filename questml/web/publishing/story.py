"""A whole quest as the data that engine/story.d.ts describes."""

import hashlib
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path, PurePosixPath

from questml.analysis import Survey
from questml.analysis.values.possible_strings import outline
from questml.core.program import Program
from questml.core.stable_names import renames_in
from questml.engine.turn import Engine
from questml.expressions.values import name_key
from questml.files.folders import Root
from questml.model.building import STYLE_DEFAULTS
from questml.model.quest import About, Chapter
from questml.web.publishing.addresses import safe_link
from questml.web.publishing.css import keywords_in
from questml.web.publishing.encoding import encode_expression, encode_routines
from questml.web.publishing.language import language_data
from questml.web.publishing.media import MediaFiles

# No letter with a case lies beyond the second plane.
_LAST_CASED = 0x1FFFF
_Encoder = Callable[[Program, Chapter], dict[str, object]]


def story_data(
    surveyed: Survey, media: MediaFiles, encode: _Encoder = encode_routines, *, beta: bool = False
) -> dict[str, object]:
    quest, program = surveyed.quest, Program.of(surveyed.quest)
    about, stem = quest.main.about, PurePosixPath(_path_in_root(quest.main, quest.root)).stem
    homepage = about.homepage if "//" in about.homepage or not about.homepage else f"https://{about.homepage}"
    author = "" if about.author == About().author else about.author
    declarations = quest.main.declarations
    missing = _missing_targets(surveyed)
    languages = {each.name: each for each in map(quest.language_of, surveyed.chapters.values())}
    return {
        "id": hashlib.sha256(ascii((stem, about.title, about.author)).encode()).hexdigest()[:16],
        "untitled": about.title in ("", About().title),
        "heading": quest.heading,
        "about": about._replace(author=author, homepage=safe_link(homepage))._asdict(),
        "debug": quest.main.debug,
        "beta": beta,
        "hasMusic": media.has_music,
        "cased": _cased_characters(),
        "declared": list(Engine.of(quest).beginning.memory().items()),
        "renames": [(name_key(old), key) for key, olds in renames_in(declarations).items() for old in olds],
        "was": [name_key(old) for each in declarations for old in each.was] if declarations else None,
        "achievements": [
            ([key, *map(name_key, each.was)], each.achievement)
            for key, each in program.declared.items()
            if each.achievement
        ],
        "labels": [(key, each.label) for key, each in program.declared.items() if each.label],
        "languages": {name: language_data(language, beta=beta) for name, language in languages.items()},
        "chapters": [
            _chapter_data(chapter, surveyed, media, encode) | {"missing": sorted(missing.get(name, {}).items())}
            for name, chapter in surveyed.chapters.items()
        ],
        "files": sorted(media.files.items()),
        "urls": sorted(media.urls),
    }


def _chapter_data(chapter: Chapter, surveyed: Survey, media: MediaFiles, encode: _Encoder) -> dict[str, object]:
    quest = surveyed.quest
    style = quest.main.style | dict(chapter.style.items() - STYLE_DEFAULTS.items())
    keywords = {word for each in (*quest.main.classes, *chapter.classes) for word in keywords_in(outline(each.css))}
    # Positions count on QML's own content box.
    is_styled = style != STYLE_DEFAULTS or any("absolute" in word for word in keywords)
    return {
        "name": chapter.name,
        "path": _path_in_root(chapter, quest.root),
        "title": quest.title if chapter.about.title == About().title else chapter.about.title,
        "language": quest.language_of(chapter).name,
        "style": dict(sorted(style.items())) if is_styled else None,
        "hasColours": any("color" in word or "background" in word for word in keywords),
        "classes": [
            [name_key(each.name), [*map(name_key, each.inherits)], encode_expression(each.css, each.location)]
            for each in chapter.classes
        ],
        **encode(Program.of(quest), chapter),
        "chapters": sorted(
            (name, _path_in_root(each, quest.root)) for name, each in surveyed.references[chapter.name].items()
        ),
        "media": sorted(media.references[chapter.name].items()),
    }


def _missing_targets(surveyed: Survey) -> dict[str, dict[str, str]]:
    """By chapter and target, the message that the terminal would give, but without the author's own paths."""
    quest = surveyed.quest
    messages: dict[str, dict[str, str]] = {}
    for site in surveyed.stations:
        for target in (each for link in site.links if link.how == "written" for each in link.missing):
            message = quest.why_missing(target, site.chapter)
            for chapter in surveyed.chapters.values():
                message = message.replace(f" in {chapter.source.name}", f" in {_path_in_root(chapter, quest.root)}")
            messages.setdefault(site.chapter.name, {})[target] = message
    return messages


def _path_in_root(chapter: Chapter, root: Root | None) -> str:
    """What the page calls a chapter's file. It gives away nothing of the author's disk."""
    path = chapter.source.path
    if root is None or path is None:
        return Path(chapter.source.name).name
    return (path.relative_to(root.path) if path.is_relative_to(root.path) else Path(path.name)).as_posix()


@cache
def _cased_characters() -> str:
    cased = [code for code in range(_LAST_CASED + 1) if not (each := chr(code)) == each.lower() == each.upper()]
    runs = ([code for _, code in run] for _, run in groupby(enumerate(cased), lambda pair: pair[1] - pair[0]))
    return "".join(f"{chr(run[0])}-{chr(run[-1])}" if run[1:] else chr(run[0]) for run in runs)
