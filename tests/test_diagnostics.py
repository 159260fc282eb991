import pickle

import pytest

import questml
from questml.diagnostics import Location, Source


def test_an_error_shows_its_line_with_a_caret_under_wide_characters(cli, write):
    result = cli("play", write("a.ql", "start\n    ---\n        A fox,\n        森 {upper fox}"))
    assert result.status == 2
    assert result.err.startswith('a.ql:4:18: error: "fox" is not expected here')
    assert result.err.splitlines()[1:] == ["    4 |         森 {upper fox}", "      | " + " " * 18 + "^^^"]


def test_an_excerpt_is_short_and_harmless():
    excerpt = Location(Source("a" * 5000 + "\x1b[2Jb" + "c" * 5000), 1, 5005).excerpt()
    line, caret = excerpt.split("\n")
    assert len(line) < 120
    assert "\x1b" not in line
    assert line[len(caret) - 1] == "b"


def test_a_read_error_holds_every_fault_and_can_be_pickled():
    with pytest.raises(questml.ReadError) as caught:
        questml.loads("start\n    % a = 1 +\n    --> start ? rich\n    % b = 1 +")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == ("<string>", 2)
    assert [each.location.line for each in error.diagnostics] == [2, 3, 4]


def test_qml_1_calls_are_refused_unless_they_name_a_variable():
    with pytest.raises(questml.ReadError, match=r"QML 1.*\{random"):
        questml.loads("start\n    % a = [function random 1, 6]")
    quest = questml.loads("start\n    _ function room\n    % a = [function room]")
    assert questml.Game(quest).value("a") == 1
