import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from questml.checking.files import quests_among
from questml.checking.rules import CODES
from questml.files.folders import bundled

PAGE = (Path(__file__).parents[2] / "docs/reference/check.md").read_text(encoding="utf-8")
CASES = (Path(__file__).parents[1] / "checking/examples.txt").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"(?ms)^#### (\S+)\n(.*?)^####\n(.*?)(?=^####|\Z)", CASES)


@pytest.fixture
def found(cli):
    def found(*arguments):
        findings = json.loads(cli("check", "--json", *arguments).out)["findings"]
        return [f"{(each['file'] or '').replace(chr(92), '/')}:{each['line']} {each['code']}" for each in findings]

    return found


def test_every_code_has_an_example_and_is_in_the_docs():
    assert [code for code in CODES if f"`{code}`" not in PAGE] == []
    assert sorted(code for code, _, _ in EXAMPLES) == sorted(CODES)


@pytest.mark.parametrize(("code", "quest", "output"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_each_example_gives_its_code_alone(cli, write, code, quest, output):
    name = output.partition(":")[0]
    if code == "ambiguous-chapter":
        write(name, "stairs")
        write(f"{name}.txt", "stairs")
        name = "cave.ql"
    if code == "translation":
        write(name, quest)
        name, quest = "cave.ql", "start\n  % coins = 2\n  You have [coins] coins."
    lines = cli(
        "check", "--brief", write(name, quest.encode("cp1252" if code == "encoding" else "utf-8"))
    ).out.splitlines()[:-1]
    assert lines == output.strip().splitlines()
    assert all(line.endswith(f"[{code}]") for line in lines)


def test_our_quests_pass_strictly(cli):
    result = cli("check", bundled("quests"), "--strict")
    assert result.status == 0, result.out


@pytest.mark.parametrize(
    ("quest", "flags", "status"),
    [
        ("start\n", ["--strict"], 0),
        ("start\nattic\n", [], 0),
        ("start\nattic\n", ["--strict"], 1),
        ("start\n  _ a\nattic\n", ["--strict", "--ignore", "never-read,unreachable-station"], 0),
        ("start\n  --> a\n", [], 1),
        ("start\n  % a = (\n", [], 2),
        ("attic\n", [], 2),
        ("start\n", ["--ignore", "syntax"], 2),
    ],
)
def test_status(cli, write, quest, flags, status):
    assert cli("check", write("a.ql", quest), *flags).status == status


def test_a_wrong_code_gets_the_nearest(cli):
    assert 'did you mean "never-read"' in cli("check", "a.ql", "--ignore", "never-red").err


def test_a_missing_file_does_not_stop_the_others(found, write):
    assert found("gone.ql", write("a.ql", "start\nb\n")) == [":None syntax", "a.ql:2 unreachable-station"]


def test_a_folder_without_quests_is_refused(cli):
    result = cli("check", ".")
    assert result.status == 2 and "no quest" in result.err


def test_github_annotations(cli, write, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    first = cli("check", "--github", write("a,b.ql", "start\n  --> 100%\n")).out.splitlines()[0]
    assert first.startswith('::error file=a%2Cb.ql,line=2,col=7,title=missing-station::there is no station "100%25"')


def test_a_quest_cannot_steer_the_terminal(cli, write):
    path = write("a.ql", "start\n  --> a\x9b31m\u202e\n")
    for flags in ([], ["--github"], ["--json"]):
        assert not {"\x9b", "\u202e"} & set(cli("check", path, *flags).out)


def test_syntax_errors_come_with_other_findings_and_without_their_echoes(found, write):
    quest = """start
    % gold = 1
    $ name = Ann
    --> shop ? [gold] >
    ->cellar
        _ fell
    ---
        Hello, [name].
        You roll {random 6}. [fell]
    ? [gold] <
        --> nowhere
            Go
shop
cellar
attic
"""
    codes = ["4 syntax", "5 syntax", "9 wrong-arguments", "10 syntax", "11 missing-station", "15 unreachable-station"]
    assert found(write("a.ql", quest)) == [f"a.ql:{each}" for each in codes]


def test_a_misspelt_element_has_no_echoes(found, write):
    quest = """<quest><about><title>T</title><author>A</author></about>
<station id="start">
  <choice station="hall">Go</choice>
  <choise station="attic">Climb</choise>
</station>
<staton id="hall">
  <text>Here.</text>
</staton>
<station id="attic"/>
</quest>"""
    assert found(write("a.qml", quest)) == ["a.qml:4 syntax", "a.qml:6 syntax"]


def test_an_unreadable_chapter_has_no_echoes(found, write):
    write("two.ql", "start\n  ->oops\n  _ seen\n  --> one:home\n")
    assert found(write("one.ql", "start\n  --> two:start ? [seen]\nhome\n")) == ["two.ql:2 syntax"]


def test_chapters_are_checked_as_part_of_their_quest(found, write):
    write("book/story.ql", "start\n  _ brave\n  --> parts/a:gate\nhome\n")
    write("book/parts/a.ql", "gate\n  --> story:home ? [brave]\n    Home\n  --> home\n")
    write("book/table.xml", "<table/>")
    expected = ["book/parts/a.ql:4 missing-station"]
    assert found("book") == found("book/parts/a.ql", "book/story.ql") == found("book/parts/a.ql") == expected


def test_counted_chapters_are_checked_as_part_of_their_quest(found, write):
    write("story.ql", "start\n  _ brave\n  % n = [n] + 1\n  --> part[n]:start\nhome\n  ---\n    [prize]\n")
    write("part1.ql", "start\n  $ prize = cup\n  --> story:start ? [brave]\n    Again\n  --> story:home\n")
    write("part2.ql", "start\n  --> gone ? [brave]\n")
    assert found("story.ql") == found(".") == found("part2.ql") == ["part2.ql:2 missing-station"]
    assert quests_among([Path()]) == [Path("story.ql")]


def test_the_first_chapter_is_told_from_one_with_a_start_of_its_own(found, write):
    write("a.ql", "start\n  <--\n    Back\n  --> story:home\n")
    write("story.ql", "start\n  --> a:start\nhome\n")
    assert found(".") == []


@pytest.mark.parametrize(("name", "title"), [("trip", ""), ("z", '"T", A\n  @ intro = Once.\n')])
def test_of_two_equal_chapters_the_first_has_an_intro_or_the_name_of_the_folder(write, name, title):
    write("trip/a.ql", f"start\nshore\n  --> {name}:deck\n")
    first = write(f"trip/{name}.ql", f"{title}start\n  --> a:shore\ndeck\n")
    assert quests_among([Path("trip")]) == [first]


def test_a_chapter_alone_is_traced_back_to_its_quest(found, write):
    write("one.ql", "start\n  _ a\n  --> two:x\n")
    write("two.ql", "x\n  --> three:y\n")
    assert found(write("three.ql", "y\n  ---\n    [a] [b]\n")) == ["three.ql:3 never-set"]
    assert quests_among([Path()]) == [Path("one.ql")]


def test_a_chapter_with_a_start_is_judged_as_part_of_its_quest(found, write):
    write("one.ql", "start\n  _ a\n  _ unread\n  --> two:start\n")
    assert found(write("two.ql", "start\n  ---\n    [a] [b]\n")) == ["two.ql:3 never-set"]


def test_the_chapter_of_an_unreadable_quest_needs_no_start(found, write):
    write("one.qml", '<quest><station id="start"><choice station="two:x">Go\x01</station>')
    write("two.ql", "x\n  ---\n    [a]\n")
    assert found(".") == ["one.qml:1 syntax"]


def test_a_shared_chapter_is_reported_once_and_on_what_no_quest_uses(found, write):
    write("a.ql", "start\n  --> shop:x\n")
    write("b.ql", "start\n  --> shop:y\n")
    write("shop.ql", "x\n  --> gone\ny\nz\n")
    assert found(".") == ["shop.ql:2 missing-station", "shop.ql:4 unreachable-station"]


@pytest.mark.parametrize(
    ("quest", "expected"),
    [
        ("start\n  // check: ignore never-read\n\n  // why\n  _ a\n  _ b\n", ["6 never-read"]),
        ("start\n  -// check: ignore never-read, mixed-kinds\n  _ a\n", ["2 unused-silence"]),
        ("start\n  // check: ignore never-set\n  ---\n    one\n    two [a]\n", []),
        ("start\n  ---\n    one\n    // check: ignore never-set\n    two [a]\n", []),
        ("start\n  _ a\n  _ b\n// check: ignore-file never-read\n", []),
        ("start\n  // check: ignore\n  _ a\n", ["2 unused-silence", "3 never-read"]),
        ("start\n  // check: ignore syntax\n  % a = (\n", ["3 syntax"]),
    ],
)
def test_silencing(found, write, quest, expected):
    assert found(write("a.ql", quest)) == [f"a.ql:{each}" for each in expected]


def test_silences_survive_conversion(cli, found, write):
    write("a.ql", "start\n  // check: ignore never-read\n  _ a\n// check: ignore unreachable-station\nb\n")
    assert cli("convert", "a.ql", "--to", "b.qml").status == 0
    assert found("b.qml") == []


def test_a_silence_on_the_same_line_of_qml(found, write):
    about = "<quest><about><title>T</title><author>A</author></about>\n<station id='start'>\n"
    quest = "<state name='a'/> <!-- check: ignore never-read -->\n<state name='b'/></station></quest>"
    assert found(write("a.qml", about + quest)) == ["a.qml:4 never-read"]


@pytest.mark.parametrize("name", ["dragon.ql", "halt.qml", "soup.plot", "bees.gamebook"])
def test_damaged_quests_give_findings_and_no_traceback(cli, write, name):
    rng, lines = random.Random(name), (bundled("quests") / name).read_text(encoding="utf-8").splitlines()
    for _ in range(12):
        damaged = list(lines)
        for at in rng.sample(range(len(lines)), 3):
            cut = rng.randrange(len(lines[at]) + 1)
            damaged[at] = rng.choice([rng.choice(lines), lines[at][:cut] + rng.choice("[{?x") + lines[at][cut + 1 :]])
        result = cli("check", "--json", write(name, "\n".join(damaged)))
        assert all(each["line"] and each["code"] in CODES for each in json.loads(result.out)["findings"])


def test_the_real_quests(cli, shared):
    findings = json.loads(cli("check", "--json", shared / "corpus").out)["findings"]
    assert Counter(each["code"] for each in findings) == {
        "unreachable-station": 13,
        "never-read": 8,
        "never-set": 4,
        "negated-state": 2,
        "constant-check": 1,
        "unknown-class": 1,
    }
