"""What the search must find although uniform play does not, and how short it must make the way."""

from random import Random

import pytest

import questml
from questml.files.folders import bundled
from questml.testing.search.nodes import TurnFinding
from questml.testing.search.phases import DEFAULT_RUNS, Search, budget_for
from questml.walks.heuristics.answers import Answers
from questml.walks.rules import Rules, parse_rule
from questml.walks.witness import Move, Witness, play_witness
from tests.walks.quests import failures_in, ql, rules_of

# Its die and its counter give breadth-first search more positions than it can go through.
NOISE = """
    --> start
        Dawdle
        % noise = [noise] * 7 mod 9973 + {random 1, 12}
    --- ? [noise] < 0
        Never.
"""


def the_error(text, runs=1000):
    return failures_in(text, runs=runs, stop_at="error")[0]


def test_forty_right_choices_in_a_row():
    steps = "".join(
        f"    --> start\n        % run = {{if [run] * [run] mod 7 mod 3 = {side}, [run] + 1, 0}}\n" for side in range(3)
    )
    assert len(the_error(f"start\n    ->> gone ? [run] = 40\n{steps}{NOISE}").witness.moves) == 40


def test_a_counter_that_takes_hundreds_of_moves():
    failure = the_error(f"start\n    ->> gone ? [n] = 300\n    --> start\n        % n = [n] + 1\n{NOISE}")
    assert len(failure.witness.moves) == 300


def test_three_numbers_that_must_be_right_together():
    dials = "".join(f"    --> start\n        % {name} = [{name}] {sign} 1\n" for name in "abc" for sign in "+-")
    failure = the_error(f"start\n    ->> gone ? [a] = 9 and [b] = -12 and [c] = 7\n{dials}{NOISE}")
    assert len(failure.witness.moves) == 28


def test_a_divisor_that_two_counters_bring_to_zero():
    text = "start\n    % x = 1 / (3 * [a] + [b] - 100)\n    --> start\n        % a = [a] + 1\n"
    failure = the_error(f"{text}    --> start ? [b] < 1\n        % b = [b] + 1\n{NOISE}")
    assert "division by zero" in failure.message
    assert len(failure.witness.moves) == 34


def test_a_check_on_a_number_that_its_own_station_has_just_changed():
    text = "start\n    --> start\n        % n = [n] + 1\n    --> start\n        % m = [m] + 1\n    --> scales\n"
    scales = "scales\n    % weight = [n] * 100 + [m]\n    ->> gone ? [weight] = 2317 and [m] < 100\n"
    assert len(the_error(text + NOISE + scales).witness.moves) == 41


def test_thousands_of_dice_in_a_turn_do_not_hold_up_the_search():
    text = "start\n    % n = [n] + 1\n    % t = [t] + {random 1, 6}\n    ->> start ? [n] < 5000\n    --> gone\n"
    assert len(failures_in(text, runs=30)[0].witness.rolls) == 5000


def test_one_face_of_a_million():
    assert the_error("start\n    ->> gone ? {random 1, 1000000} = 654321\n").witness.rolls == (654321,)


@pytest.mark.parametrize(
    ("steps", "rolls"),
    [
        ("    % a = {random 1, 100000}\n    ->> gone ? [a] * 3 + 5 = 150008\n", (50001,)),
        ("    % a = {random 1, 100000}\n    --> on\non\n    % b = 1 / ([a] * 2 - 8642)\n", (4321,)),
        (
            "".join(f"    % {name} = {{random 1, 100}}\n" for name in "abc")
            + "    ->> gone ? [a] = 17 and [b] = 83 and [c] = 41\n",
            (17, 83, 41),
        ),
    ],
)
def test_the_faces_that_a_check_turns_on_are_rolled(steps, rolls):
    assert the_error(f"start\n{steps}", runs=100).witness.rolls == rolls


def test_a_sum_that_twelve_dice_hardly_ever_show():
    assert sum(the_error(f"start\n    ->> gone ? {' + '.join(['{random 1, 6}'] * 12)} = 70\n").witness.rolls) == 70


@pytest.mark.parametrize("check", ["[code] = 'LRRULURRLLUU'", "{contains [code], 'LRRULURRLLUU'}"])
def test_a_word_that_is_spelt_a_choice_at_a_time(check):
    keys = "".join(f"    --> start\n        $ code = [code]{letter}\n" for letter in "LRU")
    text = f"start\n    $ code = {{if [code], [code], ''}}\n    ->> gone ? {check}\n{keys}"
    assert len(the_error(text).witness.moves) == 12


def test_levers_that_were_pulled_twice_are_left_alone():
    levers = "".join(f"    --> start\n        _ up {n} = not [up {n}]\n" for n in range(24))
    check = " and ".join(f"{'not ' * (n % 3 == 0)}[up {n}]" for n in range(24))
    assert len(the_error(f"start\n    ->> gone ? {check}\n{levers}").witness.moves) == 16


