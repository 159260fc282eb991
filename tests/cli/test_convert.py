import os
from pathlib import Path

import pytest

from questml import Game, limits, load
from questml.formats import Written, write_document

ONE = "start\n    ( a.png )\n    ---\n        One.\n    --> part/two:start\n"
TWO = "start\n    ---\n        Two.\n"


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def test_the_format_defaults_to_the_other_one_or_to_the_extension(cli, write):
    write("a.ql", TWO)
    assert cli("convert", "a.ql").out.startswith("<?xml")
    assert cli("convert", "a.ql", "--to", "a.xml") == (0, "", "Wrote a.xml.\n")
    assert cli("convert", "a.xml").out.endswith(TWO)
    assert cli("convert", "a.xml", "--to", "a.plot").status == 0
    assert Path("a.plot").read_text() == "[start] Two.\n"


def test_a_file_is_replaced_only_with_force(cli, write):
    path = write("a.ql", "start\n\t_a")
    status, _, err = cli("convert", path, "--to", path)
    assert (status, "--overwrite" in err, path.read_text()) == (2, True, "start\n\t_a")
    assert cli("convert", path, "--to", path, "--force").status == 0
    assert path.read_text().endswith("start\n    _ a\n")


def test_a_name_that_would_be_read_as_another_format_is_refused(cli, write):
    assert cli("convert", write("a.ql", TWO), "--output", "ql", "--to", "b.qml").status == 2
    assert files(".") == ["a.ql"]


def test_faults_of_lines_and_of_expressions_come_together(cli, write):
    status, out, err = cli("convert", write("a.ql", "start\n  % a\n  % b = 1 +\n"), "--to", "a.qml")
    assert (status, out, files(".")) == (2, "", ["a.ql"])
    assert "a.ql:2:" in err
    assert "a.ql:3:" in err


def test_a_chapter_needs_no_start(cli, write):
    assert '<station id="gate"/>' in cli("convert", write("two.ql", "gate")).out


def test_media_left_behind_get_a_warning(cli, write):
    write("in/media/a.png", "picture")
    status, _, err = cli("convert", write("in/one.ql", ONE), "--to", "out/one.qml")
    assert status == 0
    assert 'one.ql:2:5: warning: from "' in err


@pytest.mark.parametrize(("folder", "media"), [("saga", "saga/media"), ("saga/quest", "saga/media")])
def test_a_folder_plays_after_conversion(cli, write, folder, media):
    write(f"{folder}/one.ql", ONE)
    write(f"{folder}/part/two.ql", TWO)
    write(f"{media}/a.png", "picture")

    status, _, err = cli("convert", folder, "--to", "out")

    assert (status, "warning" in err) == (0, False)
    assert files("out") == ["media/a.png", "one.qml", "part/two.qml"]
    assert Game(load("out/one.qml")).choose(1).text == "Two."


def test_a_folder_is_written_whole_or_not_at_all(cli, write):
    write("saga/a.ql", TWO)
    write("saga/b.ql", "start\n  % gold = 3 +")
    assert cli("convert", "saga", "--to", "out").status == 2
    assert not Path("out").exists()
    write("saga/b.ql", TWO)
    write("out/b.qml", "mine")
    assert cli("convert", "saga", "--to", "out").status == 2
    assert files("out") == ["b.qml"]


def test_an_output_folder_inside_is_not_converted_again(cli, write):
    write("saga/a.ql", TWO)
    for _ in range(2):
        assert cli("convert", "saga", "--to", "saga/out", "--force").status == 0
    assert files("saga") == ["a.ql", "out/a.qml"]


def test_two_quests_of_one_name_are_both_kept(cli, write):
    write("saga/a.ql", TWO)
    write("saga/a.plot", "Other.")
    assert cli("convert", "saga", "--to", "out").status == 0
    assert files("out") == ["a.plot.qml", "a.qml"]


def test_without_to_each_is_written_beside_its_source(cli, write):
    write("saga/a.ql", TWO)
    assert cli("convert", "saga").status == 0
    assert files("saga") == ["a.ql", "a.qml"]
    assert cli("convert", "saga").status == 2


def test_the_first_tree_is_gone_before_the_result_is_checked(cli, write, monkeypatch):
    documents, sizes = [], []

    def write_and_watch(document, output):
        documents.append(document)
        return write_document(document, output)

    def measure(*_):
        sizes.extend(len(document.root) + len(document.places) for document in documents)

    monkeypatch.setattr("questml.cli.convert_quest.write_document", write_and_watch)
    monkeypatch.setattr("questml.cli.convert_quest.require_readable", measure)
    cli("convert", write("a.ql", TWO))
    assert sizes == [0]


