"""XML comments that can hold any text.

XML forbids two dashes in a row there, so a backslash goes between them, and one more where there already are some.
"""

import re


def escape_comment(text: str) -> str:
    escaped = re.sub(r"-(?=\\*-)", r"-\\", text)
    return escaped + " " if escaped.endswith("-") else escaped


def unescape_comment(text: str) -> str:
    return re.sub(r"-\\(?=\\*-)", "-", text)
