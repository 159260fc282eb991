"""The files and URLs that a quest's images, music, embeds and styles can ask for."""

import base64
import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from questml.analysis import Survey
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import ANYTHING, UNSET, is_exact, is_open, shown
from questml.diagnostics import Diagnostic, Location, Severity
from questml.engine.parts import NO_SOURCE
from questml.expressions.nodes import Literal
from questml.files.folders import is_url
from questml.files.source import read_bytes, read_source
from questml.model.mentions import locate_backdrop
from questml.model.quest import Chapter
from questml.model.steps import Media
from questml.web.publishing.addresses import origin_of
from questml.web.publishing.css import urls_in
from questml.web.publishing.embeds import embedded_tree
from questml.web.publishing.svg import prepared_svg

# What browsers can use. Python's `mimetypes` lacks a third of these, and its types differ from version to version.
_IMAGES = {
    **{f".{name}": f"image/{name}" for name in ("png", "apng", "gif", "jpeg", "webp", "avif", "bmp")},
    **{".jpg": "image/jpeg", ".jfif": "image/jpeg", ".svg": "image/svg+xml", ".ico": "image/x-icon"},
}
_SOUNDS = {
    **{f".{name}": f"audio/{name}" for name in ("ogg", "wav", "flac", "aac")},
    **{".mp3": "audio/mpeg", ".oga": "audio/ogg", ".opus": "audio/ogg", ".m4a": "audio/mp4", ".weba": "audio/webm"},
}
_VIDEOS = {".mp4": "video/mp4", ".m4v": "video/mp4", ".webm": "video/webm", ".ogv": "video/ogg"}
_DOCUMENTS = dict.fromkeys((".xml", ".html", ".htm", ".xhtml", ".txt"), "document/")
_TYPES = {**_IMAGES, **_SOUNDS, **_VIDEOS, **_DOCUMENTS, ".pdf": "application/pdf"}
_MIDI = (".mid", ".midi", ".rmi", ".kar")
_OGG = (".ogg", ".oga", ".opus", ".ogv")
_FILES_NAMED = 5

# With a media folder, a larger file stays outside the page.
_LARGE_FILE = 100_000


class _Use(NamedTuple):
    extensions: Iterable[str]
    directive: str
    cure: str


_USES = {
    "image": _Use(_IMAGES, "img-src", "save it as PNG, JPEG or SVG"),
    "music": _Use({**_SOUNDS, **_VIDEOS}, "media-src", "convert it to MP3"),
    "embed": _Use(_TYPES, "frame-src", "embed HTML, XML, text, PDF, an image, a sound or a video"),
}


class _Asker(NamedTuple):
    """What asks for a medium. `check` reports a missing file if its name is `written` in a step or a page's style."""

    kind: str
    chapter: Chapter
    location: Location
    written: bool = False


