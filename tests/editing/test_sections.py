from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from questml.editing.sections import SectionedText
from questml.editing.symbols import SymbolIndex
from questml.editing.written_text import WrittenText
from questml.files.source import source_from_text
from questml.formats import read_document, write_document
from tests import generated


@settings(max_examples=settings().max_examples // 5)
@given(st.one_of(generated.quests(), generated.long_quests()), st.sampled_from(["ql", "qml"]))
def test_sections_have_the_names_of_the_whole(source, format):
    text = write_document(read_document(source_from_text(source), "qml"), format).text

    def names(whole):
        index = SymbolIndex([Path(f"a.{format}").resolve()], lambda path: SectionedText(path, text, whole=whole))
        return [(each.symbol, each.role, each.start, each.end) for each in index]

    assert names(whole=False) == names(whole=True)


def test_only_a_changed_section_is_new():
    old = SectionedText(Path("a.ql"), "a\nb\n    x\nc\n    y\nd\ne\n")
    new = SectionedText(Path("a.ql"), "a\nb\n    xx\nc\n    y\nd\ne\n", old)
    assert [one[1] is other[1] for one, other in zip(old.sections, new.sections, strict=True)][1:4] == [
        False,
        True,
        True,
    ]


@given(st.text("ab\r\n\ufeff\u2028", max_size=12))
def test_offsets_lead_to_the_same_letter_as_written(written):
    file = WrittenText(Path("a.ql"), written)
    letters = [(at, file.written_offset(at)) for at, each in enumerate(file.text) if each.isalpha()]
    assert [there for _, there in letters] == [at for at, each in enumerate(written) if each.isalpha()]
    assert all(file.source_offset(there) == at for at, there in letters)
