import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml.gamemaster.actions import VERBS
from tests.gamemaster.duels import opening, spell
from tests.gamemaster.invariants import check_any_text

PROGRAM = opening(spell("Zoë's Jab; No. 1, Too", "It's 3 damage to any target. Discard a card.")) + (
    '> Start Ida\'s turn. ; a "comment\n> Cast "Zoë\'s Jab; No. 1, Too" on Max.\n'
)


def curled(text, opening_mark, closing_mark):
    return re.sub('"([^"\n]*)"', rf"{opening_mark}\1{closing_mark}", text).replace("'", "’")


SAVED_AS = {
    "as it is": PROGRAM,
    "UTF-8 with a mark": PROGRAM.encode("utf-8-sig"),
    "UTF-16": PROGRAM.replace("\n", "\r\n").encode("utf-16"),
    "Word on Windows": curled(PROGRAM, "“", "”").replace("\n", "\r\n").encode("cp1252"),
    "German quotes": curled(PROGRAM, "„", "“"),
    "one line curled": PROGRAM.replace("Cast \"Zoë's", "Cast “Zoë’s"),
    "old Mac": PROGRAM.replace("\n", "\r"),
    "one accent apart": PROGRAM.replace("ë", unicodedata.normalize("NFD", "ë"), 1),
    "no-break spaces": PROGRAM.replace(" ", "\N{NO-BREAK SPACE}").replace("\N{NO-BREAK SPACE}Too", " Too", 1),
    "indented": PROGRAM.replace("\n", " \n\n\t "),
    "lower case": re.sub('(?m)^[^"\n]*', lambda found: found[0].lower(), PROGRAM),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_saved_another_way_runs_the_same(cli, write, way):
    status, out, err = cli("game-master", write("a.gm", SAVED_AS[way]))
    assert (status, out) == (0, "8\n")
    assert "save it as UTF-8" in err if way == "Word on Windows" else not err


def test_blocks_repeat_and_a_later_card_replaces_the_earlier(cli, write):
    program = """
        CARDS ; first
        "Imp"
        Type: spell
        Cost: 9
        ____ any words
        ____
        PLAYERS
        Ida
        _
        TURN 2
        ida
        _
        CARDS
        "Imp"
        STATS: 1 / 2 ; small
        Flavour: "An open quote, and 12345678901 damage
        cost: 2
        Type: Creature
        _
        > Summon "Imp"
        < Cards
        < Creatures
        PLAYERS
        Max"""
    cards = '(Imp . CREATURE<"Imp">)\n(Imp . SPELL<"Imp">)\n\n'
    assert cli("game-master", write("a.gm", program)) == (0, cards + 'Ida:  "Imp" 1/2 damage 0 not ready\n', "")


@pytest.mark.parametrize(
    ("program", "line", "message"),
    [
        ("PLAYER", 1, 'unknown block "PLAYER"; did you mean "PLAYERS"?'),
        ("(setq x 1)", 1, "unknown block"),
        ("quit", 1, "unknown block"),
        ('Cast "Jab"', 1, 'an action starts with ">"'),
        ("Life", 1, 'a query starts with "<"'),
        ('"Jab"', 1, "inside a CARDS block"),
        ("PLAYERS|Ida|_|Ida", 4, "only inside a TURN block"),
        ("TURN", 1, "syntax: a turn needs its number"),
        ("TURN 1|Ida", 2, "list the players"),
        ("TURN 1|TURN 2", 2, "close the TURN block"),
        ("PLAYERS|Ida|> Turn 1", 3, "close the PLAYERS block"),
        ('PLAYERS|"Ida"', 2, "syntax"),
        ("PLAYERS|...", 2, "syntax"),
        ("CARDS|TURN 1", 2, "close the CARDS block"),
        ("CARDS|Type: spell", 2, "syntax"),
        ('CARDS|"Jab" spell', 2, "syntax"),
        ('CARDS|"Jab', 2, "never closed"),
        ('CARDS|"Jab"|a spell', 3, "syntax"),
        ('CARDS|"Jab"|Cost: 1', 2, 'the card "Jab" has no Type'),
        ('CARDS|"Jab"|Type: land|Cost: 1|_', 2, "bad Type"),
        ('CARDS|"Jab"|Type: spell|"Next"', 2, "has no Cost"),
        ('CARDS|"Jab"|Type: spell|Cost: 1R', 2, "bad Cost"),
        ('CARDS|"Jab"|Type: spell|Cost:', 2, "bad Cost"),
        ('CARDS|"Jab"|Type: spell|Cost: 1234567890', 2, "limit: number-length"),
        ('CARDS|"Imp"|Type: creature|Cost: 1|Stats: */2', 2, "bad Stats"),
        ('CARDS|"Imp"|Type: creature|Cost: 1|Stats: 2', 2, "bad Stats"),
        ("< Lif", 1, 'unknown query "Lif"; did you mean "Life"?'),
        ("< Player names", 1, "unknown query"),
        ("<", 1, "syntax"),
    ],
)
def test_faults_name_line_and_cure(cli, write, program, line, message):
    status, out, err = cli("game-master", write("a.gm", program.replace("|", "\n")))
    assert (status, out) == (1, "")
    assert err.startswith(f"a.gm:{line}: error: ")
    assert message in err.splitlines()[0]


def test_a_bad_value_is_shown_with_its_card(cli, write):
    err = cli("game-master", write("a.gm", 'CARDS\n"Jab"\nType: spell\nCost:  two\n')).err
    assert err.endswith("a.gm:4: note: its Cost is given here\n    4 | Cost:  two\n      |        ^\n")


PIECES = st.sampled_from(
    ['"Moth"', '"Boar"', '"Keg"', '"Jab"', '"Bolt"', '"Speak"', '"X"', "Ida", "Max", "with", "3", '"', ";", "(", "."]
)
RULES = st.lists(
    st.sampled_from(
        ["damage", "exile", "sacrifice", "draw", "discard", "gain", "pay", "target", "all players", "each creature"]
    ).flatmap(lambda word: st.sampled_from([word, f"2 {word} a", f"{word},", f"{word} 70000."]))
).map(" ".join)
ACTIONS = st.builds(lambda verb, rest: " ".join([">", verb, *rest]), st.sampled_from(list(VERBS)), st.lists(PIECES))
LINES = ACTIONS | st.sampled_from(["IDA", "MAX", "_", "CARDS", "PLAYERS", "undo", "< Ida", '"X"', "Cost: 1"])


@given(RULES, st.lists(LINES | st.text(st.characters(codec="utf-8", exclude_characters="\r")), max_size=30))
def test_any_text_runs_or_is_refused_cleanly(rules, lines):
    check_any_text(opening(spell("X", rules)) + '> Cast "X"\n> Cast "X" on Max\n' + "\n".join(lines))
