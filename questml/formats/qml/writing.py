"""A document to a QML file, in UTF-8."""

from questml.formats.document import Document, Written
from questml.formats.respelling import WORDS, Respeller
from questml.formats.xml_writing import XmlWriter

# The original interpreter looks for its DTD there. questml never opens that file.
_PROLOGUE = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE quest SYSTEM "../script/quest.dtd">\n'


def write(document: Document) -> Written:
    writer = XmlWriter(Respeller(WORDS))
    parts = [_PROLOGUE, writer.opening(document.root), ">\n"]
    after_comment = False
    for child in document.root:
        if not after_comment:
            parts.append("\n")
        parts += ["\n".join(writer.lines(child)), "\n"]
        after_comment = not isinstance(child.tag, str)
    return Written("".join([*parts, "\n</quest>\n"]))
