from textwrap import dedent

import pytest

from questml import load, loads
from questml.terminal.shelf import bundled_quests
from questml.verifying.budget import ProofBudget
from questml.verifying.proving import verify
from questml.walks.comparing import Against
from questml.walks.rules import Rules, gather_rules, parse_rule
from tests.verifying.ticking import ticking_clock  # noqa: F401

BUDGET = ProofBudget(positions=3000)


def quest_of(source):
    return loads(dedent(source), "ql")


def report_on(source, *rules, budget=BUDGET, **options):
    quest = quest_of(source)
    return verify(quest, Rules(parse_rule(quest, *rule) for rule in rules), budget=budget, reasons=False, **options)


def faults(report):
    return [(failure.kind, failure.witness and len(failure.witness.moves)) for failure in report.failures]


def looping(*steps, way_out=""):
    """A station that can be visited for ever, and an ending behind a check."""
    lines = [line for step in steps for line in step.split("\n")]
    return "\n".join(["start", *(f"    {line}" for line in lines), "    --> start", f"    --> end {way_out}", "end"])


@pytest.mark.parametrize(
    ("steps", "way_out", "moves"),
    [
        (["% n = [n] + 1", "---\n    [n]"], "", 1),
        (["% n = [n] + {random 1, 6}", "---\n    [n verbose] {if [n] > 3, 'a', 'b'}"], "", 1),
        (["% n = [n] + 1", "% sum = [sum] + [n]", "% mean = [sum] / [n]"], "", 1),
        (["% n = [n] + 1"], "? [n] > 4", 5),
        (["% n = [n] - 2"], "? [n] <= -5", 3),
        (["% n = [n] + 1"], "? [n] mod 7 = 0 and [n] > 10", 14),
        (["% n = [n] + 1", "% m = [m] + 2"], "? [n] + [m] >= 12", 4),
        (["% n = [n] + 1"], "? [n] * 3 > 10", 4),
        (["% day = [qmlVisits(start)] + 1"], "? [day] > 3", 4),
        (["% n = [n] + 1", "% left = 5 - [n]"], "? [left] < -2", 8),
        (["% n = [n] + 1", "% needed = 3"], "? [n] >= [needed]", 3),
        (["% n = [qmlVisits(start)]"], "? [n] > 2", 4),
        (["$ who = cat", "% [who] pats = [ [who] pats] + 1"], "? [cat pats] > 2", 3),
        (["$ log = [log] step"], "? [qmlVisits(*)] > 1", 3),
        (["% n = [n] + 1", "? [n] * [n] > 50\n    ---\n        Tired."], "", 1),
    ],
)
def test_a_count_without_end_does_not_stop_a_proof(steps, way_out, moves):
    report = report_on(looping(*steps, way_out=way_out))
    assert report.complete
    assert not report.failures
    assert len(report.endings["end"].witness.moves) == moves


@pytest.mark.parametrize(
    ("steps", "moves", "words"),
    [
        (["% n = [n] + [n] + 1"], 53, "too large"),
        (["% a = [a] + [b] + 1", "% b = [b] + [a]"], 38, "too large"),
        (["% n = [n] + 1000000000000000"], 9, "too large"),
        (["$ s = [s][s]"], 19, "string-length"),
        (["% n = [n] + 1", "---\n    {if [n] > 2, 1 / ([n] - 9)}"], 8, "division by zero"),
        (["% n = [n] + 1", "% unused = (20 - [n]) ^ 0.5"], 20, "not a real number"),
    ],
)
def test_what_is_never_shown_or_tested_can_still_fail(steps, moves, words):
    (failure,) = report_on(looping(*steps)).failures
    assert words in failure.message
    assert len(failure.witness.moves) == moves


def test_setting_a_computed_name_may_leave_a_variable_as_it_was():
    source = (
        "start\n    _ a fed\n    $ pet = b\n    --> yard\nyard\n    _ [pet] fed = false\n    --> end ? [a fed]\nend"
    )
    assert list(report_on(source).endings) == ["end"]


