import signal

import pytest

import questml
from questml import Moment, ReadError, TurnError
from questml.core.program import Program
from questml.core.routine import Point
from questml.engine.clock import stopped_clock
from questml.engine.dice import SeededDice
from questml.engine.position import BEGINNING
from questml.engine.run import Run
from questml.engine.turn import Engine
from tests.playing import labels, played, ql, qml


def test_a_step_sees_the_values_of_its_moment_and_setters_wait_for_their_choice():
    source = """
        start
            $ way = pier
            % eels = 2
            --> [way] ? [eels] = 2
                Sell [eels]
                % eels = [eels] * 3
                % purse = [eels] + 1
            $ way = nowhere
            % eels = 5
        pier
        """
    assert labels(ql(source)) == ["Sell 2"]
    assert ql(source, 1).variables == {"way": "nowhere", "eels": 15, "purse": 16}


@pytest.mark.parametrize(
    ("between", "text"), [("", "a"), ("<comment>c</comment><!-- c -->", "a"), ("<state name='x'/>", "a b")]
)
def test_only_a_step_breaks_a_chain(between, text):
    assert qml(f"<if check='1'><text>a</text></if>{between}<if check='1'><text>b</text></if>").scene.text == text


def test_an_else_ends_a_chain():
    assert qml("<if check='1'/><else><text>a</text></else><if check='1'><text>b</text></if>").scene.text == "b"


def test_a_jump_drops_the_scene_keeps_setters_and_counts_a_visit():
    game = ql(
        """
        start
            --> ferry
        ferry
            ---
                Unseen.
            --> start
            _ wet
            ->> bank
        bank
            ---
                [wet] [qmlVisits(ferry)] [qmlVisits(*)] [qmlLastStation]
            <--
        """,
        1,
    )
    assert (game.scene.text, len(game.scene.choices)) == ("true 1 2 start", 1)
    assert game.choose(1).station == "start"


def test_back_is_no_stack():
    game = ql("start\n    --> a\na\n    --> b\n    <--\nb\n    <--", 1, 1, 1)
    assert [game.scene.station, game.choose(2).station] == ["a", "b"]


@pytest.mark.parametrize(("count", "fails"), [(10_000, False), (10_001, True)])
def test_the_limit_on_jumps(count, fails):
    source = f"start\n    % n = [n] + 1\n    ->> start ? [n] <= {count}"
    if fails:
        with pytest.raises(TurnError, match="start → start"):
            ql(source)
    else:
        assert ql(source).value("n") == count + 1


def test_ids_match_exactly_first_and_then_as_names():
    source = "start\n    --> Pier\n    --> OLD  pier\npier\nPier\nold pier\n    _ first\nold pier"
    assert ql(source, 1).scene.station == "Pier"
    assert ql(source, 2).value("first")


def test_bounds_last_until_a_reset():
    steps = "<number name='n' value='9' min='1' max='4'/><text>[n]</text><number name='n' value='-5'/><text>[n]</text>"
    after = "<station id='new' states='reset'><number name='n' value='[n] + 9 + [visits(*)]'/></station>"
    game = qml(steps + "<choice station='new'/>", more=after)
    assert game.scene.text == "4 1"
    game.choose(1)
    assert game.variables == {"n": 9}


def test_typed_text_is_trimmed_and_never_read_as_a_template():
    typed = "[secret] {random 1, 2}"
    game = ql(
        "start\n    % secret = 1\n    ==> a\na\n    $ copy = [qmlInput]\n    ---\n        [copy]", (1, f" {typed} ")
    )
    assert game.scene.text == game.value("qmlinput") == typed


def include(name, process="after", pattern="*", check="", steps=""):
    head = f"<include process='{process}' check='{check}'><in station='{pattern}'/><in station='{pattern}'/></include>"
    return f"<station id='{name}'>{head}<text>{name}</text><choice station='start'>{name}</choice>{steps}</station>"


