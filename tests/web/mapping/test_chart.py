import pytest

from questml.expressions import parse_expression
from questml.expressions.writing import spell
from questml.loading import loads
from questml.web.mapping.chart import Chart
from questml.web.mapping.coverage import play_at_random
from questml.web.mapping.journeys import follow, table_of_turns
from questml.web.mapping.paths import ReaderPath
from tests.web.mapping.samples import BOOK, EVERYTHING, LONG


def traits_in(text):
    return {station.id: station.traits for station in Chart(loads(text)).stations}


def passed(chart, letters, seed=0):
    return [station.id for station in follow(chart, ReaderPath("", letters), seed).stations]


def test_each_kind_of_station_is_told_apart():
    assert traits_in(EVERYTHING) == {
        "start": ["start"],
        "vault": [],
        "well": ["back"],
        "yard": ["ending"],
        "street": ["may-end"],
        "attic": ["unreachable"],
        "echo": ["include"],
        "atic": ["missing"],
    }


def test_each_kind_of_arrow_is_told_apart():
    arrows = {
        (each.source.id, each.target.id): (each.kind, each.conditional) for each in Chart(loads(EVERYTHING)).arrows
    }
    assert arrows["start", "vault"] == ("choice", False)
    assert arrows["street", "yard"] == ("choice", True)
    assert arrows["vault", "street"] == arrows["vault", "yard"] == ("computed", False)
    assert arrows["attic", "yard"] == ("jump", False)
    assert arrows["well", "echo"] == ("include", False)


def test_a_gamebook_has_no_added_start_and_shows_the_events_that_it_lacks():
    traits = traits_in(BOOK)
    assert "start" not in traits
    assert (traits["1"], traits["5"], traits["9"]) == (["start"], ["ending"], ["ending", "missing"])


def test_links_to_a_start_that_only_jumps_lead_to_where_it_jumps():
    chart = Chart(loads("start\n    ->> hall\nhall\n    --> start\n"))
    assert [(arrow.source.id, arrow.target.id) for arrow in chart.arrows] == [("hall", "hall")]
    assert passed(chart, "AA") == ["hall"] * 3


@pytest.mark.parametrize(
    "steps", ["    ->> hall ? [x]\n", "    _ x\n    ->> hall\n", "    ->> nowhere\n", "    ->> start\n"]
)
def test_any_other_start_is_kept(steps):
    assert "start" in traits_in(f"start\n{steps}hall\n")["start"]


def test_links_and_includes_that_fit_many_stations_get_no_arrows():
    rooms = "".join(f"room {number}\n" for number in range(12))
    chart = Chart(loads(f"start\n    % n = [n] + 1\n    --> room [n]\n{rooms}bag\n    +++\n        room *\n"))
    assert chart.arrows == []
    assert "anywhere" in chart.start.traits
    assert [len(link.targets) for link in chart.links] == [12, 12]


def test_text_and_choices_say_what_they_depend_on():
    text = "start\n    ? [a]\n        --- ? [b]\n            Both, [name].\n    ...\n        --> start\n"
    start = Chart(loads(text)).start
    assert start.passages == [("if [a], if [b]", "Both, [name].")]
    assert [(link.label, link.condition) for link in start.links] == [("Continue", "otherwise")]


@pytest.mark.parametrize(
    "check",
    [
        "[a] > 2 and not ([b] or [c])",
        "1 - (2 - 3) * -[x] ^ 2",
        '{contains [say [n]], "it\'s"}',
        "[qmlVisits(hall)] = true",
    ],
)
def test_a_check_is_spelt_as_it_was_written(check):
    assert spell(parse_expression(check)) == check


def test_letters_count_the_choices_that_are_shown():
    chart = Chart(loads(EVERYTHING))
    assert not chart.is_lettered
    assert passed(chart, "BA") == ["start", "well", "start"]
    assert passed(chart, "BB") == ["start", "well", "yard"]


def test_a_seed_fixes_the_dice_and_jumps_are_part_of_a_path():
    chart = Chart(loads(EVERYTHING))
    routes = [tuple(passed(chart, "A", seed)) for seed in range(12)]
    assert set(routes) == {("start", "vault", "yard"), ("start", "vault", "street")}
    assert routes == [tuple(passed(chart, "A", seed)) for seed in range(12)]


@pytest.mark.parametrize("step", ["_ lit", "->> hall ? {random 1, 2} = 1", "--> hall ? [qmlVisits(hall)] = 0"])
def test_a_quest_with_a_memory_or_dice_has_no_table_of_turns(step):
    assert table_of_turns(Chart(loads(f"start\n    {step}\n    --> hall\nhall\n"))) is None


def test_coverage_is_the_share_of_random_games():
    chart = Chart(loads("start\n    --> a\n    --> b\n    --> c ? [never]\na\n    --> b\n    --> d\nb\nc\nd\n"))
    coverage = play_at_random(chart, 0)
    shares = {station.id: coverage.visits[station] / coverage.games for station in chart.stations}
    assert shares == pytest.approx({"start": 1, "a": 0.5, "b": 0.75, "c": 0, "d": 0.25}, abs=0.04)
    assert [coverage.shade(station) for station in chart.stations if station.id in "bcd"] == [5, 0, 4]


def test_calls_shared_menus_endings_and_screens_are_told_apart():
    chart = Chart(loads(LONG))
    assert {(each.source.id, each.target.id): each.kind for each in chart.arrows} == {
        ("start", "shop"): "call",
        ("start", "road"): "goto",
        ("start", "pack"): "shared",
        ("road", "inn"): "goto",
        ("inn", "start"): "choice",
        ("inn", "curfew"): "include",
        ("curfew", "late"): "goto",
    }
    traits = traits_in(LONG)
    assert [traits[id] for id in ("shop", "road", "late", "stats")] == [
        ["returns"],
        ["may-end"],
        ["ending"],
        ["screen"],
    ]
    assert [title for station in chart.stations for title in station.titles] == ["Unanswered", "Home", "Too late"]


def test_an_option_holds_its_own_text_and_steps():
    start = Chart(loads(LONG)).start
    assert start.passages == [("", "{first Well?|Anything else?}")]
    assert [(link.kind, link.label, link.within and link.within.label) for link in start.links[:6]] == [
        ("mark", "topics", None),
        ("option", "Ask", None),
        ("option", "Insist", "Ask"),
        ("goto", "", "Insist"),
        ("option", "Give up", "Ask"),
        ("end", "Unanswered", "Give up"),
    ]
    assert (start.links[1].condition, start.links[1].passages) == ("once", [("", "She shrugs.")])


@pytest.mark.parametrize(
    ("letters", "stations"),
    [
        ("AB", "start"),
        ("AAA", "start shop"),
        ("BAB", "start shop start road"),
        ("CB", "start pack start shop"),
        ("BAA", "start shop start road inn late"),
    ],
)
def test_a_path_goes_through_options_calls_and_an_ending_in_an_include(letters, stations):
    assert passed(Chart(loads(LONG)), letters) == stations.split()
