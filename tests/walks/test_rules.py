from pathlib import Path

import pytest

import questml
from questml.files.source import read_source, source_from_text
from questml.walks.rules import Rules, read_rules
from tests.walks.quests import MARKET, failures_in, ql, rules_of

SAMPLE = Path(__file__).parent / "samples" / "market-version-1.rules"


def read(text, quest=MARKET):
    return read_rules(ql(quest), source_from_text(text, "market.rules"))


def test_the_sample_of_version_1_is_read():
    rules = read_rules(ql(MARKET), read_source(SAMPLE))
    assert [(rule.kind, rule.variables, [str(place) for place in rule.places]) for rule in rules] == [
        ("always", ["coins"], []),
        ("never", ["luck"], []),
        ("never", [], ["fountain"]),
        ("at", ["luck"], ["echo"]),
        ("reach", [], ["home"]),
        ("reach", ["wish"], []),
        ("ending", [], ["home"]),
        ("ending", [], ["echo"]),
    ]
    assert [rule.location.line for rule in rules] == list(range(3, 11))


def test_case_indentation_a_colon_and_line_ends_do_not_matter():
    (rule,) = read("\ufeff\r\n\t Always:  [COINS] >= 0 \r\n")
    assert (rule.kind, rule.text, rule.variables) == ("always", "[COINS] >= 0", ["coins"])


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("always [coin] > 0", 9, 'never sets [coin]; did you mean "coins"?'),
        ("always [coins] >", 16, "a value is missing"),
        ("alway [coins] > 0", 1, 'did you mean "always"?'),
        ("always", 7, "not finished"),
        ("at stal: [coins] > 0", 4, 'did you mean "stall"?'),
        ("at stall [coins] > 0", 4, "a colon belongs"),
        ("at stall:", 10, "an expression is missing"),
        ("reach hom", 7, 'did you mean "home"?'),
        ("ending x*", 8, "no station fits"),
        ("never [qmlVisits(hom)] > 1", 18, 'no station "hom"'),
        ("never [qmlStation] = 'hom'", 23, 'no station "hom"'),
        ("never {random 1, 2} = 1", 8, "cannot roll dice"),
        ("always [coin verbose] <> ''", 9, "never sets [coin]"),
        ("questml rules 2", 9, "needs a newer questml"),
        ("questml walk 1", 9, "no rules file"),
        ("always [coins] >= 0 // no credit", 21, "a note takes a line of its own"),
        ("ending home // fine", 13, "a note takes a line of its own"),
        ("ending home, echo", 8, 'a rule of its own, as in "ending home"'),
        ("never coins < 0", 7, "write [coins] for a variable"),
    ],
)
def test_a_faulty_rule_is_refused_at_its_own_position(line, column, words):
    with pytest.raises(questml.ReadError) as refusal:
        read(f"// A note.\n{line}\n")
    assert (refusal.value.file, refusal.value.line, refusal.value.column) == ("market.rules", 2, column)
    assert words in refusal.value.message


def test_slashes_in_a_text_are_no_note():
    assert read("never [wish] = 'a // b'")


def test_all_faults_of_a_file_are_told_at_once():
    with pytest.raises(questml.ReadError) as refusal:
        read("always [a]\nalways [coins]\nreach b\n")
    assert [each.location.line for each in refusal.value.diagnostics] == [1, 3]


def test_a_name_that_is_only_read_is_unknown_and_a_computed_one_is_known():
    quest = "start\n    ==> start\n    _ said [qmlInput]\n    --- ? [ghost]\n        Boo.\n"
    assert read("never [said hello]", quest)
    with pytest.raises(questml.ReadError, match=r"never sets \[ghost\]"):
        read("never [ghost]", quest)


def test_a_station_of_a_chapter_is_named_with_its_colon(write):
    write("cellar.ql", "stairs\n    % steps = 13\n")
    quest = questml.load(write("house.ql", "start\n    ->> cellar:stairs\n"))
    ((_, message),) = rules_of(quest, "at cellar:stairs: [steps] = 12").broken_at(questml.Game(quest).scene)
    assert message == '`[steps] = 12` is false at "cellar:stairs"'


@pytest.mark.parametrize(
    ("rule", "moves", "line", "words"),
    [
        ("always [coins] >= 0", 3, 9, "`[coins] >= 0` is false"),
        ("never [luck] = 6", 1, 15, "is true, and never should be"),
        ("never echo", 2, 21, '"echo" is reached'),
        ("never start", 0, 1, '"start" is reached'),
        ("at home: [coins] = 7", 2, 26, 'is false at "home"'),
        ("ending echo", 1, 26, 'the game ends at "home", which is no ending'),
        ("always 8 / ([coins] - 4) <> 0", 1, 9, "cannot be worked out: division by zero"),
    ],
)
def test_a_broken_rule_is_found_by_the_shortest_way_and_blamed_on_a_line(rule, moves, line, words):
    (failure,) = failures_in(MARKET, rule, stop_at="rule")
    assert (failure.kind, len(failure.witness.moves), failure.location.line) == ("rule", moves, line)
    assert words in failure.message


def test_an_ending_may_be_a_pattern():
    rules = Rules(read("ending *o*"))
    assert {place.station for place in rules.endings[0].places} == {"fountain", "echo", "home"}
