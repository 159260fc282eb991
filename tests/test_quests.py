"""The quests that come with questml."""

import random
from pathlib import Path

import pytest

import questml

QUESTS = Path(__file__).resolve().parents[1] / "quests"
BUNDLED = sorted(
    [path for path in QUESTS.iterdir() if path.suffix in {".ql", ".qml", ".plot", ".gamebook"}]
    + [path for path in QUESTS.glob("*/*.ql") if path.stem == path.parent.name]
)
ANSWERS = ["", "moon", "9", "coal", "people", "the tide", "[nerve] {random 1, 6} *"]

# Moves in ebb.ql: words from a choice's label, and after a colon what to type.
OUT = "Pocket"
JAR = "Capstan Lane | almshouse | Sit down | second cup | inside pocket | quay"
LOBSTER = "Grand Marine | waiter | Quote: 9 | Carry her"
SHOP = "Hocking | boathook | what else | Leave"
FLATS = "slipway | Go through | downhill"
WHALE = "south | channel | Wring"
TOM = "north | grille | jam jar | Leave him | buoy"
DOOR = "west | Go down | Knock"
RIDDLE = "Name: The Moon | Wipe | throat"
LISTEN = "wrong | Say nothing | Nod"
LEDGER = "ledger | Close"
BLUFF = "of course | Change"
WINIFRED = "Winifred | Sit"
VILLAS = "villas | point"
TEAR = "summons | Tear | Start again"
COLD = [OUT, FLATS, DOOR, RIDDLE, "needs you | thaw", BLUFF, VILLAS]
WARM = [FLATS, WHALE, DOOR, RIDDLE, LISTEN, BLUFF, WINIFRED]


@pytest.fixture(scope="module")
def ebb():
    return questml.load(QUESTS / "ebb.ql")


def play(game, *moves):
    for move in " | ".join(moves).split(" | "):
        words, _, typed = move.partition(": ")
        numbers = [number for number, choice in enumerate(game.scene.choices, 1) if words in choice.label]
        assert len(numbers) == 1, (move, game.scene.choices)
        game.answer(numbers[0], typed) if typed else game.choose(numbers[0])
    return game


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.name)
def test_random_play_comes_to_several_endings(path):
    quest, player, last_words = questml.load(path), random.Random(1), set()
    for seed in range(40):
        game = questml.Game(quest, seed=seed)
        for _ in range(5000):
            if game.scene.ended:
                break
            number = player.randint(1, len(game.scene.choices))
            game.answer(number, player.choice(ANSWERS)) if game.scene.choices[number - 1].input else game.choose(number)
        assert game.scene.ended
        last_words.add(game.scene.text)
    assert len(last_words) > 1


@pytest.mark.parametrize(
    ("ending", "moves"),
    [
        ("resigned", ["knee"]),
        ("sold", [OUT, FLATS, "suit | in mind | Hand him"]),
        ("dry", [*COLD, "sorry"]),
        ("served", [*COLD, "summons | Touch"]),
        ("lodger", [*COLD, "yourself | Take the room"]),
        ("settled", [OUT, LOBSTER, *WARM, "Mrs Oake | pen"]),
        ("goodnight", [OUT, JAR, *WARM, TEAR, "jam jar | gasholder"]),
        (
            "goodnight",
            [OUT, JAR, SHOP, FLATS, WHALE, TOM, DOOR, RIDDLE, LISTEN, LEDGER, WINIFRED, TEAR, "Mrs Trewin | Stand"],
        ),
    ],
)
def test_ebb_ending(ebb, ending, moves):
    scene = play(questml.Game(ebb, seed=1), *moves).scene
    assert (scene.station, scene.ended) == (f"end {ending}", True)


@pytest.mark.parametrize(
    ("approach", "won", "lost"),
    [
        ([OUT, "gull | Demand"], "town purse", "town gutter"),
        ([OUT, FLATS, "north | hold | Have it out"], "flats crab beaten", "end lost"),
        ([OUT, FLATS, DOOR, "another way | Get past"], "deep conger beaten", "end lost"),
    ],
)
def test_each_fight_in_ebb_can_be_won_and_lost(ebb, approach, won, lost):
    outcomes = set()
    for seed in range(100):
        game = play(questml.Game(ebb, seed=seed), *approach)
        while game.scene.station == "fight":
            game.choose(1)
        outcomes.add(game.scene.station)
    assert outcomes == {won, lost}


def test_ebb_has_a_way_on_for_those_who_fail_the_riddle(ebb):
    wrong = "Name: cod | again | Name: sun | again | Name: Mrs Trewin | last guess"
    assert play(questml.Game(ebb, seed=1), OUT, FLATS, DOOR, wrong, "Give up | Follow").scene.station == "deep hall"


def test_dead_letters_names_what_the_carrier_holds_and_hints_at_what_is_out_of_reach():
    game = questml.Game(questml.load(QUESTS / "dead-letters" / "dead-letters.ql"), seed=1)
    play(game, "Sign: Wren | They | barges | square | Pell | cudgel")
    assert [(offer.label, offer.hint) for offer in game.scene.disabled] == [
        ("A lantern (3d)", "Your purse is too light.")
    ]
    assert "You carry a letter with a black seal and a cudgel." in game.screen("Stats").text


@pytest.mark.parametrize(("paths", "quest"), [("bees.paths", "bees.gamebook"), ("soup.paths", "soup.plot")])
def test_each_reader_finishes(paths, quest):
    for line in (QUESTS / paths).read_text(encoding="utf-8").splitlines():
        game = questml.Game(questml.load(QUESTS / quest), seed=1)
        for letter in line.partition(": ")[2]:
            game.choose(ord(letter) - ord("A") + 1)
        assert game.scene.ended, line
