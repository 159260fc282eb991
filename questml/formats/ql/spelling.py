"""What the parts of a QL line mean. The reader goes by these, and the writer tries its lines on them."""

import re
import string
from collections.abc import Iterator

from questml.expressions import placeholder_spans
from questml.expressions.variations import VARIATION, variation_signs, without_signs
from questml.files.folders import is_url
from questml.formats.tracing import group, join, sub

MEDIA_FOLDER = "media/"
ABOUT_FIELDS = ("intro", "date", "email", "homepage", "cover")
SETTERS = {"_": "state", "%": "number", "$": "string"}
# The kind of step that each sign starts.
SIGNS = {
    **dict.fromkeys(SETTERS, "setter"),
    **{"---": "text", "-->": "choice", "<--": "back", "==>": "input", "->>": "choose", "?": "if", "...": "else"},
    **{"(": "medium", "-//": "note", "+++": "include"},
}
# These count only where a step may start. Below `---`, `-->`, `+++` and `-//`, and at the margin, they are text.
STEP_SIGNS = {
    **SIGNS,
    **{"+": "option", "*": "option", "+>": "offer", "=": "mark", "->": "goto", "<->": "call", "<-": "return"},
    "===": "end",
}
OPERATIONS = {"+": "add", "-": "subtract"}
GLUE = "<>"
# The original signs without a space after them, or as the dashes, dots and arrows that word processors make of them.
_TYPED_SIGN = r"""(?x)
    (?P<setter>[_%$]) | (?P<choose>[-–—]+(?:>>|»)|[→\uf0e0]>) | (?P<choice>(?:--+|-*[–—][-–—]*)>|-?[→⟶\uf0e0])
    | (?P<if>\?) | (?P<else>\.\.\.|…) | (?P<note>[-–—]//) | (?P<text>---+|-*[–—][-–—]*) | (?P<medium>\()
    | (?P<back><(?:--+|-*[–—][-–—]*)|[←⟵\uf0df]-?) | (?P<input>==>|[⇒⟹➔\uf0e8]) | (?P<include>\+\+\+)"""

ESCAPE = rf"\\[{re.escape(string.punctuation)}]"
_ELEMENTS = (
    "quest|about|title|author|intro|date|email|homepage|cover|style|background|font|content|class|station|include|in|"
    "if|else|text|state|set|number|string|choice|input|choose|image|music|embed|table|caption|tr|th|td|comment|"
    "break|emphasis|strong|display|poem|link"
)
# `<link to="…">` is a tag, but `<in the well>` is prose.
TAG = re.compile(rf"<(?:{_ELEMENTS})(?:\s*+/?>|\s++[\w-]++\s*+=|\s*+\Z)|<glue\s*+/>|<tag\s++text\s*+=")
# An element that is a step. A line that starts with any other is prose.
_STEP_TAG = (
    rf"(?!<(?:break|glue|tag|emphasis|strong|display|poem|link)\b)(?:{TAG.pattern})|<(?:option|label|declarations)\s*+>"
    r"|<(?:paragraph|option|offer|mark|goto|call|return|end)(?:\s*+/>|\s++[\w-]++\s*+=)"
)
# These elements never stand in text, so there a bare one is prose, as in "Write to <email>".
PROSE_TAG = (
    "<(?:quest|about|title|author|intro|date|email|homepage|cover|background|content|class|station|"
    "in|if|else|state|set|number|string|input|choose|music|embed|caption)>"
)

_MEDIA = {
    **dict.fromkeys(("gif", "jpg", "jpeg", "png", "svg", "webp"), "image"),
    **dict.fromkeys(("mid", "wav", "wave", "mp3", "ogg", "ram"), "music"),
}
_CHECK = re.compile(r"\s\?\s")
_TITLES = (r'.(.*)["”“»]\s*,(.*)', r'.(.*)["”“»](?:\s+by\s(.*))?')


def starts_with_step_tag(line: str) -> bool:
    return line.startswith("<") and re.match(_STEP_TAG, line) is not None


def split_title(line: str) -> tuple[str, str] | None:
    """The title and the author of a title line."""
    if line[0] not in '"“„«”':
        return None
    found = next(filter(None, (re.fullmatch(pattern, line) for pattern in _TITLES)), None)
    return (group(found, 1).strip(), group(found, 2).strip()) if found else None


