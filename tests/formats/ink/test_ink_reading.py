import json
import re

import pytest

import questml
from tests.formats.ink.comparing import as_ql


def faults(source):
    with pytest.raises(questml.ReadError) as caught:
        questml.loads(source, "ink")
    return [(each.location.line, each.message) for each in caught.value.diagnostics]


def test_the_ql_is_what_a_writer_would_write():
    source = """\
# title: The Inn
VAR gold = 2 // pence
-> inn
=== function spend(ref x)
~ x--
=== inn
// The way in.
A fire burns{gold > 1:, warmly}.
* (paid) {gold} [Pay]
  ~ spend(gold)
  ** Thanks[.], I say.
  ** Nothing.
  -- She nods <>
+ [Wait] -> inn
- {paid: twice|once}.
-> END
"""
    assert as_ql(source).split("\ninn\n")[1] == (
        "    // The way in.\n"
        "    A fire burns{if [gold] > 1:, warmly}.\n"
        "    * Pay ? [gold]\n"
        "        @ id = paid\n"
        "        % gold -= 1\n"
        "        * Thanks.\n"
        "            Thanks, I say.\n"
        "        * Nothing.\n"
        "            Nothing.\n"
        "\n"
        "        She nods <>\n"
        "    + Wait\n"
        "        -> inn\n"
        "    {if [visits(paid)]: twice|once}.\n"
        "    ===\n"
    )
    assert as_ql(source).startswith('"The Inn", Anonymous\n    % gold = 2\n')


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("a\nEXTERNAL ring(x)\n~ ring(1)", 2, 'EXTERNAL "ring"'),
        ("LIST l = a\nVAR v = 2\n~ v = a", 2, "both lists and other values"),
        ('VAR v = 0\n~ v = "a"\n{v + 1}', 3, "add numbers or join strings"),
        ("{-> k}{x}\nVAR x = -> k\n== k\n-> END", 1, "divert is printed"),
        ("VAR v = 0\n~ f(v)\n== function f(ref r)\n~ temp t = 0\n{r: {f(t)}}", 5, "temp of its own"),
        ("-> t ->\n== t\n{true:\n+ a -> END\n}\n{t < 2: -> t ->}\n->->", 7, "can call itself"),
        ("-> t -> k\n== k\n{k}\n-> t ->\n== t\n+ a ->-> k", 6, "depends on the caller"),
        ("-> cellr\n== cellar\n-> END", 1, 'did you mean "cellar"'),
        ("VAR gold = 1\n~ Gold = 2", 2, 'did you mean "gold"'),
        ("CONST a = 1\nCONST a = 2", 2, "already declared"),
        ("CONST a = 1\n~ a = 2", 2, "is a CONST"),
        ("VAR a = 1\nVAR b = a", 2, "must start as a constant"),
        ("-> k(1)\n== k\n-> END", 1, "takes 0 arguments"),
        ("{f()}\n== function f\n-> END", 3, "cannot divert"),
        ("a {b", 1, '"}"'),
        ("INCLUDE other.ink", 1, "finds no file"),
    ],
)
def test_refusal(source, line, words):
    assert any(at == line and words in message for at, message in faults(source)), faults(source)


def test_all_refusals_come_in_one_run():
    assert [line for line, _ in faults("EXTERNAL a()\n* [b\n-> c\n{d} {e()}")] == [1, 2, 3, 4, 4]


def test_tags(write, cli):
    write("s.ink", "# title: Tea\n# author: Ann\nHot. # heat {1 + 1}\n* [Sip # slowly] -> END")
    quest = questml.load("s.ink")
    scene = questml.Game(quest).scene
    assert (quest.title, quest.main.about.author, scene.text) == ("Tea", "Ann", "Hot.")
    assert (scene.tags[2:], scene.choices[0].tags) == (("heat 2",), ("slowly",))
    shown = json.loads(cli("play", "s.ink", "--json").out)
    assert (shown["tags"][2], shown["choices"][0]) == ("heat 2", {"label": "Sip", "input": False, "tags": ["slowly"]})


@pytest.mark.parametrize(
    ("sequence", "last"), [("~", None), ("shuffle once:", ""), ("shuffle stopping:", "d"), ("shuffle:", None)]
)
def test_a_shuffle_shows_each_part_once(sequence, last):
    quest = questml.loads(
        f"- (top) x{{{sequence}a|b|c|d{{f()}}}}\n+ [on] -> top\n== function f\n~ temp t = 0\n~ t++", "ink"
    )
    orders = set()
    for seed in range(12):
        game = questml.Game(quest, seed=seed)
        shown = [game.scene.text[1:], *(game.choose(1).text[1:] for _ in range(7))]
        assert sorted(shown[:4]) == list("abcd")
        assert sorted(shown[4:]) == (list("abcd") if last is None else [last] * 4)
        orders.add(tuple(shown[:3]))
    assert len(orders) > 3


