"""A QML file to a document."""

from questml.formats.builder import DocumentBuilder
from questml.formats.xml_reading import read_file


def read(builder: DocumentBuilder) -> None:
    del builder.places[builder.root]
    root = builder.root = read_file(builder)
    # With the comments around the quest moved into it, a writer has only one tree to write.
    root[:0] = list(root.itersiblings(preceding=True))[::-1]
    root.extend(list(root.itersiblings()))
