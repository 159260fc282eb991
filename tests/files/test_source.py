import os
from contextlib import suppress
from pathlib import Path

import pytest

from questml import limits
from questml.diagnostics import ReadError, WriteError
from questml.files.folders import Root
from questml.files.source import decode, read_source, write_atomically

TEXT = "start\n    “Déjà vu” costs 3 €\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(write, encoding, line_end):
    assert read_source(write("a.ql", TEXT.replace("\n", line_end).encode(encoding))).text == TEXT


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [("koi8-r", "koi8-r", "лес"), ("iso-8859-1", "utf-8", "é"), ("latin1", "cp1252", "“é”"), ("hex", "cp1252", "é")],
)
def test_an_xml_declaration_counts_where_it_can_be_true(declared, saved, text):
    assert decode(f"<?xml version='1.0' encoding='{declared}'?>{text}".encode(saved))[0].endswith(text)


@pytest.mark.parametrize(
    "text", ["start\n    _ a\0", "start\n  ÀÉÎÕÜ ß ½×¿ ÀÉÎÕÜ", "// encoding: cp1252\né", "a\x01", ""]
)
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == (text, False)


@pytest.mark.parametrize(
    "data",
    [
        *(f"start\n  _ {text}".encode(name) for text, name in [("é", "cp1252"), ("Дверь", "cp1251"), ("森、", "sjis")]),
        "start\n  _ çéè".encode("mac_roman"),
        "start\n  _ ü".encode("utf-8-sig") + b"\xe9",
    ],
)
def test_what_is_not_unicode_opens_with_a_warning(write, data):
    source = read_source(write("a.ql", data))
    assert source.text.startswith("start\n")
    assert [(each.code, each.location[1:]) for each in source.warnings] == [("encoding", (2, 5))]


@pytest.mark.parametrize(("declared", "warned"), [("windows-1252", False), ("ISO-8859-1", False), ("utf-8", True)])
def test_only_a_false_declaration_is_warned_of(declared, warned):
    assert decode(f"<?xml version='1.0' encoding='{declared}'?>é".encode("cp1252"))[1] is warned


def test_soft_returns_end_lines_and_marks_in_the_middle_vanish(write):
    assert read_source(write("a.ql", "a\vb\u2028c\u2029\ufeffhall")).text == "a\nb\nc\nhall"


def test_rich_text_is_named(write):
    with pytest.raises(ReadError, match=r"a\.ql:1:1: .*RTF.*Make Plain Text"):
        read_source(write("a.ql", r"{\rtf1\ansi start\par}"))


@pytest.mark.parametrize(("refusals", "left"), [(3, "new"), (100, "old")])
def test_windows_tries_again_while_a_scanner_holds_the_file(write, monkeypatch, refusals, left):
    path, replace, pauses = write("a.walk", "old"), Path.replace, []

    def held(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr("time.sleep", pauses.append)
    monkeypatch.setattr(Path, "replace", held)
    with suppress(WriteError):
        write_atomically(path, "new", replace=True)
    assert [each.read_text() for each in Path().iterdir()] == [left]


def test_a_file_that_cannot_be_read_is_explained(write):
    write("cave.ql", "")
    with pytest.raises(ReadError, match=r'did you mean "cave\.ql"'):
        read_source("cvae.ql")
    with pytest.raises(ReadError, match="folder"):
        read_source(".")
    os.truncate("cave.ql", limits.FILE_SIZE.most + 1)
    with pytest.raises(ReadError, match="limit: file-size"):
        read_source("cave.ql")


def test_a_file_is_replaced_only_when_asked_and_only_whole(write, monkeypatch):
    path = write("out/a.ql", "old")
    with pytest.raises(WriteError, match="--overwrite"):
        write_atomically(path, "new", replace=False)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(WriteError, match="No space"):
        patch.setattr(os, "fsync", full_disk)
        write_atomically(path, "new", replace=True)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
    write_atomically(path, "new", replace=True)
    assert path.read_text() == "new"


def test_media_are_found_as_windows_would_find_them(write):
    picture, story = write("media/Sea.png", b""), write("quest/story.ql", "")
    root = Root(story)
    for reference in ("MEDIA\\sea.PNG", "../media/Sea.png", "/media/./Sea.png"):
        assert root.find(reference, story) == picture.resolve()
    for reference in ("media", "", "a\0b", "x" * 5000, f"../../{Path.cwd().name}/media/Sea.png"):
        assert root.find(reference, story) is None
