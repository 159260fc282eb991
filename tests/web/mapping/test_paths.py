import pytest

from questml.diagnostics import ReadError, Source
from questml.web.mapping.paths import read_path, read_paths, with_names
from tests.web.mapping.samples import PATHS_FILES


@pytest.mark.parametrize(("text", "expected"), PATHS_FILES)
def test_a_paths_file_may_be_typed_or_saved_in_many_ways(text, expected):
    assert [reader[:2] for reader in with_names(read_paths(Source(text)))] == expected


@pytest.mark.parametrize("text", ["\nAnn: A\n\nBo: B", "Name,Path\nAnn,A\n,\nBo,B"])
def test_readers_know_their_lines(text):
    assert [reader.location.line for reader in read_paths(Source(text))] == [2, 4]


def test_a_single_path_may_have_a_name():
    assert [read_path(text)[:2] for text in ("a,b", "Ann: a b")] == [("", "AB"), ("Ann", "AB")]


def test_an_endless_cell_is_an_error():
    with pytest.raises(ReadError, match="too long"):
        read_paths(Source("Ann," + "A" * 200_000))
