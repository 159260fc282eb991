"""The formats of a quest. Each is read into one QML document and written from it; none knows another."""

import re
from importlib import import_module
from pathlib import Path, PurePath

from lxml import etree

from questml.diagnostics import Diagnostic, QuestError, ReadError, Source, WriteError, did_you_mean
from questml.files.folders import visible_files
from questml.files.names import (
    CATALOG,
    CHAPTER_EXTENSIONS,
    FORMATS,
    QUEST_EXTENSIONS,
    WRITTEN_FORMATS,
    extension_of,
    is_hidden,
)
from questml.files.source import READ_AS, peek
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Document, Written
from questml.formats.gate import find_faults, refusal

__all__ = [
    "CHAPTER_EXTENSIONS",
    "FORMATS",
    "QUEST_EXTENSIONS",
    "Document",
    "Written",
    "format_named_by",
    "format_of",
    "is_quest",
    "quest_files",
    "read_document",
    "read_leniently",
    "read_traced",
    "require_readable",
    "write_document",
]

# Each of FORMATS is a package here, with `reading.read(builder)` and `writing.write(document)`, imported when used.
# ink has no writer.

_GAMEBOOK_CHOICE = r"(?m)^[^\S\n]*+[A-Za-z][^\S\n]*+\([^\S\n]*+\d+[^\S\n]*+\)"
# How a file without a known extension is recognised: the first of these that is found near its start.
_SIGNS = {
    "qml": r"\A\s*<(?:\?xml|!--|!DOCTYPE|quest(?:\s*>\s*<|\s+\w+\s*=))",
    "ql": r"(?m)^[^\S\n]++(?:(?:---|[-–—]*[–—]-*|\+\+\+|<--)[^\S\n]*$|--- |(?:--|==|->|[–—])>|[%$] ?\w[^=\n]{0,80}=)",
    "gamebook": rf"{_GAMEBOOK_CHOICE}|\A\s*\d+\.(?!\d)",
    "plot": r"(?m)^(?:\? |\[[^\[\]\n]+\]|<[^<>\n]+>)",
}
_SIGNS_WITHIN = 20_000
_QUEST_TAG = r"<quest[\s>]"
_WEB_PAGE = r"(?i)\s*<(?:!doctype\s+)?html[\s>]"


def format_named_by(name: str) -> str | None:
    """The format of a file's extension, in any case, and also under the `.txt` that an editor added."""
    extension = extension_of(name)
    return next((format for format, extensions in FORMATS.items() if extension in extensions), None)


def format_of(source: Source) -> str:
    """By the extension, else by the content, else QL."""
    return format_named_by(source.name) or _recognise(source.text) or "ql"


def _recognise(text: str) -> str | None:
    start = text[:_SIGNS_WITHIN]
    return next((format for format, sign in _SIGNS.items() if re.search(sign, start)), None)


def read_document(source: Source, format: str | None = None) -> Document:
    """A valid document, or a ReadError with every fault that was found."""
    document, faults = read_leniently(source, format)
    if faults:
        raise ReadError.of(faults)
    return document


def read_leniently(source: Source, format: str | None = None) -> tuple[Document, list[Diagnostic]]:
    """As much of the document as can be read, and its faults. Raises a ReadError only where reading cannot go on."""
    if PurePath(source.name).name.startswith("~$"):
        raise ReadError(f'"{source.name}" is the lock file that Word keeps beside an open file; name the quest itself')
    if not format and not format_named_by(source.name):
        _refuse_other_kinds(source)
    builder = DocumentBuilder(source)
    _read(builder, _known(format or format_of(source)))
    if not refusal(builder.root):
        return builder, builder.faults
    document = read_traced(builder.source)  # So that the faults get their ranges.
    return document, document.faults


def read_traced(source: Source) -> Document:
    """As much of the document as can be read, with the origins of its characters and its `faults`. Never raises."""
    builder = None
    try:
        builder = DocumentBuilder(source, traced=True)
        _read(builder, source.format or format_of(source))
        builder.faults += find_faults(builder, partial=bool(builder.faults))
    except ReadError as error:
        document = builder or Document(etree.Element("quest"), source, {})
        document.faults = list(error.diagnostics)
        return document
    return builder


def _read(builder: DocumentBuilder, format: str) -> None:
    builder.format = builder.source.format = format
    import_module(f"{__name__}.{format}.reading").read(builder)
    builder.refuse_deep_nesting()


def _refuse_other_kinds(source: Source) -> None:
    """What lies beside quests and is named by mistake. Read as a quest, it would have a fault on every line."""
    if source.name.lower().endswith(".gm"):
        raise ReadError(f'"{source.name}" is a Game-master program, not a quest; run it with "questml game-master"')
    if extension_of(source.name) == CATALOG:
        raise ReadError(f'"{source.name}" is a translation, not a quest; name the quest, and then the language')
    if re.match(_WEB_PAGE, source.text):
        raise ReadError(f'"{source.name}" is a web page, not a quest; open it in a browser, or name the quest instead')


def write_document(document: Document, format: str) -> Written:
    """Raises a WriteError that names the first thing that the format cannot hold."""
    if _known(format) not in WRITTEN_FORMATS:
        raise WriteError(f"{format} is read, and never written; convert to ql or qml")
    written: Written = import_module(f"{__name__}.{format}.writing").write(document)
    for character in (each for each in READ_AS if each in written.text):
        raise WriteError(f"{format} cannot hold the character &#x{ord(character):X};, so delete it from the quest")
    return written


def require_readable(source: Source, format: str) -> None:
    """Raises a ReadError unless what a writer made can be read again and passes the DTD."""
    from questml.formats.xml_reading import is_strictly_valid

    if format != "qml" or not is_strictly_valid(source.text):
        read_document(source, format)


def _known(format: str) -> str:
    if format not in FORMATS:
        cure = did_you_mean(format, FORMATS) or f"; there are {', '.join(FORMATS)}"
        raise QuestError(f'there is no format "{format}"{cure}')
    return format


def quest_files(path: Path) -> list[Path]:
    """The file itself, or the quests in a folder and below it, sorted. What is hidden is skipped."""
    return sorted(filter(is_quest, visible_files(path))) if path.is_dir() else [path]


def is_quest(path: Path) -> bool:
    """Whether a file that nobody named is a quest. An `.xml` may as well be a table, and a `.txt` a note."""
    extension = extension_of(path)
    if extension not in (*QUEST_EXTENSIONS, ".txt") or is_hidden(path.name):
        return False
    if extension != ".xml" and format_named_by(path.name):
        return True
    try:
        text = peek(path)
    except ReadError:
        return extension == ".xml"  # Whoever reads it next says what is wrong.
    if extension == ".xml":
        return re.search(_QUEST_TAG, text) is not None
    # A numbered list alone is more likely a note than a gamebook.
    return _recognise(text) == "gamebook" and re.search(_GAMEBOOK_CHOICE, text[:_SIGNS_WITHIN]) is not None
