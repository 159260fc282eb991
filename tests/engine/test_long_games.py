"""The rules of play for menus, calls, glue, variations, declarations and includes."""

import pytest

from questml import Game, TurnError, load, loads


def play(text, *labels, **settings):
    """The scene after these choices. `text` starts inside the station `start`, unless it has a title."""
    game = Game(loads(text if text[0] == '"' else f"start\n {text}", "ql"), **settings)
    for label in labels:
        game.choose([each.label for each in game.scene.choices].index(label) + 1)
    return game.scene


@pytest.mark.parametrize(
    ("text", "moves", "shown", "labels"),
    [
        # Menus
        ("a\n + x\n  b\n  + y\n   c\n  d\n e", "xy", "c d e", ""),
        ("* x\n * y\n -> start", "x", "", "y"),
        ("+ x ? false\n +\n  a\n b", "", "a b", ""),
        ("+ x\n  @ needs = false\n a", "", "a", ""),
        ("--> start\n  x\n a\n + y", "", "a", "xy"),
        ("a\n --> start\n  x\n ->> b\nb\n + y", "", "", "y"),
        ("-> m\n = top\n * x\n  @ id = m\n  -> top\n + y", "", "", "y"),
        ("= m\n [visits(m)] [visits(*)]\n + x\n -> m", "xx", "3 0", "x"),
        ("-> m\n a\n = m\n b\nm\n c", "", "b", ""),
        ("_ s\n -> b.m\nb\n @ states = reset\n = m\n [s]", "", "true", ""),
        # Shared menus
        ("a\n +> p\n + y\n c\np\n b\n + x\n  [visits(p)]", "", "a\n\nb", "xy"),
        ("+> p\n + y\n [visits(p)]\np\n + x", "y", "0", ""),
        ("+> p\n + y\n [visits(p)]\np\n + x", "x", "1", ""),
        # Calls
        ("% n = 1\n <-> f\n  % n = 2\n  % m = [n]\n [n]\nf\n [n] [m]\n + x\n <-", "x", "1", ""),
        ("% n = 1\n <-> f\n  % n = 2\n  % m = [n]\nf\n [n] [m]", "", "2 1", ""),
        ("--> b\n  x\nb\n <-> f\n [qmlLastStation]\nf\n --> g\n  y\ng\n <-", "xy", "start", ""),
        ("a\n --> b\n  x\nb\n + y\n =\n <--\n  z", "xyz", "a", "x"),
        ("<-> f\n a\nf\n $ to = g\n <- [to]\ng\n b", "", "b", ""),
        ("a\n <-> f\n b\nf\n + x\n c\n ===", "x", "c", ""),
        # Paragraphs and glue
        ("a\n\n ? false\n  b\n c", "", "a\n\nc", ""),
        ("a\n\n _ s\n\n -> m\n\n = m\n\n b", "", "a\n\nb", ""),
        ("a<>\n\n {if false: b}\n\n c", "", "ac", ""),
        ("a ||\n -> b\nb\n <> c", "", "a c", ""),
        # Variations
        ("{first a|b} {cycle c|d} {first e|}\n + x\n -> start", "xx", "b c", "x"),
        ("+ {cycle x|y}\n -> start", "xy", "", "x"),
        ("@ states = reset\n {first a|b}\n * x\n -> start", "x", "a", "x"),
        ("a{if 'b:' = 'b:':  \"c\"|d} {if true, 'e:', 'f'}", "", 'a "c" e:', ""),
        # Declarations
        (
            '"T", A\n % n = 1\n  @ max = 2\nstart\n @ states = reset\n [n]\n % n += 5\n [n]\n + x\n -> start',
            "x",
            "1 2",
            "x",
        ),
        # Includes
        ("a\n + x\ni\n +++\n  *\n b\n ===\nj\n +++\n  *\n c", "", "a\nb", ""),
    ],
)
def test_a_rule_of_play(text, moves, shown, labels):
    scene = play(text, *moves)
    assert (scene.text, [each.label for each in scene.choices]) == (shown, list(labels))


def test_shuffle_shows_each_part_before_any_repeats():
    text = "{shuffle a|b|c}\n + x\n -> start"
    assert sorted(play(text, *"x" * turns, seed=4).text for turns in range(3)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("<-", 2),
        ("<-> f\nf\n @ states = reset\n <-", 5),
        ("<-> f\nf\n +> p\np\n <-", 6),
        ("a\ni\n +++\n  *\n + x", 6),
    ],
)
def test_a_step_out_of_its_place_fails_the_turn(text, line):
    with pytest.raises(TurnError) as caught:
        play(text)
    assert caught.value.location.line == line


def test_an_include_for_the_whole_quest_runs_before_a_chapters_own(tmp_path):
    (tmp_path / "main.ql").write_text(
        "start\n --> c:a\ni\n +++\n  @ scope = quest\n  @ except = start | c:b\n  *\n all"
    )
    (tmp_path / "c.ql").write_text("a\n --> b\nb\nj\n +++\n  *\n own")
    game = Game(load(tmp_path / "main.ql"))
    texts = [game.scene.text]
    for _ in range(2):
        game.choose(1)
        texts.append(game.scene.text)
    assert texts == ["", "all\nown", "own"]


def test_an_ending_in_an_included_station_is_at_that_station():
    scene = Game(loads("start\n    + Wait\nlate\n    +++\n        *\n    === Late at [qmlStation]\n", "ql")).scene
    assert (scene.station, scene.ending) == ("late", "Late at start")


def test_an_include_in_front_brings_no_paragraph_to_light():
    source = "start\n -> inn\ninn\n One.\n\n Two.\nday\n +++\n  @ process = before\n  *\n Monday.\n"
    assert Game(loads(source, "ql")).scene.text == "Monday.\nOne.\n\nTwo."
