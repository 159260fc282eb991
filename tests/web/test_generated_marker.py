import pytest

from questml.web.generated_marker import is_unedited, with_marker


@pytest.mark.parametrize("comment", ["<!-- {} -->", "// {}"])
@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [("", "", True), ("\n", "\r\n", True), ("two", "too", False), ("questml map", "questml publish", False)],
)
def test_a_marker_holds_until_the_file_is_edited(write, comment, old, new, holds):
    text = with_marker("one\ntwo é\n", "map", comment)
    assert is_unedited(write("file", text.replace(old, new).encode()), "map") is holds


def test_other_files_have_no_marker(write, tmp_path):
    added_to = write("added", with_marker("one", "map") + "mine\n")
    assert not any(is_unedited(path, "map") for path in (added_to, write("empty", ""), tmp_path, tmp_path / "gone"))
