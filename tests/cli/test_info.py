import json

import pytest

STORY = """"The Ferry", The questml contributors
start
    $ item = rope
    _ has [item]
    ---
        It's a *well*-worn deck—cold.||
        You hold [item].
    --> two:shore ? [has rope]
        Tie up
    ==> start
attic
"""


@pytest.fixture
def story(write):
    write("two.ql", "shore\n    ---\n        海だ\n    --> story:start ? [tide]\n")
    return write("story.ql", STORY)


def test_json(cli, story):
    info = json.loads(cli("info", story, "--json").out)
    assert [info[key] for key in ("title", "stations", "choices", "inputs", "words")] == ["The Ferry", 3, 2, 1, 12]
    assert [(each["file"], each["words"]) for each in info["chapters"]] == [("story.ql", 10), ("two.ql", 2)]
    assert info["endings"] == [{"station": "two:shore", "file": "two.ql", "line": 1, "always": False, "titles": []}]
    assert [each["station"] for each in info["unreachable"]] == ["attic"]
    assert info["variables"][0] == {
        "name": "has rope",
        "kinds": ["state"],
        "set": [{"station": "start", "file": "story.ql", "line": 4, "computed": True}],
        "read": [{"station": "start", "file": "story.ql", "line": 8, "computed": False}],
    }


def test_the_overview(cli, story):
    out = cli("info", story).out
    for words in ("two.ql: 1 station, 1 choice, 2 words", "two:shore (two.ql, line 1), in some cases", "never set"):
        assert words in out


def test_one_variable(cli, story):
    assert cli("info", story, "--variable", "[Has Rope]").out.startswith(
        "story.ql:4: may be set in start: _ has [item]"
    )
    result = cli("info", story, "--variable", "tied")
    assert result.status == 2 and 'did you mean "tide"' in result.err


def test_long_lists_are_cut_unless_all_is_asked_for(cli, write):
    path = write("a.ql", "start\n" + "".join(f"room {number}\n" for number in range(50)))
    assert "and 10 more" in cli("info", path).out
    assert "room 49" in cli("info", path, "--all").out


def test_the_start_that_a_reader_adds_is_not_counted(cli, write):
    path = write("a.gamebook", "1. A door.\nA(2). Open it.\n\n2. Dust.\n")
    assert "2 stations, 1 choice, 5 words, 1 ending" in cli("info", path).out


def test_an_unreadable_chapter_is_reported_after_the_rest(cli, write):
    write("two.ql", "start\n    % a = (\n")
    result = cli("info", write("a.ql", "start\n    --> two:start\n"))
    assert (result.status, "1 station" in result.out, "two.ql:2" in result.err) == (2, True, True)


def test_options_prose_and_titled_endings(cli, write):
    path = write(
        "a.ql",
        """"A", B
    % coins = 3
start
    {first Well met|Again}, you.
    * Pay up
        @ needs = [coins] > 3
        @ hint = Too poor.
        + Twice
            Thanks.
        === Rich
    + Go
    === Poor with [coins]
""",
    )
    out = cli("info", path).out
    assert "1 station, 3 options, 11 words, 2 endings, 1 variable" in out
    assert "Rich, Poor with …, in start (line 3)" in out and "set in its declaration" in out
