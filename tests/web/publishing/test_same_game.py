"""The page's engine against Python's."""

import importlib.util
import json
import random
import sys
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import questml
from questml import limits
from questml.expressions.functions import CALLABLE, FUNCTIONS
from questml.expressions.operators import PRECEDENCE, PREFIXES
from questml.expressions.values import caseless, name_key
from questml.files.folders import bundled
from tests.generated import long_quests, quests
from tests.playing import printed
from tests.web.publishing.twins import TYPED, Twins, quest_of

EXTENSIONS = {".ql", ".qml", ".xml", ".plot", ".gamebook"}


def wander_through(runtime, folder):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in EXTENSIONS)
    scenes = 0
    for path in paths:
        try:
            twins = Twins(runtime, questml.load(path))
        except questml.ReadError as error:
            assert '"start"' in error.message  # A later chapter.
            continue
        for seed in (1, -2, 2**64 + 3):
            twins.wander(seed, 60)
        scenes += twins.scenes
    assert scenes > 100 * len(paths) > 0


def test_our_quests_play_alike(runtime):
    wander_through(runtime, bundled("quests"))


def test_the_corpus_plays_alike(runtime, shared):
    wander_through(runtime, shared / "corpus")


@settings(max_examples=settings().max_examples // 2)
@given(quests(), st.integers(0, 2**64))
def test_generated_quests_play_alike(runtime, source, seed):
    Twins(runtime, questml.loads(source, "qml")).wander(seed, 25)


@settings(max_examples=settings().max_examples // 2)
@given(long_quests(), st.integers(0, 2**64))
def test_generated_long_games_play_alike(runtime, source, seed):
    Twins(runtime, questml.loads(source, "qml")).wander(seed, 20)


LATE = "late\n +++ ? [due]\n  @ process = {}\n  *\n Late.\n {}\n Unseen.\n"
STATUS = "{0}\n +++\n  *\n {0}.\n --> start\n"


@pytest.mark.parametrize(
    ("steps", "process", "ending", "scene"),
    [
        ("Here.\n + On", "after", "=== Over", ("late", "Here. early. Late.", "Over")),
        ("Here.\n --> start", "before", "===", ("late", "Late. Here. early.", "")),
        ("Here.\n + On", "exclusive", "=== Over", ("late", "Late.", "Over")),
        ("<-> talk\n Unseen.\ntalk\n Talk.\n + On\n <-", "after", "=== Over", ("late", "Talk. early. Late.", "Over")),
        ("Here.\n + On", "after", "-> grave\ngrave\n === Dead", ("grave", "Here. early. Late.", "Dead")),
        ("Here.\n + On", "after", "<-> grave\ngrave\n === Dead", ("grave", "Here. early. Late.", "Dead")),
        ("Here.\n === Won", "after", "=== Over", ("start", "Here.", "Won")),
        ("Here.\n +> pack\n + On\npack\n === Spilt", "after", "=== Over", ("pack", "Here.", "Spilt")),
    ],
)
def test_an_ending_keeps_the_text_and_stops_later_includes(runtime, steps, process, ending, scene):
    includes = STATUS.format("early") + LATE.format(process, ending) + STATUS.format("later")
    twins = Twins(runtime, questml.loads(f"start\n + Go\n  _ due\n {steps}\n{includes}", "ql"))
    assert twins.start() and twins.move(1)
    shown = twins.game.scene
    assert (shown.station, " ".join(shown.text.split()), shown.ending, shown.offers) == (*scene, ())
    assert twins.swap_saves() and twins.undo()


PIECES = ["a", " b ", " ", "<glue/>", "<glue/>", "<break/>", "<break type='strong'/>", "<emphasis>c </emphasis>"]
PIECES += ["<poem>d\ne</poem>", "<image source='a.png'/>", "[s]"]
STEPS = ["<paragraph/>", "<paragraph/>", "<music source='a.mp3'/>", "<image source='a.png'/>"]
STEPS += [f"<table><tr><td>{cell}</td></tr></table>" for cell in ("", "f", "<image source='a.png'/>")]


def test_glue_and_paragraphs_are_laid_out_alike(runtime):
    chance = random.Random(1)

    def step():
        words = "".join(chance.choices(PIECES, k=chance.randint(0, 3)))
        return chance.choice(STEPS) if chance.random() < 0.3 else f"<text>{words}</text>"

    scenes = [f"<station id='{number}'>{''.join(step() for _ in range(5))}</station>" for number in range(400)]
    steps = "<string name='s' value=' '/><input station='[to]' name='to'/>"
    twins = Twins(runtime, quest_of(steps, "".join(scenes)))
    for number in range(len(scenes)):
        assert twins.start() and twins.move(1, str(number))


@pytest.mark.parametrize("suite", ["play", "expressions", "long-games"])
def test_conformance(runtime, shared, tmp_path, suite):
    module = importlib.util.spec_from_file_location("conformance", shared / "tools" / "conformance.py")
    runner = sys.modules["conformance"] = importlib.util.module_from_spec(module)
    module.loader.exec_module(runner)

    @dataclass
    class InNode(runner.Trial):
        def run(self, command, quest, *flags, stdin=""):
            return runner.Result(*play_in_node(runtime, self.folder / quest, flags, stdin))

    cases, faults = list(runner.cases_of(shared / "conformance", suite)), {}
    cases = [case for case in cases if case["command"] in ("play", "table", "upgrade")]
    for number, case in enumerate(cases):
        try:
            runner.TRIALS[case["command"]](InNode(case, [], tmp_path / str(number)))
        except runner.Mismatch as mismatch:
            faults[case["name"]] = str(mismatch)
    assert cases
    assert faults == {}


def play_in_node(runtime, path, flags, moves):
    """The status, output and messages of `questml play --json`."""
    rolls = next((json.loads(f"[{flag[8:]}]") for flag in flags if flag.startswith("--rolls=")), None)
    saved = path.parent.parent / "game.save" if "--save" in flags else path.parent / "game.save"
    try:
        runtime.open(questml.load(path))
    except questml.ReadError as error:
        return 2, "", str(error)
    scenes = [runtime.ask("load", saved.read_text("utf-8")) if "--load" in flags else runtime.ask("start", "0", rolls)]
    for number, _, typed in (move.partition(" ") for move in moves.split("\n")[:-1]):
        if number == "screen":
            scenes.append(runtime.ask("screen", typed))
        elif "choices" in scenes[-1] and runtime.ask("canMove"):
            scenes.append(runtime.ask("move", int(number) if number.isdecimal() else 0, typed))
    if "refused" in scenes[-1]:
        return 2, "", f"error: {scenes[-1]['refused']}"
    if "--save" in flags:
        saved.write_text(runtime.ask("save"), "utf-8")
    scenes = [{key: value for key, value in scene.items() if value is not None} for scene in scenes]
    return int("error" in scenes[-1]), "".join(json.dumps(scene) + "\n" for scene in scenes), ""


def written(number):
    return f"({Decimal(number):f})"


NUMBERS = st.one_of(
    st.integers(-20, 20),
    st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(-9999, 9999), st.integers(0, 12)),
    st.integers(-(2**53), 2**53),
    st.builds(lambda top, halvings: top / 2**halvings, st.integers(-(2**53), 2**53), st.integers(0, 60)),
    st.floats(-50, 50).filter(lambda number: not 0 < abs(number) < 1e-30),
).map(written)
TEXTS = st.text("aAßẞİıσςΣǆǅ éé\u0301\u00a0\u2003\ufeff\x85🐉\uff5e.-+10", max_size=6) | st.sampled_from(
    ["FALSE", " 0 "]
)
ATOMS = NUMBERS | TEXTS.map("'{}'".format) | st.sampled_from(["true", "false", "[unset]", "[constructor]", "[on]"])
OPERATORS = sorted(PRECEDENCE.keys() - PREFIXES.values())


def calls(name, arguments):
    row = CALLABLE[name]
    chosen = st.lists(arguments, min_size=row.fewest, max_size=min(row.most, row.fewest + 2))
    if row.lengthens:  # A string just short of the limit would take long to compare.
        chosen = st.tuples(arguments, *[st.sampled_from(["-1", "2.5", "3"])] * (row.fewest - 1))
    return chosen.map(lambda each: f"{{{name} {', '.join(each)}}}")


EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("({} {})".format, st.sampled_from(["-", "+", "not"]), inner),
        *(calls(name, inner) for name in CALLABLE),
    ),
    max_leaves=4,
)


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(EXPRESSIONS, min_size=5, max_size=5))
@example([written(each) for each in (2.0**-22, 100000000000000.5, 100000000000001.5, 999999999999999.9, 2**51 + 0.5)])
@example(["2 ^ 0.5", "8 ^ (1 / 3)", "(-2) ^ -3", "0.5 ^ 2000", "0 ^ -1", "(-8) ^ 0.5", "1.5 ^ 34", "9 ^ 99", "0 ^ 0"])
@example(["'🐉' < '\uff5e'", "2.5 \\ 1", "-7.5 mod 3", "-0.5 mod 2", "{random -9007199254740992, 9007199254740992}"])
def test_expressions_give_the_same(runtime, expressions):
    choices = "".join(f"<choice station='{number}'/>" for number in range(len(expressions)))
    stations = "".join(
        f"<station id='{number}'><text>({{if true, {escape(each)}}})</text><choice station='start'/>"
        f"<number name='n' value={quoteattr(each)}/><text>[n format 000] [n verbose]</text></station>"
        for number, each in enumerate(expressions)
    )
    twins = Twins(runtime, quest_of(f"<state name='on'/>{choices}", stations))
    for number in range(1, len(expressions) + 1):
        twins.start(number)
        twins.move(number)


