"""XML comments that can hold any text.

XML forbids two dashes in a row there, so a backslash goes between them, and one more where there already are some.
"""

import re


def escape_comment(text: str) -> str:
    escaped = re.sub(r"-(?=\\*-)", r"-\\", text)
    return escaped + " " if escaped.endswith("-") else escaped


def unescape_comment(text: str) -> str:
    return re.sub(r"-\\(?=\\*-)", "-", text)


def comment_lines(text: str) -> list[str]:
    """The lines of an XML comment, as they would follow `//`, without the indentation that they share."""
    first, *others = text.strip("\n").rstrip().split("\n")
    if not others:
        return [first]
    import textwrap

    if text.startswith("\n"):
        first, others = "", [first, *others]
    lines = textwrap.dedent("\n".join(others)).split("\n")
    if first.strip():
        lines.insert(0, first.strip())
    return [f" {line}".rstrip() for line in lines]
