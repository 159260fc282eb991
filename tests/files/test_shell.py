from types import SimpleNamespace

import pytest

from questml.files import shell


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.parametrize(
    ("word", "line"),
    [
        (r"saga\cave.ql", r"q saga\cave.ql"),
        ("Tom&Jerry.ql", 'q "Tom&Jerry.ql"'),
        ("1,2", 'q "1,2"'),
        ("1 it's 5%", 'q "1 it\'s 5%"'),
        ("1 it's $5", "in cmd: q \"1 it's $5\"    in PowerShell: q '1 it''s $5'"),
        ('a"b', 'in cmd: q "a""b"    in PowerShell: q \'a"b\''),
        ("%OS%", 'in cmd: q ""^%"OS"^%""    in PowerShell: q \'%OS%\''),
    ],
)
def test_a_command_is_quoted_for_cmd_and_powershell(word, line):
    assert shell.command_line(["q", word]) == line


def test_patterns_are_expanded_in_the_names_of_quests_alone(cli, write):
    for name in ("[a].ql", "b.ql", "~$b.ql"):
        write(name, "start")
    assert cli("check", "*.ql").out == "No mistakes found in 2 files.\n"
    assert cli("verify", "[a]*", "--always", "2 * 2 = 4").status == 0
    assert "fits several files" in cli("play", "*.ql").err
    assert 'there is no file "*.qml"' in cli("check", "*.qml").err