class MediaFiles:
    """`files` are by their paths from the root. `beside` has those that go into `folder`, by their names there."""

    def __init__(self, surveyed: Survey, folder: str | None) -> None:
        self.survey = surveyed
        self.quest = surveyed.quest
        self.folder = folder
        self.files: dict[str, dict[str, object]] = {}
        self.beside: dict[str, bytes] = {}
        self.paths: set[Path] = set()
        self.references: dict[str, dict[str, str]] = defaultdict(dict)
        self.urls: set[tuple[str, bool]] = set()
        self.origins: dict[str, set[str]] = defaultdict(set)
        self.findings: list[Diagnostic] = []
        self.has_music = False
        self._asked: set[tuple[str, str, str]] = set()
        for chapter in surveyed.chapters.values():
            self._add_look(chapter)
        for site in surveyed.stations:
            for node in (each for each in site.nodes if isinstance(each, Media)):
                asker = _Asker(node.kind, site.chapter, node.location, isinstance(node.source, Literal))
                for shape in sorted(surveyed.strings.printed(node.source, site)):
                    self._add(shape, asker)

    def _add_look(self, chapter: Chapter) -> None:
        cover = chapter.about.cover if chapter is self.quest.main else ""
        for source in (cover, chapter.style.get("background.image", "")):
            if source:
                self._add(source, _Asker("image", chapter, locate_backdrop(chapter.source, source), written=True))
        for style_class in chapter.classes:
            shapes = self.survey.strings.printed(style_class.css, None)
            for css in sorted(shapes | {outline(style_class.css)} if ANYTHING in shapes else shapes):
                self._add_css(css, _Asker("image", chapter, style_class.location))

    def _add_css(self, css: str, asker: _Asker) -> None:
        for url in urls_in(css):
            self._add(url, asker)

    def _add(self, shape: str, asker: _Asker) -> None:
        shape = shape.strip()
        if shape.lower() in ("", NO_SOURCE) or (key := (shape, asker.kind, asker.chapter.name)) in self._asked:
            return
        self._asked.add(key)
        if is_url(shape):
            self._add_url(shape, asker)
        elif not is_open(shape):
            source = shape.replace(UNSET, "0")
            if not self._add_file(source, asker) and is_exact(shape) and not asker.written:
                self._say(
                    f'there is no file "{source}" in the quest\'s folder; put it there, or correct the name', asker
                )
        else:
            self._add_fitting(shape, asker)

    def _add_fitting(self, shape: str, asker: _Asker) -> None:
        extensions = [*_USES[asker.kind].extensions, *(_MIDI if asker.kind == "music" else ())]
        names = self.survey.neighbours.files_fitting(shape, asker.chapter, extensions)
        names = [name for name in names if self._add_file(name, asker)]
        listed = ", ".join(names[:_FILES_NAMED]) or "no file"
        if others := names[_FILES_NAMED:]:
            listed += f" and {len(others)} more"
        self._say(f'this source is computed, as "{shown(shape)}"; it can be {listed}', asker, "note")

    def _add_url(self, shape: str, asker: _Asker) -> None:
        url = shape.replace(UNSET, "0")
        start = url if is_exact(url) else shown(url).partition("…")[0]
        is_data = asker.kind != "embed" and start.lower().startswith(("data:image/", "data:audio/"))
        if not is_data and not (origin := origin_of(url)):
            self._say(f'"{shown(url)[:80]}" is left out; write out https:// and the name of the site', asker)
        elif asker.kind == "music" and url.lower().endswith(_MIDI):
            self._say_unplayable(url, asker)
        else:
            self._note_ogg(url, asker)
            self.urls.add((start, is_exact(url)))
            self.origins[_USES[asker.kind].directive].add("data:" if is_data else str(origin))
            self.has_music |= asker.kind == "music"

    def _add_file(self, source: str, asker: _Asker) -> bool:
        """Whether there is one."""
        path = self.quest.find_medium(source, asker.chapter)
        if path is None or self.quest.root is None:
            return False
        if path.suffix.lower() not in _USES[asker.kind].extensions:
            self._say_unplayable(source, asker)
            return True
        name = self.references[asker.chapter.name][source] = path.relative_to(self.quest.root.path).as_posix()
        self.has_music |= asker.kind == "music"
        if name not in self.files:
            self._note_ogg(path.name, asker)
            self.paths.add(path)
            self.files[name] = self._entry(path, source, asker)
        return True

    def _entry(self, path: Path, source: str, asker: _Asker) -> dict[str, object]:
        media_type = _TYPES[path.suffix.lower()]
        kind = media_type.partition("/")[0].replace("application", "download")
        if kind == "document":
            return {"kind": kind, "tree": self._document(path, source, asker._replace(kind="image", written=False))}
        data = read_bytes(path)
        if path.suffix.lower() == ".svg":
            # Never beside the page: a link could open it there, with its script running on the page's site.
            return {"kind": kind, "url": _data_url(media_type, prepared_svg(data))}
        if self.folder is None or len(data) <= _LARGE_FILE:
            return {"kind": kind, "url": _data_url(media_type, data)}
        # Named by its content, so that it replaces no other file and no cache holds on to an old one.
        stem = re.sub(r"[^a-z0-9]+", "-", path.stem.lower())[:60]
        name = f"{stem}-{hashlib.sha256(data).hexdigest()[:12]}{path.suffix.lower()}"
        self.beside[name] = data
        return {"kind": kind, "url": quote(f"{self.folder}/{name}")}

    def _document(self, path: Path, source: str, asker: _Asker) -> object:
        text = read_source(path).text
        if path.suffix.lower() == ".txt":
            return ["pre", {}, text]
        folder = posixpath.dirname(source.replace("\\", "/"))

        def image_source(written: str) -> str:
            found = written.strip()
            if not is_url(found):
                near = (posixpath.join(folder, name) for name in (found, unquote(found)))
                found = next((name for name in near if self.quest.find_medium(name, asker.chapter)), found)
            self._add(found, asker)
            return found

        return embedded_tree(text, image_source, lambda css: self._add_css(css, asker))

    def _note_ogg(self, source: str, asker: _Asker) -> None:
        if source.lower().endswith(_OGG):
            cure = "convert it to MP4" if source.lower().endswith(".ogv") else "convert it to MP3"
            self._say(f'"{shown(source)}" is silent on iPhones and in Safari before 18.4; {cure}', asker, "note")

    def _say_unplayable(self, source: str, asker: _Asker) -> None:
        verb = "play MIDI" if source.lower().endswith(_MIDI) else "use this kind of file here"
        cure = _USES["music" if source.lower().endswith(_MIDI) else asker.kind].cure
        self._say(f'browsers cannot {verb}, so "{source}" is left out; {cure}', asker)

    def _say(self, message: str, asker: _Asker, severity: Severity = "warning") -> None:
        self.findings.append(Diagnostic(message, asker.location, severity))


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
