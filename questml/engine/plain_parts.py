"""The text of parts that need no layout. Most scenes have no others, so this is on the fast path."""

from questml.engine.parts import GLUE, PARAGRAPH, Part
from questml.languages.spacing import INDENT, needs_space, stripped


def joined_plainly(parts: tuple[Part, ...]) -> str | None:
    """None if there is markup. Each text has had its white space collapsed, so only the joints are looked at."""
    text, gap = "", " "
    for part in parts:
        if not isinstance(part, str):
            if part is not PARAGRAPH and part is not GLUE:
                return None
            gap = "\n\n" if gap and part is PARAGRAPH else ""
        elif not text:
            text, gap = part, " " if part and part != " " else gap
        elif not part or part == " ":
            text = text if text.endswith(" ") else text + part
        else:
            if gap == "\n\n":
                text = text.removesuffix(" ") + gap + part.removeprefix(" ")
            elif text.endswith(" "):
                text += part.removeprefix(" ")
            else:
                text += " " + part if gap and not part.startswith(" ") and needs_space(text, part) else part
            gap = " "
    return stripped(text) if INDENT in text else text.strip()