@settings(max_examples=settings().max_examples // 10)
@given(st.randoms(use_true_random=True))
def test_decimals_give_the_same_to_the_last_bit(runtime, random):
    def number(most_digits):
        digits = random.randint(1, most_digits)
        return Decimal(random.choice([1, -1]) * random.randint(1, 10**digits)).scaleb(-random.randint(0, digits + 2))

    sums = [f"{written(number(15))} {sign} {written(number(7))}" for sign in "+-*/" for _ in range(25)]
    sums += [f"({each}) / 10 ^ 9" for each in sums[:50]]
    sums += [f"{written(number(2))} ^ {random.randint(-3, 6)}" for _ in range(25)]
    steps = "".join(f"<number name='n{at}' value='{each}'/>" for at, each in enumerate(sums) if fits_a_turn(each))
    assert Twins(runtime, quest_of(steps)).start()


def fits_a_turn(expression):
    with suppress(questml.TurnError):
        return printed(f"{{if true, {expression}}}")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_page_has_every_function(runtime, name):
    steps = f"<state name='has key'/><text>{escape(FUNCTIONS[name].example)}</text>"
    assert Twins(runtime, quest_of(steps)).start()


def test_every_character_is_treated_alike(runtime):
    runtime.open(quest_of(""))
    codes = [code for code in range(0x1F000) if not 0xD800 <= code < 0xE000]
    # The space keeps marks apart, whose order may differ from one version of Unicode to the next.
    texts = [" ".join(map(chr, codes[start : start + 64])) for start in range(0, len(codes), 64)]
    at_the_edges = [*range(0x250), *range(0x2000, 0x2070), 0x1680, 0x3000, 0xFEFF]
    texts += [f"{chr(code)}aΣ{chr(code)}" for code in at_the_edges]
    for text, got in zip(texts, runtime.ask("texts", texts), strict=True):
        assert got == [text.lower(), text.upper(), caseless(text), name_key(text), text.strip()]


def test_the_limits_are_the_same(runtime):
    own = [limits.CALLS, limits.JUMPS, limits.NESTING, limits.SCENE_LENGTH, limits.STRING_LENGTH, limits.TURN_TEXT]
    assert runtime.ask("limits") == [each.exceeded_by("it") for each in own]


@pytest.mark.parametrize(
    ("steps", "plays"),
    [
        ("<string name='s' value='{repeatString \"🐉\", 1000000}'/>", True),
        ("<string name='s' value='{repeatString \"🐉\", 1000000}!'/>", False),
        ("<string name='s' value='[s][s]x'/><choose station='start'/>", False),
        ("<string name='s' value='{repeatString \"x\", 1000000}'/>" + "<text>[s]</text>" * 11, False),
        ("<number name='n' value='[n] + 1'/><choose station='start' check='[n] &lt;= 10000'/>", True),
        ("<number name='n' value='[n] + 1'/><choose station='start' check='[n] &lt;= 10001'/>", False),
        ("<text>One\nand\n{random 1, 1 / 0}</text>", False),
        ("<if check='false'/>\n<if check='1 / 0'/>", False),
        ("<choose station='back'/>", False),
    ],
)
def test_turns_fail_alike(runtime, steps, plays):
    assert Twins(runtime, quest_of(steps)).start() is plays


def test_names_that_mean_something_to_javascript(runtime):
    steps = "<input station='go' name='to'/><state name='constructor'/><number name='__proto__' value='2' max='1'/>"
    more = "<station id='go'><choose station='[to]'/></station>"
    more += "<station id='__proto__'><text>[__proto__] [toString]</text></station>"
    twins = Twins(runtime, quest_of(steps, more))
    twins.start()
    assert not twins.move(1, "constructor")
    assert twins.move(1, "__proto__")
    assert twins.game.scene.text == "1 0"


@pytest.mark.parametrize("typed", TYPED)
def test_typed_text_is_the_same(runtime, typed):
    echo = "<text>([t]) {upper [t]} {if [t], [t] + 1, 'no'}<poem>[t]\n[t]</poem></text><state name='has [t]'/>"
    twins = Twins(runtime, quest_of("<input station='echo' name='t'/>", f"<station id='echo'>{echo}</station>"))
    assert twins.start() and twins.move(1, typed) and twins.swap_saves()


def test_chapters_are_found_alike(runtime, write):
    ways = "".join(f"    --> {each}\n" for each in ["Part[n]:start", "deep\\\\Cellar:hall", "main:start", "[way]"])
    first = write("game/quest/main.ql", f"start\n    % n = {{random 1, 1000}} mod 2 + 1\n    $ way = top:start\n{ways}")
    body = "    ---\n        [qmlStation] [qmlLastStation] [qmlVisits(main:start)] [qmlTitle]\n    <--\n"
    for name in ("quest/part1", "quest/part2", "top"):
        write(f"game/{name}.ql", f"start\n{body}    --> quest/main:start\n")
    write("game/quest/deep/cellar.ql", f"hall\n{body}    --> ../part1:start\n    --> top:start\n")
    twins, seen = Twins(runtime, questml.load(first)), set()
    for seed in range(40):
        twins.wander(seed, seed % 8)
        seen.add(twins.game.scene.station)
    assert seen == {"start", "part1:start", "part2:start", "deep/cellar:hall", "../top:start"}


def test_a_long_game_in_three_chapters_plays_alike(runtime):
    twins = Twins(runtime, questml.load(Path(__file__).with_name("long") / "ferry.ql"))
    for seed in range(8):
        twins.wander(seed, 25)
        assert twins.swap_saves()
    assert twins.scenes > 200


@pytest.mark.parametrize(("step", "limit"), [("<-> start", "limit: calls"), ("+> start", "limit: nesting")])
def test_endless_nesting_fails_alike(runtime, step, limit):
    assert not Twins(runtime, questml.loads(f"start\n    {step}\n", "ql")).start()
    assert limit in runtime.ask("start", "0")["error"]["message"]


def test_declared_names_and_calls_bring_their_chapters_in(runtime, write):
    first = write("main.ql", '"T", Nobody\n    $ way = far:start.in\nstart\n    <-> [way]\n')
    write("far.ql", "start\n    = in\n    <- last:start\n")
    write("last.ql", "start\n    === Done\n")
    twins = Twins(runtime, questml.load(first))
    assert twins.start()
    assert twins.game.scene.ending == "Done"


JOINED = [
    "駅",
    "𠮷",
    "。",
    "「",
    "“",
    "”",
    "…",
    "...",
    ",",
    "؟",
    "\u3000",
    " ",
    "\n",
    "a",
    "5",
    "문",
    "<break/>",
    "<glue/>",
]
JOINED += ["</text><text>"] * 6 + ["<emphasis>森</emphasis>", "<strong>!</strong>", "</text><paragraph/><text>"]


@given(st.lists(st.sampled_from(JOINED), max_size=10).map("".join))
def test_texts_are_joined_alike(runtime, text):
    assert Twins(runtime, quest_of(f"<text>{text}</text>")).start()


@given(st.text("aא’'\"“ .\u200f\u200d\u200c\xadب🐉\ufe0f", max_size=6), st.sampled_from(["a", "a’a", "אא", "بب"]))
def test_quotes_and_invisible_characters_count_alike(runtime, typed, word):
    checks = f'{{= [qmlInput] = "{word}"}} {{containsWord [qmlInput], "{word}"}} {{contains [qmlInput], "{word}"}}'
    more = f"<station id='next'><state name='x[qmlInput]'/><text>{checks}</text></station>"
    twins = Twins(runtime, quest_of("<input station='next'/>", more))
    assert twins.start()
    assert twins.move(1, typed)


def test_a_direction_mark_is_no_part_of_a_chapter_or_a_language(runtime, write):
    write("חדר.ql", "door\n    Inside.\n")
    path = write("a.ql", '"T", A\n    @ language = \u200ehe\nstart\n    --> \u200fחדר\u200f:\u200edoor\n')
    twins = Twins(runtime, questml.load(path))
    assert twins.start()
    assert twins.move(1)
    assert twins.game.scene.text == "Inside."
