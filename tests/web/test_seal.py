import pytest

from questml.web.seal import is_sealed, sealed


@pytest.mark.parametrize("comment", ["<!-- {} -->", "// {}"])
@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [("", "", True), ("\n", "\r\n", True), ("two", "too", False), ("questml map", "questml publish", False)],
)
def test_a_seal_holds_until_the_file_is_edited(write, comment, old, new, holds):
    text = sealed("one\ntwo é\n", "map", comment)
    assert is_sealed(write("file", text.replace(old, new).encode()), "map") is holds


def test_other_files_have_no_seal(write, tmp_path):
    added_to = write("added", sealed("one", "map") + "mine\n")
    assert not any(is_sealed(path, "map") for path in (added_to, write("empty", ""), tmp_path, tmp_path / "gone"))