def test_a_random_item_is_one_that_is_held():
    quest = questml.loads("LIST l = a, (b), c, (d), (e)\n{LIST_RANDOM(l)}", "ink")
    assert {questml.Game(quest, seed=seed).scene.text for seed in range(30)} == {"b", "d", "e"}


def test_decimals_get_one_note(write, cli):
    write("s.ink", "VAR a = 0.5\n{a * 1.5}")
    assert cli("check", "s.ink").out.count("decimals follow") == 1
    assert cli("play", "s.ink").err.count("decimals follow") == 1


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("a <> # tag\nb\nc", 1, "glue and a tag"),
        ("a\n# tag\n<> b", 2, "across a tag"),
        ("- x\n** a\n* b\n- c", 1, "nested below this gather"),
        ("-> k\n== k\n+ ->\n- {k} -> END", 3, "twice"),
        ("~ temp t = 1\n-> k.on\n== k\n~ temp t = 2\n- (on) {t} -> END", 2, 'the temp "t"'),
        ('VAR s = "a"\n{not s}', 2, "of a string"),
        ("* a [b #t {true: x #u}]", 1, "this tag is left out"),
        ("* [{f()}]\n== function f\n~ temp a = 1\nx # t", 4, "this tag is left out"),
        ("{f(0)}\n== function f(a)\n{a:\n~ temp x = 5\n}\n~ return x", 6, 'before the temp "x"'),
        ("-> k\n== k\n{x}\n~ temp x = true\n-> END", 3, 'before the temp "x"'),
        ("VAR n = 0\n{RANDOM(1, n)}", 2, "first number of RANDOM"),
    ],
)
def test_an_oddity_of_ink_gets_a_warning(source, line, words):
    (warning,) = questml.loads(source, "ink").main.warnings
    assert warning.location.line == line
    assert words in warning.message


def test_no_warning_where_ink_is_the_same():
    source = "VAR n = 1\n{n:\n~ temp t = 1\n- else:\n~ temp t = 2\n}\n{RANDOM(0, t)} {RANDOM(1, 6)}"
    assert not questml.loads(source, "ink").main.warnings


def test_an_empty_story_ends_at_once(write):
    write("s.ink", "")
    scene = questml.Game(questml.load("s.ink")).scene
    assert (scene.text, len(scene.choices)) == ("", 0)


@pytest.mark.parametrize("command", ["check", "test", "verify"])
def test_advice_is_in_the_terms_of_ink(write, cli, command):
    write("s.ink", "+ {false} a -> END\n+ b ->->\n+ c -> option\n== option\n-> option ->\n->->")
    said = cli(command, "s.ink").out
    assert "come here with -> name ->" in said
    assert not re.search(r"<-|this option|a check|===", said)


def test_a_quoted_name_is_not_reworded(write, cli):
    write("s.ink", "-> option\n== option\nHello.")
    assert 'stops at "option"' in cli("test", "s.ink").out


def test_a_space_that_the_next_text_brings_is_not_spelt_out():
    assert "{=" not in as_ql("* A. -> k\n== k\n<> On. -> END")


def test_a_dead_end_in_an_included_file(write, cli):
    write("game/s.ink", "INCLUDE parts/inn.ink\n-> inn")
    write("game/parts/inn.ink", "== inn\n- (top)\n* a\n* b\n- -> top")
    result = cli("verify", "game/s.ink")
    assert re.search(r'inn.ink:3:1: error: the game stops at "inn" .* -> END', result.out)
    assert cli("convert", "game", "--to", "out", "--output", "ql").err.count("Wrote") == 1


def test_an_include_stays_in_the_folder(write, cli):
    write("outside.ink", "Hello.")
    write("game/s.ink", "INCLUDE ../outside.ink\nINCLUDE s.ink")
    errors = cli("play", "game/s.ink").err
    assert "s.ink:1:1: error: INCLUDE finds no file" in errors
    assert "s.ink:2:1: error" in errors


def test_verify_names_each_dead_choice_and_nothing_that_was_added(write, cli):
    write("s.ink", "-> t -> t -> END\n== t\n* a\n* b\n* {false} c\n  ** d\n- ->->\n== lost\n* e -> END")
    found = re.findall(r"s.ink:(\d+):\d+: warning: (.*)", cli("verify", "s.ink").out)
    assert sorted((int(line), "offered" in message) for line, message in found) == [
        (5, True),
        (6, True),
        (8, False),
        (9, True),
    ]


def test_ink_is_never_written(write, cli):
    write("s.ql", "start\n    Hello.")
    assert "never written" in cli("convert", "s.ql", "--to", "s.ink").err


def test_the_intercept(shared, cli):
    story = shared / "ink" / "TheIntercept.ink"
    source = story.read_text("utf-8-sig")
    assert len(as_ql(source)) < 1.5 * len(source)
    assert cli("verify", str(story)).out.count("no player is ever offered") == 24
