import pytest

from questml.diagnostics import Source
from questml.gamemaster.errors import GameError, Place
from questml.gamemaster.rules_text import read_rules_text

# Worded as printed cards are, with what each comes to.
WORDINGS = """
It deals 3 damage to target creature or player. => damage 3 TARGET
It deals 2 damage to each creature and each player. => damage 2 PLAYERS|CREATURES
It deals 4 damage to each creature with flying. => damage 4 CREATURES
It deals 2 damage to target creature and 3 damage to that creature's controller. => damage 3 TARGET
It deals 3 damage to any target and you gain 3 life. => damage 3 TARGET
It deals 2 damage to any target. You gain 2 life. => damage 2 TARGET; gain 2 SOURCE
It deals 1 damage to each of two targets. =>
It deals 2 damage to each opponent. =>
It deals 5 damage to you. =>
It deals X damage to any target. =>
It deals damage equal to its power to target player. =>
Prevent the next 3 damage that would be dealt to any target this turn. => damage 3 TARGET
Prevent all combat damage that would be dealt this turn. =>
It deals 4 damage to target creature. The damage can't be prevented. => damage 4 TARGET
It deals 1 damage to target creature and excess damage to its controller. =>
Damage doesn't stop you: draw a card. => draw 1 SOURCE
Whenever it deals combat damage to a player, that player discards a card. => discard 1 SOURCE
Whenever it deals damage you draw a card. =>
Each player sacrifices a creature. => sacrifice 0 SOURCE
Target player sacrifices a creature. => sacrifice 0 TARGET
As an additional cost to cast this spell, sacrifice a creature. Draw two cards. => sacrifice 0 SOURCE; draw 2 SOURCE
{1}{R}, {T}, Sacrifice this: It deals 1 damage to any target. => sacrifice 0 SOURCE; damage 1 TARGET
Destroy target nonblack creature. It can't be regenerated. => destroy 0 TARGET
Destroy all creatures. They can't be regenerated. => destroy 0 CREATURES
Destroy all artifacts, creatures, and enchantments. =>
Destroy all players. =>
Exile target creature. Its controller gains life equal to its power. => destroy 0 TARGET
Exile the top card of your library and draw a card. =>
Target player draws two cards and loses 2 life. => draw 2 TARGET
You draw two cards and you lose 2 life. => draw 2 SOURCE
Draw three cards, then discard two cards. => draw 3 SOURCE; discard 2 SOURCE
Each player discards their hand, then draws seven cards. => draw 7 SOURCE
Each player draws a card. => draw 1 PLAYERS
Draw a card for each creature you control. =>
You gain 2 life for each card in each player's hand. => gain 2 PLAYERS
All players gain 1 life for each Forest. =>
At the beginning of each player's draw step, that player draws an additional card. =>
If a player draws two cards you draw three cards. => draw 3 SOURCE
Target creature gains flying and you lose 2 life. =>
Target creature gets +2/+2 and gains trample. =>
Each opponent loses 2 life. =>
Each player loses ten life. => lose 10 PLAYERS
You lose 3 life unless you pay 1 life. => lose 1 SOURCE
Counter target spell unless its controller pays {3}. =>
You may pay {2}. If you do, you gain 1 life. => gain 1 SOURCE
You gain eleven life. =>
Gain 2/3 of a life. => gain 2 SOURCE
Choose target's owner and DRAW A card => draw 1 TARGET
Choose target’s owner and draw a card => draw 1 TARGET
Lifelink (Damage dealt by this creature also causes you to gain that much life.) =>
Cycling {2} ({2}, Discard a card: Draw a card.) Gain 1 life. => gain 1 SOURCE
Ward (see (this), draw a card) Gain 1 life. => gain 1 SOURCE
Draw (at once) two cards. => draw 2 SOURCE
Smile :( then draw a card => draw 1 SOURCE
Create a token with "Sacrifice this: Draw a card." You gain 1 life. => gain 1 SOURCE
Create a token with “Sacrifice this: Draw a card.” You gain 1 life. => gain 1 SOURCE
Flying; draw a card. Gain 1 life. => gain 1 SOURCE
Flying; fear (It hides, so draw a card.) =>
Draw a card (or not; who knows) for target player. => draw 1 TARGET
Draw a card ; with a 5" border => draw 1 SOURCE
Gain 000000007 life. => gain 7 SOURCE
Gain ３ life. =>
Gain -3 life. =>
"""


def read(text):
    return read_rules_text(Place(Source(text)), 0)


@pytest.mark.parametrize(("text", "meaning"), [line.split(" =>") for line in WORDINGS.strip().splitlines()])
def test_wording(text, meaning):
    effects = [clause.effect for clause in read(text) if clause.effect]
    assert "; ".join(f"{each.kind.name.lower()} {each.amount} {each.reach.name}" for each in effects) == meaning.strip()


def test_an_ignored_clause_says_why():
    assert [clause.reason for clause in read("Haste. Gains flying. It deals 2 damage to you. No damage.")] == [
        "it has no keyword",
        'there is no amount after "gains"',
        'it names nobody for "damage"',
        'there is no amount before "damage"',
    ]


@pytest.mark.parametrize(
    ("text", "word", "column"), [("(So.) Gain 1234567890 life", "limit", 7), ('Haste (so) has "wings', "syntax", 16)]
)
def test_faults(text, word, column):
    with pytest.raises(GameError, match=word) as caught:
        read(text)
    assert caught.value.column == column