@pytest.mark.parametrize(
    ("includes", "lines"),
    [
        (include("a") + include("b", "before") + include("c", "before"), ["c", "b", "own", "a"]),
        (include("a") + include("b", "exclusive") + include("c"), ["b", "c"]),
        (include("a", pattern="ST*") + include("b", pattern="*tar*") + include("c", pattern="*art"), ["own", *"abc"]),
        (include("a", pattern="tar*") + include("b", pattern="star") + include("c", check="0"), ["own"]),
        (include("a", steps="<choose station='b'/>") + include("b", pattern="x"), ["own", "b"]),
        (include("start"), ["own", "start"]),
    ],
)
def test_includes(includes, lines):
    game = qml("<text>own</text><choice station='start'>own</choice>", more=includes)
    assert game.scene.text.split("\n") == labels(game) == lines
    assert game.scene.station == "start"


def test_a_station_is_not_included_in_itself():
    assert qml("<choice station='a'/>", 1, more=include("a")).scene.text == "a"


@pytest.mark.parametrize(
    ("step", "line", "says"),
    [
        ("--> harbor", 3, 'did you mean "harbour"'),
        ("<--", 3, "no station to go back to"),
        ("--> harbour\n        % n = 1 / 0", 4, "division by zero"),
        ("--> harbour", 8, "division by zero"),
    ],
)
def test_a_failed_turn_names_its_line_and_changes_nothing(step, line, says):
    harbour = "harbour\n    _ seen\n    ---\n        Fog,\n        {verbose 1/0}"
    game = ql(f"start\n    % n = {{random 1, 9}}\n    {step}\n{harbour}")
    before = game.snapshot()
    with pytest.raises(TurnError, match=says) as caught:
        game.choose(1)
    assert caught.value.line == line
    assert game.snapshot() is before
    assert list(game.variables) == ["n"]


def test_a_scene_and_a_turn_have_limits():
    big = "<string name='s' value=\"{repeatString 'x', 900000}\"/>"
    with pytest.raises(TurnError, match="scene-length"):
        qml(big + "<text>[s]</text>" * 12)
    with pytest.raises(TurnError, match="turn-text"):
        qml(big + "<choose station='start'/>")


def test_the_clock_is_passed_in():
    source = "start\n    ---\n        [qmlSeconds] [qmlMinutes] [qmlTime] [qmlDay]"
    assert ql(source, clock=lambda: Moment(125, "23:59:01", 6)).scene.text == "125 2 23:59:01 sunday"
    assert ql(source, rolls=[]).scene.text == "0 0 12:00:00 monday"
    german = ql(f'"T", A\n    @ language = german\n{source}\n    --> start', rolls=[])
    assert (german.scene.text[-6:], labels(german)) == ("Montag", ["Weiter"])


def test_the_two_halves_of_a_turn_make_the_whole():
    engine = Engine(ql("start\n    % a = {random 1, 99}\n    --> start\n        % b = {random 1, 99}").quest)
    position = engine.start(SeededDice(1)).position
    whole = engine.turn(position, position.offers[0], "", SeededDice(2))
    dice = SeededDice(2)
    assert engine.resume(engine.entry_after(position, position.offers[0], "", dice), dice).position == whole.position
    assert whole.position != position


def test_a_traced_turn_lists_what_ran_and_what_was_hidden():
    engine = Engine(ql("start\n    --> start ? false\n    ? true\n        _ a").quest, traced=True)
    events = [(type(node).__name__, ran) for node, ran in engine.start(SeededDice(1)).trace]
    assert events == [("Station", True), ("Choice", False), ("Branch", True), ("Setter", True)]


