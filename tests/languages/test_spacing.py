import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml import Game, loads
from tests.formats.helpers import convert, qml
from tests.playing import holds, labels, ql

JOINTS = [
    (["You walk home", ", yawning", "."], "You walk home, yawning."),
    (["He sat", "...and slept", "...", "Then", ".5 of it", ")"], "He sat ...and slept... Then .5 of it)"),
    (["“Go", "”", "’Tis late", "?!"], "“Go” ’Tis late?!"),
    (["هل أنت هنا", "؟"], "هل أنت هنا؟"),
    (["駅には誰も", "いなかった。", "「あ」", "……"], "駅には誰もいなかった。「あ」……"),
    (["他说", "“你好”", "就走了"], "他说“你好”就走了"),
    (["문을", "연다", "𠮷", "野"], "문을 연다 𠮷野"),
    (["He read", "森", "aloud"], "He read 森 aloud"),
]


def shown(source, format):
    scene = Game(loads(source, format)).scene
    assert "\n".join(block.text for block in scene.blocks) == scene.text
    return scene.text


@pytest.mark.parametrize("markup", ["{}", "<emphasis>{}</emphasis>"])
@pytest.mark.parametrize(("texts", "whole"), JOINTS)
def test_the_joints_between_texts(texts, whole, markup):
    assert shown(qml("".join(f"<text>{markup.format(text)}</text>" for text in texts)), "qml") == whole


def test_the_lines_of_one_text_keep_their_space():
    assert ql("start\n    Bonjour\n    ! Oui\n").scene.text == "Bonjour ! Oui"


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("ql", "start\n    \u3000駅には誰も\n    いなかった。\n\n    \u3000次の\n    段落。\n"),
        ("ql", "start\n\t---\n\t\t\u3000駅には*誰も*\n\t\tいなかった。||||\n\t\t\u3000次の\n\t\t段落。\n"),
        ("qml", qml("<text>\n \u3000駅には誰も\n いなかった。<break type='strong'/>\n \u3000次の\n 段落。\n</text>")),
        ("plot", "\u3000駅には誰も\nいなかった。\n\n\u3000次の\n段落。\n"),
        ("gamebook", "1. \u3000駅には誰も\nいなかった。\n\n\u3000次の\n段落。\n"),
    ],
)
def test_japanese_has_no_spaces_and_keeps_its_indent(format, source):
    wanted = "\u3000駅には誰もいなかった。\n\n\u3000次の段落。"
    assert shown(source, format) == wanted
    for output in ("ql", "qml"):
        assert shown(convert(source, format, output), output) == wanted


def test_ideographic_spaces_still_indent_steps():
    game = ql("start\n\u3000---\n\u3000\u3000雨だ。\n\u3000--> start\n\u3000\u3000もう\n\u3000\u3000一度\n")
    assert (game.scene.text, labels(game)) == ("雨だ。", ["もう一度"])


def test_a_placeholder_at_the_end_of_a_japanese_line():
    assert ql("start\n    $ name = 森\n    私は[name]\n    です。\n").scene.text == "私は森です。"


PIECES = ["駅", "には" * 30, "。", "「", "…", "\u3000", " ", "\n", "a", "문", ",", "<break/>", "</text><text>", "[n]"]
PIECES += [
    "<emphasis>森</emphasis>",
    "</text><paragraph/><text>",
    "</text><choice station='start'/><text>",
    "<!-- c -->",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_conversion_keeps_every_space_and_adds_none(text):
    source = qml(f"<text>{text}</text>")
    for output in ("ql", "qml"):
        assert Game(loads(convert(source, "qml", output), output)).scene.text == Game(loads(source, "qml")).scene.text


def passes(cli):
    return json.loads(cli("test", "home.ql", "--json").out)["walks"][0]["passed"]


def test_a_walk_of_the_first_release_may_have_more_spaces(cli, write):
    write("home.ql", "start\n ---\n  Home\n ---\n  , 誰も\n  いない\n --> start\n  もう\n  一度\n")
    walk = "questml walk 1\n| Home , 誰も いない\noffer もう 一度\nchoose もう 一度\n    | {} , 誰も いない\n"
    write("home.walks/old.walk", walk.format("Home"))
    assert passes(cli)
    write("home.walks/old.walk", walk.format("Ho me"))
    assert not passes(cli)


@pytest.mark.parametrize(
    "check",
    [
        '"O’Neil" = "o\'neil"',
        "{contains '„Ja“', '\"ja\"'}",
        "{containsWord 'I am O’Neil.', \"O'Neil\"}",
        "{containsWord '“open” it', 'open'} and not {containsWord 'reopen', 'open'}",
        "'\u200fשלום' = 'שלום'",
        "'\u200f5' + 1 = 6",
    ],
)
def test_quotes_are_the_same_curly_or_straight(check):
    assert holds(check)


@pytest.mark.parametrize("mark", "\u200e\u200f\u202b\u2067\u061c\u200b\u200d\xad\ufeff\u2060")
def test_an_invisible_character_is_no_part_of_a_name(mark):
    game = ql(f"start\n    % זהב{mark} = 2\n    --> {mark}חדר\nח{mark}דר\n    יש [{mark}זהב]\n", 1)
    assert game.scene.text == "יש 2"


def test_a_direction_mark_may_stand_before_indentation_or_a_sign():
    game = ql("start\n\u200f    שלום\n    \u200f--> start\n\u200f        שוב\n")
    assert (game.scene.text, labels(game)) == ("שלום", ["שוב"])
