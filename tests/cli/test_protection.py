from pathlib import Path

import pytest

from questml.diagnostics import WriteError
from questml.files.source import write_atomically

FILES = {
    "story.ql": "start\n    ( plan.svg )\n    --> cellar:stairs\n        Down\n",
    "cellar.xml": '<quest><station id="stairs"/></quest>',
    "media/plan.svg": "<svg/>",
    "story.rules": "",
    "story.walks/a.walk.txt": "at start\n",
}
FLAGS = ["test --junit", "test --lcov", "play --transcript", "play --save", "play --record", "map --to", "convert --to"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("call", FLAGS)
def test_no_output_replaces_a_file_of_the_quest(cli, write, call, name):
    for each in FILES.items():
        write(*each)
    command, flag = call.split()
    is_its_job = (flag, name) == ("--record", "story.walks/a.walk.txt") or (command, name) == ("convert", "story.ql")
    assert cli(command, "story.ql", flag, name, "--force").status == (0 if is_its_job else 2)
    assert is_its_job or Path(name).read_text() == FILES[name]


def test_an_output_is_not_given_the_name_of_a_chapter(cli, write):
    assert "by its name" in cli("play", write("story.ql", "start"), "--transcript", "cellar.ql").err


def test_a_walk_that_cannot_be_written_is_kept_beside_its_file(cli, write, monkeypatch):
    def held(path, text, replace):
        if path.name == "a.walk":
            raise WriteError("it is held")
        write_atomically(path, text, replace=replace)

    monkeypatch.setattr("questml.terminal.keeping.write_atomically", held)
    status, _, err = cli("play", write("story.ql", "start"), "--record", "a.walk")
    (spare,) = Path().glob("a-*.walk")
    assert (status, spare.name in err, "at start" in spare.read_text()) == (2, True, True)
