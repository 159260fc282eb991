import shlex
from pathlib import Path

import pytest

import questml


def test_the_new_quest_can_be_won(cli):
    assert cli("new", "cave").status == 0
    game = questml.Game(questml.load("cave.ql"), seed=1)
    for label in ("Knock", "Look under the flowerpot", "Unlock the door"):
        game.choose([choice.label for choice in game.scene.choices].index(label) + 1)
    assert game.scene.ending == "Inside"
    assert "I was just coming" in game.scene.text


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("cave", "cave.ql", "Cave"),
        ("cave.ql", "cave.ql", "Cave"),
        ("CAVE.QL", "CAVE.QL", "CAVE"),
        ("stories/old-mill", "stories/old-mill.ql", "Old Mill"),
        ("mr. o'hara, again", "mr. o'hara, again.ql", "Mr. O'hara, Again"),
        ("[gold] & {random 1, 6}", "[gold] & {random 1, 6}.ql", "Gold & Random 1, 6"),
        ("“ärger”_洞窟", "“ärger”_洞窟.ql", "Ärger 洞窟"),
        ("___", "___.ql", "Untitled"),
        ("-x", "-x.ql", "X"),
    ],
)
def test_the_name_gives_the_file_and_the_title(cli, name, file, title):
    assert cli("new", "--", name).status == 0
    assert questml.load(file).title == title


@pytest.mark.parametrize("name", ["cave", "old mill", "-x"])
def test_the_suggested_command_plays_it(cli, name):
    suggestion = cli("new", "--", name).out.splitlines()[1].removesuffix("to play it")
    assert "green door" in cli(*shlex.split(suggestion)[1:]).out


def test_a_file_is_replaced_only_by_force(cli, write):
    path = write("cave.ql", "a year of work")
    result = cli("new", "cave")
    assert (result.status, result.out) == (2, "")
    assert "--overwrite" in result.err
    assert path.read_text(encoding="utf-8") == "a year of work"
    assert cli("new", "cave", "--force").status == 0
    assert path.read_text(encoding="utf-8").startswith('"Cave"')


@pytest.mark.parametrize("name", ["", " ", ".", "..", ".ql", "stories/", "a\nb", "a\0b", "cave.qml", "x" * 300])
def test_a_name_that_cannot_be_used_is_refused(cli, name):
    result = cli("new", name)
    assert result.status == 2
    assert "error:" in result.err
    assert not list(Path().iterdir())
