import json
from pathlib import Path
from unittest.mock import ANY

import pytest
from lxml import etree

from questml.web.mapping.layout import graphviz
from tests.web.mapping.samples import BOOK, CLUB, EVERYTHING

NASTY = '</script><b>&amp;"\\N\x1b'


@pytest.fixture
def book(write):
    write("club.txt", CLUB)
    return write("orchard.gamebook", BOOK)


def test_json_has_the_numbers_of_the_club(cli, book):
    status, out, err = cli("map", book, "--paths", "club.txt", "--path", "C", "--json")
    found = json.loads(out)
    assert [(each["name"], "".join(each["stations"]), each["ended"], each["problem"]) for each in found["readers"]] == [
        ("Ada", "124", True, None),
        ("Ben", "135", True, None),
        ("Cleo", "1235", True, None),
        ("Dev", "123", False, None),
        ("Eli", "123", False, 'letter 3 is C, but "3" offers only A, B, D'),
        ("Fay", "139", True, None),
        ("Gus", "124", True, 'letter 3 is A, but the story has ended at "4"'),
        ("Reader 8", "13", False, None),
    ]
    assert found["endings"] == {"4": 2, "5": 2, "9": 1}
    assert found["stations"] == {"1": 8, "2": 5, "3": 6, "4": 2, "5": 2, "9": 1}
    assert {"station": "2", "label": "Look up.", "line": 9, "readers": 3} in found["choices"]
    assert status == 0
    assert err.startswith("club.txt:5:1: warning: Eli: letter 3 is C")
    assert not list(Path().glob("*.html"))


def test_who_has_stopped_has_not_parted_and_a_loop_counts_once(cli, book):
    found = json.loads(cli("map", book, "--json", "--path=A", "--path=Al: ABABB", "--path=Jo: ABAA").out)
    assert found["parted"] == {"station": "2", "position": 4, "letters": {"A": ["Jo"], "B": ["Al"]}}
    assert found["stations"]["2"] == 3
    assert json.loads(cli("map", book, "--json", "--path=A", "--path=AB").out)["parted"] is None


def test_the_table_lines_up_wide_names(cli, book):
    assert cli("map", book, "--table", "--path=太郎: AA", "--path=Jo: AB").out.splitlines() == [
        "Reader  Path  Outcome",
        '太郎    AA    ended at "4"',
        'Jo      AB    under way at "3"',
        "",
        "Ending  Readers  Who",
        "4       1        太郎",
        "",
        "They reached 1 of 3 endings.",
        'They first parted at "2", after 1 letter in common: 太郎 took A; Jo took B.',
    ]


def test_a_turn_that_fails_is_a_fault_of_the_quest(cli, write):
    status, out, err = cli("map", write("cellar.ql", EVERYTHING), "--path=C", "--path=B", "--json")
    failed, other = json.loads(out)["readers"]
    assert (status, failed["stations"], other["problem"]) == (1, ["start"], None)
    assert "cellar.ql:13:5: error: Reader 1: letter 1 runs into a failure of the quest: " in err
    assert 'there is no station "atic"' in err


@pytest.mark.parametrize("name", ["map.html", "map.svg", "map.dot"])
def test_a_quest_whose_first_turn_fails_still_has_a_map(cli, write, name):
    status, _, err = cli("map", write("q.ql", "start\n    ->> start\n"), "--path=A", "--coverage", "--to", name)
    assert status == 1
    assert "the start runs into a failure" in err
    assert "start" in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize("target", ["isle1:shore", "isle[n]:shore"])
def test_other_chapters_are_on_the_map(cli, write, target):
    write("isle1.ql", "shore\n    ---\n        Sand.\n")
    quest = write("sea.ql", f"start\n    % n = [n] + [qmlVisits(*)] + 1\n    --> {target}\n")
    assert json.loads(cli("map", quest, "--path=A", "--json").out)["endings"] == {"isle1:shore": 1}


@pytest.mark.parametrize("name", ["map.html", "map.svg", "map.dot"])
def test_a_map_is_renewed_until_somebody_edits_it(cli, book, name):
    cli("map", book, "--to", name)
    first = Path(name).read_bytes()
    assert cli("map", book, "--to", name, "--path=AA").status == 0
    assert Path(name).read_bytes() != first
    Path(name).write_bytes(edited := first.replace(b"Orchard", b"Garden"))
    assert "add --overwrite" in cli("map", book, "--to", name).err
    assert Path(name).read_bytes() == edited


def test_another_file_is_replaced_only_when_asked(cli, book, write):
    page = write("orchard-map.html", "mine")
    assert "add --overwrite" in cli("map", book).err
    assert page.read_text() == "mine"
    assert cli("map", book, "--force") == (
        0,
        'Wrote the map of "The Orchard" to orchard-map.html. Open it in a browser.\n',
        ANY,
    )
    assert str(Path.cwd()) not in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "map.png"], "end its name with .html, .svg or .dot"),
        (["--paths", "club.dot", "--to", "club.dot", "--force"], "name another file"),
        (["--paths", "clubs.txt"], 'did you mean "club.txt"?'),
        (["--paths", "club.xlsx"], "save it as CSV"),
        (["--table"], "add --paths"),
    ],
)
def test_a_wrong_call_names_its_cure(cli, book, write, flags, message):
    write("club.dot", CLUB)
    write("club.xlsx", b"PK\3\4\x14\0\0\0\x08\0")
    status, out, err = cli("map", book, *flags)
    assert (status, out) == (2, "")
    assert message in err


def test_without_graphviz_there_is_still_a_map(cli, book, monkeypatch):
    monkeypatch.setattr(graphviz, "find_spec", lambda name: None)
    status, _, err = cli("map", book, "--to", "map.svg")
    assert (status, "pip install pygraphviz" in err) == (0, True)
    assert len(etree.parse("map.svg").find(".//*[@id='stations']")) == 7


def test_an_svg_file_has_the_legend_the_readers_and_no_markup_of_theirs(cli, write):
    quest = write("cellar.ql", EVERYTHING.replace("Hens.", "&lt;b&gt;Hens"))
    cli("map", quest, "--path", f"{NASTY}: BABB", "--coverage", "--to", "map.svg")
    root = etree.parse("map.svg").getroot()
    texts = [each.text for each in root.iter("{*}text")]
    assert {"Cellar", "Unreachable", "Computed target", "In no game", NASTY.replace("\x1b", "\ufffd")} <= set(texts)
    assert [each.tag for each in root.iter("{*}b", "{*}script")] == []
    assert len(root.findall(".//{*}polyline")) == 4
    assert "var(" not in root.findtext("{*}style")


def test_graphviz_shows_the_ids_of_a_dot_file_as_they_are(cli, write):
    pygraphviz = pytest.importorskip("pygraphviz")
    name = 'a "b" \\N &amp; c\\'
    cli("map", write("q.plot", f"Hello.\n<{name}> On.\n[{name}] Bye.\n"), "--path=A", "--path=A", "--to", "map.dot")
    drawn = etree.fromstring(pygraphviz.AGraph("map.dot").draw(format="svg", prog="dot"))
    assert {name, "start", "A (2)"} <= {each.text for each in drawn.iter("{*}text")}


def test_coverage_is_in_the_json(cli, book):
    coverage = json.loads(cli("map", book, "--coverage", "--json").out)["coverage"]
    assert (coverage["stations"]["1"], coverage["stations"]["6"]) == (coverage["games"], 0)