def split_sign(line: str) -> tuple[str, str]:
    """The kind of step that a line is, or "", and what follows its sign."""
    sign = line.partition(" ")[0]
    if sign in SIGNS:
        return SIGNS[sign], line[len(sign) :]
    typed = None if line.startswith("//") else re.match(_TYPED_SIGN, line)
    return (typed.lastgroup or "", line[typed.end() :]) if typed else ("", line)


def split_check(rest: str) -> tuple[str, str]:
    """`target ? check` as its two parts."""
    if "?" in rest and (mark := _CHECK.search(rest)):
        return rest[: mark.start()].strip(), rest[mark.end() :].strip()
    return rest.strip(), ""


def split_label(rest: str) -> tuple[str, str]:
    """An option's label and its check, which starts at a `?` between plain spaces."""
    at = rest.find(" ? ")
    return (rest.strip(), "") if at < 0 else (rest[:at].strip(), rest[at + 3 :].strip())


def split_operation(name: str, rest: str) -> tuple[str, str]:
    """Of a number setter's name, what stands before `+=` or `-=`, and the operation; or all of it, and nothing."""
    if name[-1:] in OPERATIONS and rest.lstrip().startswith(f"{name}="):
        return name[:-1].strip(), OPERATIONS[name[-1]]
    return name, ""


def split_setter(rest: str) -> tuple[str, str | None]:
    """`name = value` as its two parts. An `=` in a placeholder is part of the name."""
    at = rest.find("=")
    if at < 0:
        return rest.strip(), None
    if "[" in rest[:at] or "{" in rest[:at]:
        for start, end in placeholder_spans(rest):
            if start < at < end and (at := rest.find("=", end)) < 0:
                return rest.strip(), None
    return rest[:at].strip(), rest[at + 1 :].strip()


def is_compound_assignment(name: str, rest: str) -> bool:
    """`gold += 1` is a habit from other languages, not a variable called `gold +`."""
    return name[-1] in "+-*/" and f" {name[-1]}=" in rest


def is_sentence(classes: str) -> bool:
    """Whether what follows `---` is surely text that belongs below it."""
    return " " in classes and classes[-1] in '.!?:…"”'


def can_go_on_with_note(line: str) -> bool:
    """A step that is indented below a note by mistake must not vanish into it."""
    return not line.startswith("//") and not split_sign(line)[0]


def medium(file: str) -> tuple[str, str]:
    """The element and the source that `( file )` stands for."""
    remote = is_url(file)
    path = re.split("[?#]", file)[0] if remote else file
    tag = _MEDIA.get(path.rpartition(".")[2].lower(), "embed") if "." in path else "embed"
    return tag, file if remote or tag == "embed" else MEDIA_FOLDER + file


def protected_spans(text: str) -> Iterator[tuple[int, int]]:
    """The placeholders of QL text and the signs of its variations, in which nothing is markup."""
    text = without_escapes(text)
    if signs := variation_signs(text):
        return iter(sorted([*(sign[:2] for sign in signs), *placeholder_spans(without_signs(text, signs))]))
    return placeholder_spans(text)


def without_escapes(text: str) -> str:
    """With a filler for each bracket or bar that a backslash makes plain."""
    if "\\" not in text:
        return text
    return re.sub(r"\\[\\\[\]{<|}]" if VARIATION.search(text) else r"\\[\\\[\]{<]", "__", text)


def split_placeholders(text: str) -> Iterator[tuple[str, str]]:
    """Each run of QL text with the placeholder that follows it, which is empty for the last."""
    at = 0
    for start, end in protected_spans(text):
        yield text[at:start], text[start:end]
        at = end
    yield text[at:], ""


def unescape_id(text: str) -> str:
    return sub(ESCAPE, lambda found: found[0][1], text) if "\\" in text else text


def unescape_template(text: str) -> str:
    """QL's backslashes as QML's doubled brackets."""
    if "\\" not in text:
        return text
    # Once `\]` has lost its backslash, it would close a bracket that is now open.
    pattern = ESCAPE + r"|\[" * ("\\]" in text)
    return join("", [sub(pattern, _plain, run) + placeholder for run, placeholder in split_placeholders(text)])


def _plain(found: re.Match[str]) -> str:
    character, after = found[0][-1], found.string[found.end() : found.end() + 7]
    starts_placeholder = character in "[{" or (character == "<" and re.match(r"(?i)random(?!\w)", after))
    return character * 2 if starts_placeholder else character
