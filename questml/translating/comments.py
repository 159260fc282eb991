"""The author's comments, for the translator. The authored tree has none, so the file is read again."""

from collections import defaultdict

from questml.diagnostics import Source
from questml.formats import read_document
from questml.formats.comments import comment_lines, unescape_comment
from questml.formats.document import Element, Place

_HOLDERS = ("text", "choice", "input", "label", "caption", "th", "td")


def comments_in(source: Source) -> dict[Place, list[str]]:
    """By the place of the element that each stands in or above."""
    document, found = read_document(source, source.format), defaultdict[Place, list[str]](list)
    for element in filter(_is_comment, document.root.iter()):
        text = (
            "".join(map(str, element.itertext())) if element.tag == "comment" else unescape_comment(element.text or "")
        )
        lines = [line.strip() for line in comment_lines(text) if line.strip()]
        holder = next((each for each in element.iterancestors() if each.tag in _HOLDERS), None)
        following = (each for each in element.itersiblings() if not _is_comment(each) and each.tag != "paragraph")
        subject = next(following, None) if holder is None else holder
        if subject is not None and lines and not lines[0].lower().startswith("check:"):
            found[document.locate(subject)[1:]] += lines
    return dict(found)


def _is_comment(element: Element) -> bool:
    return element.tag == "comment" or not isinstance(element.tag, str)