class TestChapters:
    def test_variables_carry_over_and_places_are_named_from_the_asker(self, write):
        write("Parts/Two.QL", "gate\n    ---\n        [n] [qmlLastStation]\n    --> [qmlLastStation]")
        story = write("story.ql", "start\n    % n = [n] + 1\n    --> parts\\two:gate\n        [visits(parts/two:gate)]")
        game = played(questml.load(story), 1)
        assert (game.scene.station, game.scene.text) == ("Parts/Two:gate", "1 ../story:start")
        assert (game.choose(1).station, labels(game)) == ("start", ["1"])

    def test_the_original_layout_reaches_its_parent(self, write):
        write("shared.ql", "far\n    --> [qmlLastStation]")
        game = played(questml.load(write("quest/story.ql", "start\n    --> shared:far")), 1, 1)
        assert game.scene.station == "start"

    @pytest.mark.parametrize("reference", ["../secret", "link", "{folder}/secret", "..\\secret"])
    def test_nothing_outside_the_root_is_read(self, write, tmp_path, reference):
        secret = write("secret.ql", "start")
        story = write("game/story.ql", f"start\n    ->> {reference.format(folder=tmp_path)}:start")
        (story.parent / "link.ql").symlink_to(secret.resolve())
        with pytest.raises(TurnError, match="there is no station"):
            played(questml.load(story))

    def test_a_broken_chapter_fails_the_turn_at_its_own_line(self, write):
        write("two.ql", "gate\n\n    % n = 1 +")
        with pytest.raises(TurnError, match=r"^two\.ql:3:"):
            played(questml.load(write("story.ql", "start\n    --> two:gate")), 1)


def test_a_quest_needs_a_start():
    with pytest.raises(ReadError, match=r':2:1: .*rename "strat"'):
        ql("intro\nstrat")


def test_text_that_jumps_drop_counts_towards_the_turn():
    loop = f"<station id='loop'><text>{'x' * 900_000}</text><choose station='loop'/></station>"
    with pytest.raises(TurnError, match="turn-text"):
        qml("<choose station='loop'/>", more=loop)


@pytest.mark.parametrize("link", [" = 1", " >= 1", " * 1", " or 1", " &amp; ''"])
def test_the_longest_expression_plays_in_the_deepest_nesting(link):
    text = f'<text check="1{link * 200}">deep</text>'
    assert qml("<if check='1'>" * 60 + text + "</if>" * 60).scene.text == "deep"


def test_a_chapter_named_with_its_extension_is_explained(write):
    write("isle.ql", "shore\n    ---\n        Sand.\n")
    game = questml.Game(questml.load(write("sea.ql", "start\n    --> isle.ql:shore\n")))
    with pytest.raises(TurnError, match='without its extension, as in "isle:shore"'):
        game.choose(1)


def test_no_variable_holds_a_negative_zero():
    assert str(ql("start\n    % n = -[unset]").value("n")) == "0.0"


def test_white_space_collapses_where_a_string_meets_the_written_text():
    game = qml(
        '<string name="s" value=" b "/><text>a [s] c</text><choice station="start">a [s] c</choice>'
        '<choice station="start"><image source="x.png" text="a [s] c"/></choice>'
    )
    first, second = game.scene.choices
    assert (game.scene.text, first.label, second.content[0].text) == ("a b c",) * 3


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer that sends a signal")
def test_a_signal_gets_into_a_loop_of_jumps():
    """Otherwise it would only be handled once the turn has run into its limit."""
    quest = questml.loads("start\n" + "    % n = [n] + 1\n" * 2000 + "    ->> start")
    engine, run = Engine(quest), Run(Program.of(quest), BEGINNING, SeededDice(0), stopped_clock)
    start = Point(engine.routine_at(BEGINNING.place))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)  # Again, as a callback of the collector may swallow it.
            engine.play_on(run, start)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert run.jumps < 9000


@pytest.mark.parametrize("target", ["END", "DONE"])
def test_a_jump_to_the_end_as_ink_writes_it_is_shown_the_sign_for_an_ending(target):
    with pytest.raises(TurnError, match="to end the game, write ==="):
        ql(f"start\n    Goodbye.\n    -> {target}")
