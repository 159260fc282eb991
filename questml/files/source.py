"""Files as text: encodings and line ends on the way in, all or nothing on the way out."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from questml import limits
from questml.diagnostics import Diagnostic, Location, ReadError, Source, WriteError, did_you_mean

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODING = "encoding"  # The code of the warning.

_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.-]+)""")
# Word's soft return, Unicode's line and paragraph separators, and the byte order marks of files that were joined.
READ_AS = {"\v": "\n", "\u2028": "\n", "\u2029": "\n", "\ufeff": ""}
# Windows refuses to replace a file while a virus scanner or an indexer has it open.
_SECONDS_BETWEEN_TRIES = (0.02, 0.05, 0.1, 0.3, 0.5, 1, 1)

_listener: ContextVar[Callable[[Diagnostic], object] | None] = ContextVar("listener", default=None)
_unsaved: ContextVar[Mapping[Path, str] | None] = ContextVar("unsaved", default=None)


@contextmanager
def warnings_to(listener: Callable[[Diagnostic], object] | None) -> Iterator[None]:
    """Lets a front end hear of every doubtful file, however deep in the library it is read."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def unsaved_texts(texts: Mapping[Path, str]) -> Iterator[None]:
    """These are read in place of the files, which are given by their real paths."""
    token = _unsaved.set({**(_unsaved.get() or {}), **texts})
    try:
        yield
    finally:
        _unsaved.reset(token)


def warn(*warnings: Diagnostic) -> None:
    if listener := _listener.get():
        for warning in warnings:
            listener(warning)


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding had to be assumed."""
    if json.detect_encoding(data) == "utf-8":  # As nearly always, so the library need not be imported.
        with suppress(UnicodeDecodeError):
            return data.decode(), False
    reading, is_assumed = _reading_of(data)
    return str(reading), is_assumed


def encode_like(data: bytes, text: str) -> bytes:
    """The text in the encoding of `data`, after its byte order mark. Raises UnicodeError if that cannot be done."""
    reading = _reading_of(data)[0]
    # The plain UTF-16 and UTF-32 would write a mark, and this machine's order of bytes.
    is_wide = reading.encoding in ("utf_16", "utf_32")
    for encoding in [f"{reading.encoding}_le", f"{reading.encoding}_be"] if is_wide else [reading.encoding]:
        if data.endswith(old := str(reading).encode(encoding)):
            return data.removesuffix(old) + text.encode(encoding)
    raise UnicodeError(reading.encoding)


def _reading_of(data: bytes) -> tuple["CharsetMatch", bool]:
    """The text in the first of a few encodings that fits, and whether Windows-1252 had to be assumed.

    Unicode ranks above an XML declaration, because editors save a file anew and leave that as it was. Windows-1252
    ranks above Latin-1, as in browsers, and Latin-1 fits anything. The library's statistics are off: they misread
    short files.
    """
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import iana_name

    unicode = iana_name(json.detect_encoding(data).removesuffix("-sig"))
    declared = [iana_name(found[1].decode(), strict=False)] if (found := _DECLARED.match(data)) else []
    ranks = {name: rank for rank, name in enumerate([*declared, "cp1252", "latin_1"])} | {unicode: -1}
    readings = from_bytes(
        data, steps=1, cp_isolation=[*ranks], threshold=inf, language_threshold=inf, preemptive_behaviour=False
    )
    best = min(readings, key=lambda reading: min(ranks[name] for name in reading.could_be_from_charset))
    return best, declared != ["latin_1"] and {unicode, *declared}.isdisjoint(best.could_be_from_charset)


def source_from_text(text: str, name: str = "<string>", path: Path | None = None, *, verbatim: bool = False) -> Source:
    """`verbatim` is for a file that quotes a game's text, in which the characters of READ_AS stand for themselves."""
    for found, meant in ({"\r\n": "\n", "\r": "\n"} | ({} if verbatim else READ_AS)).items():
        text = text.replace(found, meant)
    # The second is how a byte order mark reads in Windows-1252.
    return Source(text.removeprefix("\ufeff").removeprefix("ï»¿"), name, path)


def refuse_broken_link(path: Path) -> None:
    if os.path.islink(path) and not os.path.exists(path):  # noqa: PTH110, PTH114 (Path raises for too long a name)
        raise ReadError(f'"{path}" is a link to "{path.readlink()}", which is not there; mend the link, or delete it')


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limits.FILE_SIZE.most
            data = b"" if too_large else file.read(limits.FILE_SIZE.most + 1)
    except FileNotFoundError:
        refuse_broken_link(path)
        neighbours = (str(each) for each in path.parent.glob("*") if each.is_file())
        raise ReadError(f'there is no file "{path}"{did_you_mean(str(path), neighbours)}') from None
    except OSError as error:
        reason = "it is a folder; name a file in it" if path.is_dir() else error.strerror
        raise ReadError(f'cannot read "{path}": {reason}') from None
    if too_large or len(data) > limits.FILE_SIZE.most:
        raise ReadError(limits.FILE_SIZE.exceeded_by(f'"{path}"'))
    return data


def _decoded(path: Path) -> tuple[str, bool]:
    text = unsaved.get(Path(os.path.realpath(path))) if (unsaved := _unsaved.get()) else None
    return decode(read_bytes(path)) if text is None else (text, False)


def read_text(path: Path) -> str:
    """Every character as it is, for a file that a program wrote."""
    return _decoded(path)[0]


def peek(path: Path) -> str:
    """The text of a file that may turn out to be of no concern, and so gets no warning. Raises ReadError."""
    return source_from_text(read_text(path)).text


def read_source(path: str | os.PathLike[str], name: str | None = None, *, verbatim: bool = False) -> Source:
    """`name` is what messages call it, if not its path. Raises ReadError."""
    name = name or os.fspath(path)
    text, is_assumed = _decoded(Path(path))
    source = source_from_text(text, name, Path(path), verbatim=verbatim)
    if text.startswith(("{\\rtf", "PK\3\4", "%PDF")):
        kind = "rich text (RTF), not" if text.startswith("{") else "not"
        cure = 'save it as plain text in UTF-8 (in TextEdit, choose Format, then "Make Plain Text")'
        raise ReadError(f"this file is {kind} plain text; {cure}", Location(Source("", name, Path(path))))
    if is_assumed:
        before = re.split("[^\0-\x7f]", source.text, maxsplit=1)[0].split("\n")
        message = "this file is not Unicode, so Windows-1252 is assumed, which may show wrong letters; save it as UTF-8"
        source.warnings.append(
            Diagnostic(message, Location(source, len(before), len(before[-1]) + 1), "warning", ENCODING)
        )
    warn(*source.warnings)
    return source


def write_atomically(path: Path, content: str | bytes, *, replace: bool) -> None:
    """Write the whole file or nothing, making its folder if need be. Text is written as UTF-8."""
    if not replace and os.path.lexists(path):
        raise WriteError(f'"{path}" exists; add --overwrite to replace it')
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.parent / f".questml-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise WriteError(f'cannot write "{path}": it is not a file')
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        _replace(draft, target)
    except OSError as error:
        raise WriteError(f'cannot write "{path}": {error.strerror}') from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    for seconds in _SECONDS_BETWEEN_TRIES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)