def test_a_variable_is_dropped_once_nothing_ahead_reads_it():
    acts = [
        f"act {n}\n    --> gate {n}\n        _ key {n}\n    --> gate {n}\n"
        f"gate {n}\n    --> act {n + 1} ? [key {n}]\n    --> act {n + 1}\n    --> bag"
        for n in range(30)
    ]
    report = report_on("\n".join(["start\n    ->> act 0", *acts, "bag\n    <--\nact 30"]))
    assert report.complete
    assert report.states < 200


def test_flags_that_only_change_text_are_left_out_and_their_branches_still_settled():
    choices = "".join(f"room {n}\n    --> room {n + 1}\n    --> room {n + 1}\n        _ saw {n}\n" for n in range(6))
    epilogue = "".join(f"    ? [saw {n}]\n        ---\n            Yes.\n    ---\n        And.\n" for n in range(7))
    report = report_on(f"start\n    ->> room 0\n{choices}room 6\n{epilogue}")
    assert report.states == 7
    assert [(each.code, each.location.source.line(each.location.line)) for each in report.unseen] == [
        ("unseen-branch", "    ? [saw 6]")
    ]
    assert not report.notes


def test_a_witness_has_the_rolls_of_text_that_was_left_out(monkeypatch):
    monkeypatch.setattr("questml.verifying.proving._SECONDS_FOR_A_DETAIL", 0)  # The range would take every face.
    report = report_on("""
        start
            ---
                {random 5, 1000000} sheep and {random 7, 1000000} goats.
            % roll = {random 1, 1000000000}
            ->> rare ? [roll] = 777
        rare
    """)
    assert report.endings["rare"][:3] == (((), (5, 7, 777), ""), 1e-9, 1e-9)


def test_dice_in_a_loop_of_jumps():
    report = report_on("""
        start
            % ours = {random 1, 6}
            % theirs = {random 1, 4}
            ->> start ? [ours] = [theirs]
            ->> won ? [ours] > [theirs]
        won
    """)
    assert not report.failures
    assert report.endings["won"].odds == pytest.approx(14 / 20)
    assert report.ranges == {"ours": (1, 6, True), "theirs": (1, 4, True)}


@pytest.mark.parametrize("check", ["", "? {random 1, 2} > 0", "? {random 1, 5000} > 1"])
def test_a_loop_of_jumps_that_is_likely_to_pass_the_limit_is_a_fault(check):
    (failure,) = report_on(f"start\n    ->> start {check}").failures
    assert "limit: jumps" in failure.message


def test_a_trap_is_reported_once_a_station_at_the_move_that_seals_it():
    source = """
        start
            % oil = 2
            --> hall
        hall
            --> out ? [oil] > 0
            --> cellar
        cellar
            % oil = [oil] - 1
            --> hall
            --> pit
        pit
            --> pit
        out
    """
    report = report_on(source)
    assert [(len(each.witness.moves), each.location.line) for each in report.failures] == [(3, 12), (4, 8)]
    assert report.endings["out"].odds == pytest.approx(1 / 2 + 1 / 8)
    assert not report_on(source, endless=True).failures


def test_a_quest_without_an_end_is_one_trap():
    (failure,) = report_on("start\n    ->> other ? {random 0, 1}\n    --> other\nother\n    --> start").failures
    assert "--endless" in failure.message


def test_a_trap_that_comes_of_a_mistyped_target_points_at_that():
    trap, error = report_on("start\n    --> hall\nhall\n    --> ned\nend").failures
    assert ("mend the turn that fails" in trap.message, error.kind) == (True, "error")
    hall, pit, _ = report_on(
        "start\n    --> hall\n    --> pit\n    --> end\nhall\n    --> ned\npit\n    --> pit\nend"
    ).failures
    assert ["mend" in trap.message for trap in (hall, pit)] == [True, False]


UNBOUNDED = ["% n = [n] + {random -1, 1}", "--> pit ? [n] = 2"]


