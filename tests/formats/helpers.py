import pytest

from questml.diagnostics import ReadError
from questml.files.source import source_from_text
from questml.formats import read_document, write_document
from questml.model import build_chapter


def read(text, format):
    return read_document(source_from_text(text), format)


def model(text, format):
    return build_chapter(read(text, format))


def convert(text, format, output):
    return write_document(read(text, format), output).text


def faults(text, format):
    """The line, column and message of each."""
    with pytest.raises(ReadError) as caught:
        read(text, format)
    return [(each.location.line, each.location.column, each.message) for each in caught.value.diagnostics]


def qml(steps):
    """A quest whose start holds these steps, from line 2 on."""
    return f'<quest><about/><station id="start">\n{steps}</station></quest>'


def ql(steps):
    """The same in QL."""
    return "start\n" + "".join(f"    {line}\n" for line in steps.split("\n"))
