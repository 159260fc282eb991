"""Files as text: encodings and line ends on the way in, all or nothing on the way out."""

import codecs
import os
import re
from contextlib import suppress
from pathlib import Path

from questml import limits
from questml.diagnostics import ReadError, Source, WriteError, did_you_mean

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_STRAY = re.compile("[\udc80-\udcff]")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.-]+)""")


def decode(data: bytes) -> str:
    """Text from bytes: by their mark, else as UTF-8, else as an XML declaration says, else as Windows-1252.

    A declaration ranks below UTF-8 because editors save a file anew and leave the declaration as it was.
    """
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if data[:200].count(0) > len(data[:200]) // 5:  # UTF-16 without its mark.
        return data.decode("utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le", "replace")
    with suppress(UnicodeError):
        return data.decode()
    with suppress(ValueError, LookupError):
        declared = _DECLARED.match(data)
        encoding = codecs.lookup(declared[1].decode()).name if declared else "utf-8"
        # As in browsers, Latin-1 means Windows-1252, whose curly quotes such files hold.
        if encoding != "iso8859-1" and not encoding.startswith("utf"):
            return data.decode(encoding)
    lenient = data.decode(errors="surrogateescape")
    if len(_STRAY.findall(lenient)) * 2 < len(lenient) - len(lenient.encode("ascii", "ignore")):
        # Mostly UTF-8, with a few bytes pasted in from an older file.
        return _STRAY.sub(lambda stray: stray[0].encode(errors="surrogateescape").decode("cp1252", "replace"), lenient)
    return data.decode("cp1252", "replace")


def source_from_text(text: str, name: str = "<string>", path: Path | None = None) -> Source:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Source(text.removeprefix("\ufeff"), name, path)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limits.FILE_SIZE.most
            data = b"" if too_large else file.read(limits.FILE_SIZE.most + 1)
    except FileNotFoundError:
        neighbours = (str(each) for each in path.parent.glob("*") if each.is_file())
        raise ReadError(f'there is no file "{path}"{did_you_mean(str(path), neighbours)}') from None
    except OSError as error:
        reason = "it is a folder; name a file in it" if path.is_dir() else error.strerror
        raise ReadError(f'cannot read "{path}": {reason}') from None
    if too_large or len(data) > limits.FILE_SIZE.most:
        raise ReadError(limits.FILE_SIZE.exceeded_by(f'"{path}"'))
    return data


def read_source(path: str | os.PathLike[str]) -> Source:
    return source_from_text(decode(read_bytes(Path(path))), os.fspath(path), Path(path))


def write_atomically(path: Path, content: str | bytes, *, replace: bool) -> None:
    """Write the whole file or nothing, making its folder if need be. Text is written as UTF-8."""
    if not replace and os.path.lexists(path):
        raise WriteError(f'"{path}" exists; add --force to replace it')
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
        draft.replace(target)
    except OSError as error:
        raise WriteError(f'cannot write "{path}": {error.strerror}') from None
    finally:
        with suppress(OSError):
            draft.unlink()
