import os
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
    assert decode(f"<?xml version='1.0' encoding='{declared}'?>{text}".encode(saved)).endswith(text)


def test_a_stray_byte_does_not_spoil_utf8():
    assert decode("Grüße, ".encode() + "Zoë".encode("cp1252")) == "Grüße, Zoë"


def test_a_stray_zero_is_no_sign_of_utf16():
    assert decode(b"start\n    _ a\0") == "start\n    _ a\0"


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
    with pytest.raises(WriteError, match="--force"):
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