def test_a_search_that_is_cut_short_claims_only_what_it_saw():
    report = report_on(looping(*UNBOUNDED) + "\npit\n    --> pit\nattic", budget=ProofBudget(positions=50))
    assert (report.complete, report.states, report.shortage) == (False, 50, "positions")
    assert faults(report) == [("trap", 2)]
    assert report.endings["end"].odds is None
    assert not report.unreachable
    assert [(each.message[:8], each.location.line) for each in report.notes] == [("[n] took", 2)]


@pytest.mark.parametrize(
    ("budget", "shortage"), [(ProofBudget(seconds=0.2), "seconds"), (ProofBudget(megabytes=0.2), "megabytes")]
)
def test_time_and_memory_stop_a_search(budget, shortage):
    report = report_on(looping(*UNBOUNDED) + "\npit", budget=budget)
    assert (report.complete, report.shortage) == (False, shortage)


def test_the_budget_holds_inside_one_turn():
    source = "start\n    % n = {random 1, 99999999}\n    --> end\nend\n    % n = 1 / ([n] mod 1000003 - 1000)"
    report = report_on(source)
    assert (report.complete, report.depth) == (False, -1)
    assert "the dice of the first turn" in report.notes[-1].message


def test_an_interrupt_leaves_what_is_known():
    def interrupt(activity, share):
        if "5 moves deep" in activity:
            raise KeyboardInterrupt

    report = report_on(looping(*UNBOUNDED), watcher=interrupt)
    assert (report.shortage, report.depth, faults(report)) == ("patience", 5, [("error", 2)])


RIDDLE = "start\n    ==> judge\n        @ name = said\njudge\n    $ copy = {{lower [said]}}\n    ->> right ? {}\nright"


@pytest.mark.parametrize(
    "check",
    [
        "[said] = 'Echo'",
        "[copy] = 'echo'",
        "[said] > 7 and [said] < 7.5 and not {contains 'x', 'y'}",
        "{containsWord [said], 'red'} and {contains [said], 'key'} and not {containsWord [said], 'key'}",
        "[said] = ''",
        "[said] = {if 1, 'one', 'two'}",
    ],
)
def test_typed_text_that_is_only_compared_is_covered(check):
    report = report_on(RIDDLE.format(check))
    assert report.complete
    assert report.endings["right"][1:3] == (0, 1)


@pytest.mark.parametrize("check", ["[said] * [said] = 49", "[said] < 'm'", "'[said]!' = 'ha!'", "[ [said] seen]"])
def test_other_uses_of_typed_text_are_not_called_covered(check):
    report = report_on(RIDDLE.format(check))
    assert not report.complete
    assert not report.failures
    assert [(note.location.line, "line 6" in note.message) for note in report.notes] == [(2, True)]


def test_each_riddle_has_its_own_answers_although_they_share_a_name():
    riddle = "room #\n    ==> door #\ndoor #\n    ->> {} ? {{contains [qmlInput], 'w#x'}}\n    --> room #"
    riddles = [riddle.replace("#", str(n)).format(f"room {n + 1}") for n in range(15)]
    report = report_on("\n".join(["start\n    ->> room 0", *riddles, "room 15"]), endless=True)
    assert report.complete
    assert len(report.endings["room 15"].witness.moves) == 15


def test_the_clock_spoils_a_proof_only_where_it_steers():
    assert report_on(looping("% began = [qmlSeconds]", "---\n    [qmlTime] {random 1, 2}")).complete
    report = report_on(looping("% began = [qmlSeconds]", way_out="? [began] > 5"))
    assert (report.complete, report.failures, report.notes[0].location.line) == (False, [], 2)
    assert not report_on(looping(), ("always", "[qmlMinutes] < 5")).complete


@pytest.mark.parametrize("step", ["->> fast ? #", "? #\n        ->> fast", "--> fast ? #"])
def test_a_check_that_fails_only_while_the_clock_stands_still_is_not_called_covered(step):
    report = report_on(f"start\n    {step}\nfast".replace("#", "100 / [qmlSeconds] > 1"))
    assert (faults(report), report.complete, report.unreachable) == ([("error", 0)], False, [])


