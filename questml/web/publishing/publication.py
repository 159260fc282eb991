"""The page for a quest, and the files that go beside it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from questml.analysis import Survey, survey
from questml.diagnostics import Diagnostic
from questml.files.folders import is_url
from questml.model.quest import Quest
from questml.model.steps import Markup
from questml.web.page import assemble_page
from questml.web.publishing.addresses import safe_link
from questml.web.publishing.language import language_fields
from questml.web.publishing.media import MediaFiles
from questml.web.publishing.story import story_data
from questml.web.publishing.translations import PageTranslations

PLAYER = Path(__file__).parent / "player"
_TRANSLATING = Path(__file__).parent / "translating"
_BETA = Path(__file__).parent / "beta"
_DESCRIPTION_LENGTH = 300


class Publication(NamedTuple):
    """`beside` has the files for the media folder, by name. `sources` are the files that were read."""

    page: str
    beside: dict[str, bytes]
    sources: set[Path]
    findings: list[Diagnostic]


def publication_of(quest: Quest, media_folder: str | None = None, *, beta: bool = False) -> Publication:
    """`media_folder` is a path from the page, with `/` between its names. Raises ReadError for unreadable media."""
    surveyed = survey(quest)
    media = MediaFiles(surveyed, media_folder)
    description = " ".join(quest.intro.split())[:_DESCRIPTION_LENGTH]
    fields = {"title": quest.heading, "author": quest.author, "description": description}
    language = quest.language_of(quest.main)
    translations = PageTranslations(quest)
    is_translated = bool(translations.bindings)
    needless = [_TRANSLATING] * (not is_translated) + [_BETA] * (not beta)
    page = assemble_page(
        PLAYER / "page.html",
        styles=[PLAYER / "page.css", *[_TRANSLATING / "languages.css"] * is_translated, *[_BETA / "notes.css"] * beta],
        script=PLAYER / "main.js",
        data=story_data(surveyed, media, translations.encode_routines, beta=beta) | translations.data(beta=beta),
        fields=fields | language_fields(language),
        allow=allowed_sources(media),
        without=[module for folder in needless for module in folder.glob("*.js")],
    )
    sources = media.paths | {
        source.path
        for each in surveyed.chapters.values()
        for source in (each.source, *each.source.included)
        if source.path
    }
    findings = dict.fromkeys([*_guessed_chapters(surveyed), *media.findings, *_doubtful_links(surveyed)])
    return Publication(page, media.beside, sources, [*findings, *translations.findings()])


def allowed_sources(media: MediaFiles) -> dict[str, list[str]]:
    # Some browsers do not take a file's neighbours for 'self'.
    own = {"data:", "'self'", "file:"} if media.beside else {"data:"}
    allowed = {"img-src": own, "media-src": own, "frame-src": set()}
    return {name: sorted(every) for name, some in allowed.items() if (every := some | media.origins[name])}


def _guessed_chapters(surveyed: Survey) -> Iterator[Diagnostic]:
    files = defaultdict(list)
    for name, location in surveyed.guessed.items():
        files[location].append(surveyed.chapters[name].source.name)
    for location, names in files.items():
        yield Diagnostic(
            f"this target may lead into {', '.join(names)}, which the page therefore holds", location, "note"
        )


def _doubtful_links(surveyed: Survey) -> Iterator[Diagnostic]:
    links = (
        node for site in surveyed.stations for node in site.nodes if isinstance(node, Markup) and node.kind == "link"
    )
    for link in links:
        address = safe_link(dict(link.attributes)["to"])
        if not address:
            message = "this link is shown as plain text; a link may lead to https://, http://, mailto:, tel: or a file"
            yield Diagnostic(message, link.location, "warning")
        elif not is_url(address) and not address.startswith("#"):
            cure = "put that file beside the page, or start with https:// if it is a site"
            yield Diagnostic(f'this link leads to "{address}", which is not in the page; {cure}', link.location, "note")
