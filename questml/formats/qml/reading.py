"""A QML file to a document."""

from questml.formats.draft import Draft
from questml.formats.xml_reading import read_file


def read(draft: Draft) -> None:
    del draft.places[draft.root]
    root = draft.root = read_file(draft)
    # With the comments around the quest moved into it, a writer has only one tree to write.
    root[:0] = list(root.itersiblings(preceding=True))[::-1]
    root.extend(list(root.itersiblings()))
