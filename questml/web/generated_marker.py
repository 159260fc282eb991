"""A last line by which a command knows its own output, which it may replace unasked as long as nobody has edited it."""

import hashlib
from pathlib import Path


def with_marker(text: str, command: str, comment: str = "<!-- {} -->") -> str:
    """`comment` is how the format spells one."""
    body = text.removesuffix("\n")
    return f"{body}\n{comment.format(_marker(body.encode(), command))}\n"


def is_unedited(path: Path, command: str) -> bool:
    """Whether this file is as the command wrote it."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    body, _, last_line = data.removesuffix(b"\n").rpartition(b"\n")
    return _marker(body, command).encode() in last_line


def _marker(body: bytes, command: str) -> str:
    # Git may have changed the line ends, which is no edit.
    digest = hashlib.sha256(body.replace(b"\r", b"")).hexdigest()
    return f"questml {command} {digest[:16]}"