def test_rules_of_every_kind():
    source = """
        start
            % gold = [gold] + 1
            --> start
            --> gate
        gate
            ->> porch ? {random 1, 2} = 1
            ->> vault ? [gold] < 0
        porch
            ->> home
        home
        vault
    """
    assert faults(report_on(source, ("always", "[gold] < 4"))) == [("rule", 3)]
    assert faults(report_on(source, ("at", "home: [gold] <> 2"))) == [("rule", 2)]
    assert faults(report_on(source, ("never", "porch"))) == [("rule", 1)]
    assert faults(report_on(source, ("ending", "home"))) == [("rule", 1)]
    assert faults(report_on(source, ("reach", "porch"), ("reach", "[gold] = 9"))) == []
    assert faults(report_on(source, ("reach", "vault"))) == [("unreached", None)]


def test_what_no_player_can_see():
    report = report_on("""
        start
            % n = {random 1, 3}
            ? [n] > 3
                --> attic
            --> cellar ? [n] = 0
            --> hall
        hall
            --> start
            ->> broken
        broken
            % n = 1 / 0
        guest
            +++
                start
        attic
        cellar
    """)
    assert report.unreachable == ["attic", "cellar"]
    unseen = [(each.code, each.location.line) for each in report.unseen if each.code != "unreachable-station"]
    assert unseen == [("unseen-branch", 4), ("unseen-choice", 6), ("unseen-choice", 9)]


def test_a_range_is_exact_only_if_all_of_it_was_seen():
    report = report_on(
        looping("% Steps = [steps] + 1", "% shown = {random 2, 5}", "% n = [n] + 2\n    @ max = 7", way_out="? [n] > 2")
    )
    assert report.ranges.pop("Steps")[::2] == (1, False)
    assert report.ranges == {"n": (2, 7, True), "shown": (2, 5, True)}


def test_chapters(write):
    write("cellar.ql", "stairs\n    _ wet\n    --> house:start\n    --> [way]\nwell\n")
    write("unread.ql", "start\n")
    quest = load(
        write("house.ql", "start\n    $ way = house:bed\n    --> cellar:stairs\n    --> roof ? [wet]\nroof\nbed")
    )
    report = verify(quest)
    assert {station: len(ending.witness.moves) for station, ending in report.endings.items()} == {"bed": 2, "roof": 3}
    assert report.unreachable == ["cellar:well"]


@pytest.mark.parametrize(("link", "warnings"), [("", 0), ("    ->> cellar:start ? 0\n", 1)])
def test_a_chapter_s_start_gets_a_warning_only_if_a_link_leads_there(write, link, warnings):
    write("cellar.ql", "start\n    --> stairs\nstairs\n")
    report = verify(load(write("house.ql", f"start\n{link}    --> cellar:stairs\n")))
    assert (report.unreachable, len(report.unseen)) == (["cellar:start"], warnings)


@pytest.mark.parametrize("link", ["-->", "->>"])
def test_a_chapter_behind_a_counter_is_searched(write, link):
    write("level 2.ql", "start\n    --> nowhere\n")
    report = verify(load(write("tower.ql", f"start\n    % n = [n] + 2\n    {link} level [n]:start")), endless=True)
    assert (report.complete, [failure.location.line for failure in report.failures]) == (True, [2])


def test_a_chapter_that_only_play_finds_is_not_called_covered(write):
    write("zz.ql", "start\n    --> nowhere\n")
    for link in ("-->", "->>"):
        quest = load(write("tower.ql", f"start\n    % n = [n] + 2\n    {link} {{repeatString 'z', [n]}}:start"))
        report = verify(quest)
        assert (report.complete, report.proved, report.notes[0].location.line) == (False, False, 3)
        assert all('"nowhere"' in failure.message for failure in report.failures)


def test_a_rule_may_name_a_chapter_that_nothing_leads_to(write):
    write("attic.ql", "start\n")
    quest = load(write("house.ql", "start\n    % n = 1\n"))
    rules = [("never", "attic:start"), ("at", "attic:start: [n] = 2"), ("reach", "attic:start")]
    report = verify(quest, Rules(parse_rule(quest, *rule) for rule in rules))
    assert (report.complete, faults(report)) == (True, [("unreached", None)])