def test_eight_sixes_in_a_row():
    text = "start\n    % run = {if {random 1, 6} = 6, [run] + 1, 0}\n    ->> gone ? [run] = 8\n"
    assert the_error(text + NOISE).witness.rolls[-1] == 6


def test_things_that_must_all_be_carried_a_long_way():
    rooms = "".join(
        f"room {n}\n    --> room {n + 1}\n    --> room {n + 1}\n        _ has {n}\n    --> dead\n" for n in range(16)
    )
    all_of_them = " and ".join(f"[has {n}]" for n in range(16))
    text = f"start\n    ->> room 0\n{rooms}room 16\n    ->> gone ? {all_of_them}\ndead\n"
    assert [move.number for move in the_error(text).witness.moves] == [2] * 16


@pytest.mark.parametrize(
    ("setup", "check", "answer"),
    [
        ("", "[said] = 'open sesame'", "open sesame"),
        ("", "{lower [said]} = 'plugh'", "plugh"),
        ("", "{containsWord [said], 'red'} and {contains [said], 'herring'}", "red herring"),
        ("", "[said] > 4710 and [said] < 4712", "4711"),
        ("", "[said] * 3 + 1 = 1000", "333"),
        ("$ word = ve{upper 'lvet'}", "[said] = [word]", "veLVET"),
        ("", "'my [said]!' = 'my word!'", "word"),
        ("", "[said] & '!' = 'hey!'", "hey"),
        ("", "[said] > 3 and [said] < 4", "3.5"),
        ("% price of figs = 7", "[price of [said]] = 7", "figs"),
    ],
)
def test_a_riddle_is_solved(setup, check, answer):
    text = f"start\n    {setup}\n    ==> door\n        @ name = said\ndoor\n    ->> gone ? {check}\n"
    assert [move.typed for move in the_error(text).witness.moves] == [answer]


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ("->> gone ? [said] * [said] = 1369", "37"),
        ("->> gone ? [said] mod 7 = 3 and [said] mod 11 = 5 and [said] > 100", "115"),
        ("% twice = [said] * 2 + 7\n    ->> gone ? [twice] = 91", "42"),
        ("% secret = 4000 + 711\n    ->> gone ? [said] = [secret]", "4711"),
        ("% gold = [gold] - [said]\n    % share = 10 / [gold]", "137"),
        ("% rest = [said] - 1000\n    --> on\non\n    ->> gone ? [rest] = 234", "1234"),
    ],
)
def test_a_number_that_is_worked_on_is_among_the_answers(steps, answer):
    quest = ql(f"start\n    % gold = 137\n    ==> door\n        @ name = said\ndoor\n    {steps}\n")
    scene = play_witness(quest, Witness())[0].outcome
    assert answer in Answers.of(quest).at(scene.position, scene.choices[0])


def test_checks_that_no_number_meets_are_not_all_counted_through(monkeypatch):
    checks = "".join(f"    ->> gone ? [qmlInput] mod 7 = {n}\n" for n in range(10, 50))
    quest, tried = ql(f"start\n    ==> door\ndoor\n{checks}"), []
    monkeypatch.setattr("questml.walks.heuristics.compared_values._MOST_COUNTED", 500)
    monkeypatch.setattr("questml.walks.heuristics.compared_values.is_true", tried.append)
    scene = play_witness(quest, Witness())[0].outcome
    Answers.of(quest).at(scene.position, scene.choices[0])
    assert len(tried) == 500


def test_a_rolled_code_is_typed_back():
    text = "start\n    % code = {random 1000, 9999}\n    ==> lock\nlock\n    % typed = [qmlInput]\n"
    witness = the_error(f"{text}    ->> gone ? [typed] = [code]\n").witness
    assert witness.moves[0].typed == str(witness.rolls[0])


def test_each_of_many_riddles_gets_its_own_answer():
    riddles = "".join(
        f"ask {n}\n    ==> hear {n}\nhear {n}\n    ->> ask {n + 1} ? [qmlInput] = 'word{n}'\n" for n in range(40)
    )
    failure = the_error(f"start\n    ->> ask 0\n{riddles}")
    assert [move.typed for move in failure.witness.moves] == [f"word{n}" for n in range(40)]


def test_an_edit_that_shows_only_at_one_far_value():
    text = (
        "start\n    --- ? [n] * 2 >= EDGE and [n] < 62\n        Rich.\n    --> start\n        % n = [n] + 1\n" + NOISE
    )
    (failure,) = failures_in(
        text.replace("EDGE", "120"), old=text.replace("EDGE", "121"), runs=1000, stop_at="difference"
    )
    assert len(failure.witness.moves) == 60


