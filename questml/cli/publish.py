"""`questml publish`: one HTML file that plays a quest."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from questml.cli.output import Status, report, say, tell
from questml.diagnostics import Diagnostic, WriteError, counted
from questml.files.source import write_atomically
from questml.web.generated_marker import is_unedited, with_marker

if TYPE_CHECKING:
    from questml.model.quest import Quest
    from questml.web.publishing.publication import Publication

# Many mail services and free hosts take no more, and a phone is slow to open it.
_LARGE_PAGE = 20_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="QUEST", help="the quest's first chapter, in any format")
    parser.add_argument("--to", type=Path, metavar="PATH", help="the page to write (default: QUEST as .html)")
    parser.add_argument(
        "--media-folder",
        nargs="?",
        const="",
        metavar="NAME",
        help="keep media over 100 KB in a folder beside the page (default name: PAGE-media)",
    )
    parser.add_argument("--beta", action="store_true", help="let readers note things, and download a file to send you")
    parser.add_argument("--overwrite", action="store_true", help="replace a file that is not as publish wrote it")
    parser.add_argument("--ignore-errors", action="store_true", help="publish even if check finds errors")
    parser.add_argument("--force", action="store_true", help="both --overwrite and --ignore-errors")
    parser.epilog = """examples:
  questml publish cave.ql                      write or renew cave.html, with all chapters and media in it
  questml publish cave.ql --to site/index.html --media-folder
                                               also write site/index-media, for large media
  questml publish cave.ql --beta               for testers; questml map cave.ql --paths FOLDER reads their files

exit status: 0 the page was written, 1 the quest has errors, 2 a wrong call or file"""


def run(options: argparse.Namespace) -> Status:
    from questml.loading import collector_paused, load
    from questml.web.publishing.publication import publication_of

    quest = load(options.quest)
    page = _page_path(Path(options.quest), options.to)
    folder = _media_folder(page, options.media_folder)
    if os.path.lexists(page) and not (options.overwrite or options.force or is_unedited(page, "publish")):
        raise WriteError(
            f'"{page}" exists, and is not as publish wrote it; name another with --to, or add --overwrite to replace it'
        )
    report(*(findings := _errors_and_warnings(quest)))
    errors = [each for each in findings if each.severity == "error"]
    if errors and not (options.ignore_errors or options.force):
        cure = "To publish it as it is, add --ignore-errors."
        tell(f"Nothing was written: the quest has {counted(len(errors), 'error')}. {cure}")
        return Status.FAULT
    with collector_paused():
        publication = publication_of(quest, folder, beta=options.beta)
    report(*publication.findings)
    _write(publication, page, page.parent / (folder or ""))
    size = page.stat().st_size
    say(f'Wrote "{quest.heading}" to {page} ({_size(size)}). Open it in a browser to play.')
    if options.beta:
        say("Put the files that testers send you into a folder, and give that to questml map with --paths.")
    if publication.beside:
        say(f"Its large media are in {page.parent / str(folder)}; keep that folder beside it.")
    elif size > _LARGE_PAGE and folder is None:
        tell("That is large for one page; --media-folder keeps large media beside it.")
    if errors:
        tell(f"The quest has {counted(len(errors), 'error')}, which its readers may meet.")
    elif findings:
        tell(f"The quest has {counted(len(findings), 'warning')}; read the above before you share the page.")
    return Status.OK


def _errors_and_warnings(quest: "Quest") -> list[Diagnostic]:
    from questml.checking.checker import check_quest

    return [each for each in check_quest(quest) if each.severity != "note"]


def _page_path(quest: Path, to: Path | None) -> Path:
    page = quest.with_suffix(".html") if to is None else to
    if page.is_dir():
        return page / f"{quest.stem}.html"
    if page.suffix.lower() not in (".html", ".htm"):
        raise WriteError(
            f'a browser would not take "{page}" for a page; end its name with .html, as in site/index.html'
        )
    return page


def _media_folder(page: Path, given: str | None) -> str | None:
    """As the page refers to it."""
    if given is None:
        return None
    folder = Path(given or f"{page.stem}-media")
    if folder.anchor or ".." in folder.parts:
        raise WriteError(f'the media folder is made beside the page; give a name such as media, not "{given}"')
    return folder.as_posix()


def _write(publication: "Publication", page: Path, folder: Path) -> None:
    """The page comes last, so that it never refers to a file that is not there."""
    if page.exists() and any(map(page.samefile, publication.sources)):
        raise WriteError(f'"{page}" is a part of the quest; give the page another name with --to')
    for name, content in publication.beside.items():
        write_atomically(folder / name, content, replace=True)
    write_atomically(page, with_marker(publication.page, "publish"), replace=True)


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1_000_000 else f"{size / 1e3:.0f} KB"