def test_versions_that_print_typed_text_are_compared_without_their_words():
    greeting = "start\n    ==> hall\nhall\n    ---\n        Hello, [qmlInput]."
    old = quest_of(greeting + "\nattic")
    assert "--ignore-text" in report_on(greeting, against=Against(old)).notes[0].message
    assert report_on(greeting, against=Against(old, ignore_text=True)).same


def test_versions():
    def against(old, new, **options):
        return report_on(new, against=Against(quest_of(old), **options))

    counting = looping("% n = [n] + 1", "---\n    [n]")
    assert against(counting, f"// A copy.\n{counting}").same
    same = against(looping("% n = [n] + 1", way_out="? [n] > 3"), looping("% m = [m] - 1", way_out="? [m] <= -4"))
    assert same.same and same.complete
    late = counting.replace("    [n]", "    {if [n] < 9, [n]}")
    assert faults(against(counting, late)) == [("difference", 8)]
    assert against(counting, late, ignore_text=True).same
    unsettled = against(counting, counting.replace("+ 1", "+ 2 - 1"))
    assert (unsettled.same, unsettled.complete, unsettled.endings["end"].odds) == (None, False, None)


def test_nested_calls_of_if_are_each_read_once():
    check = "{if [a], " * 30 + "1" + "}" * 30
    assert set(report_on(f"start\n    _ a = {{random 0, 1}}\n    ->> end ? {check}\nend").endings) == {"start", "end"}


def test_the_longest_expression_in_the_deepest_branch():
    check = " and ".join(["[a] + 1 > 0"] * 66)
    sum_ = " + ".join(["[a]", *["0"] * 199])
    lines = [f"{'    ' * depth}? [a] = 0" for depth in range(1, 60)] + [f"{'    ' * 60}% a = {sum_}"]
    assert report_on("\n".join(["start", *lines, f"    --> end ? {check}", "end"])).complete


SMALL_QUESTS = [path for path in bundled_quests().values() if path.stem != "dead-letters"]


def test_our_long_game_is_followed_as_far_as_the_search_gets():
    [quest] = (load(path) for path in bundled_quests().values() if path not in SMALL_QUESTS)
    report = verify(quest, gather_rules(quest), budget=ProofBudget(positions=500), reasons=False)
    assert (report.states, report.failures, {note.code for note in report.notes} - {"growth"}) == (500, [], set())


@pytest.mark.parametrize("path", SMALL_QUESTS, ids=lambda path: path.name)
def test_our_quests_are_proved(path, monkeypatch):
    monkeypatch.setattr("questml.verifying.details.Details.ranges", lambda *_: {})
    quest = load(path)
    report = verify(quest, gather_rules(quest), budget=ProofBudget(seconds=600))
    assert (report.complete, report.failures) == (True, [])
    assert sum(ending.odds for ending in report.endings.values()) == pytest.approx(1)
    assert not [each for each in report.unseen if "nothing leads there" not in each.message]


def test_real_quests_are_covered(shared):
    for path in sorted((shared / "corpus" / "quest").iterdir()):
        if path.stem != "bargames":  # The conformance cases have that one, which takes seconds.
            assert verify(load(path), budget=ProofBudget(seconds=600)).complete, path


@pytest.mark.parametrize(
    ("step", "bounds", "cure"),
    [
        (1, [], "giving a setter a min and a max"),
        (1, ["min = 0"], "giving a setter a max too"),
        (1, ["max = 0"], "giving a setter a min too"),
        (1, ["min = 0", "max = 900"], "closer, or change it in larger steps"),
        (0.1, ["min = 0", "max = 900"], "closer, or keep it whole"),
    ],
)
def test_the_cure_for_a_growing_number_fits_the_bounds_that_it_has(step, bounds, cure):
    source = "start\n    --> end ? [n] = 800\n"
    for sign in "+-":
        source += f"    --> start\n        % n = [n] {sign} {step}\n" + "".join(f"            @ {b}\n" for b in bounds)
    verdict = verify(loads(source + "end\n", "ql"), budget=ProofBudget(positions=50), reasons=False)
    assert [note.message.endswith(cure) for note in verdict.notes] == [True]