def test_a_hub_is_left_with_just_the_right_options_taken():
    topics = "".join(f"    * Topic {n}\n        @ id = t{n}\n        -> hub\n" for n in range(24))
    check = " and ".join(f"[visits(t{n})] = {int(n % 3 > 0)}" for n in range(24))
    failure = the_error(f"start\n    = hub\n{topics}    + Leave\n    -> gone ? {check}\n")
    assert len(failure.witness.moves) == 17


def test_a_hub_of_once_only_options_is_used_up():
    topics = "".join(f"    * Topic {n}\n        -> start\n" for n in range(40))
    leave = "    * Leave\n        ===\n"
    text = f"start\n{topics}    +\n        -> gone\nbag\n    +++\n        start\n    --> out\nout\n{leave}"
    assert len(the_error(text).witness.moves) == 40


def test_a_long_conversation_is_followed_to_its_end():
    exchange = "    + Yes\n        % trust += {}\n    + No\n        % trust += {}\n    + Go\n        ===\n    =\n"
    talk = "".join(exchange.format(n % 2, 1 - n % 2) for n in range(40))
    assert len(the_error(f"start\n{talk}    -> gone ? [trust] = 40\n    ===\n").witness.moves) == 40


def test_a_greyed_option_is_earned():
    work = "    + Work\n        % coins += 1\n    + Drink\n        % coins = 0\n"
    text = f"start\n{work}    + Buy\n        @ needs = [coins] >= 60\n        -> gone\n    -> start\n"
    assert len(the_error(text).witness.moves) == 61


def test_one_menu_is_told_apart_by_who_has_called_it():
    calls = "    <-> fight\n" * 30
    text = f"start\n{calls}    -> gone\nfight\n    + Stand\n    + Run\n        ===\n    <-\n"
    assert len(the_error(text).witness.moves) == 30


def test_an_answer_is_followed_through_the_argument_of_a_call():
    ask = "start\n    ==> door\n        @ name = said\ndoor\n    <-> lock\n        % code = [said] * 2\n    ===\n"
    assert the_error(f"{ask}lock\n    -> gone ? [code] = 9184\n    <-\n").witness.moves[0].typed == "4592"


def find_way(quest, goal, *, seed=0):
    search = Search(quest, Rules([goal]), None, seed, budget_for(10 * DEFAULT_RUNS, None))
    search.explore(stop_at="goal")
    search.shorten(["goal"])
    found = search.player.best.get(TurnFinding("goal", 0))
    return found.witness if found else None


def last_scene_on_way_to(path, goal):
    quest = questml.load(path)
    search = Search(quest, rules_of(quest, f"reach {goal}"), None, 1, budget_for(None, None))
    search.explore(stop_at="goal")
    return play_witness(quest, search.player.best[TurnFinding("goal", 0)].witness)[-1].outcome


def test_the_bundled_game_is_won_at_the_default_effort():
    assert last_scene_on_way_to(bundled("quests") / "ebb.ql", "end goodnight").ended


def test_the_starship_is_repaired_at_the_default_effort(shared):
    goal = "[qmlVisits(engine room)] > 0 and [qmlStation] = 'take movement card'"
    scene = last_scene_on_way_to(shared / "corpus/starship/chance-starship.xml", goal)
    assert scene.ended
    assert "Congratulations" in scene.text


def test_a_way_is_found_where_there_is_one():
    quest = ql("start\n    --> vault ? 1 = 2\n    --> hall\nhall\n    ->> start\nvault\n")
    assert find_way(quest, parse_rule(quest, "reach", "hall")) == Witness((Move(1),))
    assert find_way(quest, parse_rule(quest, "reach", "vault")) is None


def stats_game(last, scenes=30):
    """Each scene trades one stat for another, in three ways, and is passed only once."""
    random, text = Random(1), "start\n    % a = 50\n    % b = 50\n    % c = 50\n"
    for scene in range(scenes):
        for way in range(3):
            up, down = random.sample("abc", 2)
            text += f"    + Way {way}\n        @ id = w{scene}x{way}\n        % {up} += {random.randint(3, 12)}\n"
            text += f"        % {down} -= {random.randint(3, 12)}\n"
        text += "    =\n"
    return text + last


@pytest.mark.parametrize(
    ("last", "rules", "kind"),
    [
        ("    -> gone ? [a] = 150 and [visits(w2x1)] and [visits(w9x0)] and [visits(w17x2)]\n    ===\n", [], "error"),
        ("    % share = 1 / ([a] - [b] - 201)\n    ===\n", [], "error"),
        ("    --> out ? [a] > 160\n    --> out ? [a] < 160\nout\n    ===\n", [], "dead-end"),
        ("    --> out ? [a] >= 170\n        % d = [a] - 171\n    --> out\nout\n    ===\n", ["always [d] >= 0"], "rule"),
    ],
)
def test_a_fault_at_the_end_that_the_first_choices_decide(last, rules, kind):
    assert [failure.kind for failure in failures_in(stats_game(last), *rules, runs=300, stop_at=kind)] == [kind]