@pytest.mark.parametrize(
    ("to", "spoilt", "cause"),
    [
        ("b.qml", "<quest><about/><station/></quest>", "needs the attribute id"),
        ("b.qml", "<quest><about/>", "never closed"),
        ("b.ql", "start\n    % gold", "has no value"),
    ],
)
def test_a_result_that_cannot_be_read_is_not_written(cli, write, monkeypatch, to, spoilt, cause):
    monkeypatch.setattr("questml.cli.convert_quest.write_document", lambda *_: Written(spoilt))
    status, _, err = cli("convert", write("a.ql", TWO), "--to", to)
    assert (status, cause in err, files(".")) == (2, True, ["a.ql"])


def test_a_slash_at_the_end_names_a_folder_that_is_not_there_yet(cli, write):
    assert cli("convert", write("a.ql", TWO), "--to", "out/").status == 0
    assert files("out") == ["a.qml"]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="pipes have no names here")
def test_a_quest_from_a_pipe_is_read_only_once(cli):
    reading, writing = os.pipe()
    os.write(writing, TWO.encode())
    os.close(writing)
    result = cli("convert", f"/dev/fd/{reading}")
    os.close(reading)
    assert "<text>Two.</text>" in result.out


def test_a_medium_may_be_larger_than_a_quest_may(cli, write, monkeypatch):
    monkeypatch.setattr(limits, "FILE_SIZE", limits.FILE_SIZE._replace(most=100))
    write("saga/two.ql", TWO)
    write("saga/media/film.ogg", "frame" * 100)
    assert cli("convert", "saga", "--to", "out").status == 0
    assert Path("out/media/film.ogg").read_text() == "frame" * 100


def test_a_deep_chapter_is_warned_of_a_link_from_the_root_that_breaks(cli, write):
    write("saga/quest/one.ql", "start\n    --> part/two:start")
    write("saga/quest/part/two.ql", "start\n    --> quest/one:start")
    assert '"quest/one" is not found' in cli("convert", "saga/quest", "--to", "flat").err
    assert "warning" not in cli("convert", "saga", "--to", "whole").err


@pytest.mark.parametrize("output", ["ql", "qml"])
def test_a_source_that_says_something_else_is_not_replaced(cli, write, output):
    cli("convert", write("saga/a.ql", "start\n    _ old\n    --> start ? [n] < 1\n"), "--to", "saga/a.qml")
    assert cli("convert", "saga", "--output", output, "--force").status == 0
    edited = write("saga/a.ql", "start\n    _ new\n")
    status, _, err = cli("convert", "saga", "--output", output, "--force")
    assert (status, "says something else" in err) == (2, True)
    assert ("new" in edited.read_text(), "old" in Path("saga/a.qml").read_text()) == (True, True)


def test_one_file_replaces_its_namesake_only_if_that_is_older(cli, write):
    cli("convert", write("a.ql", "start\n    _ old\n"), "--to", "a.qml")
    os.utime("a.qml", (0, 0))
    write("a.ql", "start\n    _ new\n")
    assert cli("convert", "a.qml", "--to", "a.ql", "--force").status == 2
    assert cli("convert", "a.ql", "--to", "a.qml", "--force").status == 0
    assert "new" in Path("a.qml").read_text()


@pytest.mark.parametrize("call", ["a.ql --to a.ql", ". --output ql"])
def test_a_guessed_encoding_is_not_converted_in_place(cli, write, call):
    data = "start\n  _ Дверь".encode("cp1251")
    path = write("a.ql", data)
    status, _, err = cli("convert", *call.split(), "--force")
    assert (status, "misread" in err, path.read_bytes()) == (2, True, data)


@pytest.mark.parametrize("call", ["--to x.docx", "--to x.docx --output ql", "--to x.qlm"])
def test_a_format_that_cannot_be_written_is_refused(cli, write, call):
    status, _, err = cli("convert", write("a.ql", TWO), *call.split())
    assert (status, "convert writes no" in err, files(".")) == (2, True, ["a.ql"])


def test_a_character_that_would_be_read_as_a_line_end_is_escaped_or_refused(cli, write):
    write("a.qml", cli("convert", write("a.ql", "start\n    ---\n        a@b")).out.replace("a@b", "a&#x2028;b"))
    assert "a&#x2028;b" in cli("convert", "a.qml", "--output", "qml").out
    assert "<text>a&#x2028;b</text>" in cli("convert", "a.qml").out
    assert "cannot hold the character" in cli("convert", "a.qml", "--output", "plot").err


@pytest.mark.parametrize("character", ["&#x2028;", "&#x2029;", "&#xFEFF;"])
@pytest.mark.parametrize("spot", range(8))
def test_ql_holds_such_a_character_anywhere(cli, write, character, spot):
    words = [f"a{character}b" if index == spot else "a" for index in range(8)]
    qml = (
        '<quest><about><title>{}</title><author>B</author><intro>{}</intro></about><station id="start">'
        '<text>{} <emphasis>{}</emphasis></text><string name="s" value="{}"/><option><label>{}</label></option>'
        '<choice station="start">{}</choice><end title="{}"/></station></quest>'
    )
    assert cli("convert", write("a.qml", qml.format(*words)), "--to", "b.ql").status == 0
    assert load("b.ql").main == load("a.qml").main
