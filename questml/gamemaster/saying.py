"""Writes a duel that prints a given text.

The poet builds each code point from powers of two, by dealing damage to the critic, and then draws a card.
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from questml.diagnostics import QuestError
from questml.gamemaster.actions import MOST_MANA
from questml.gamemaster.game import FIRST_LIFE, character_of


class _Spell(NamedTuple):
    """Each costs one mana."""

    name: str
    text: str
    damage: int | None = None


# One for each bit of a code point.
_JIBES = (
    "Raised Eyebrow", "Polite Cough", "Faint Praise", "Sly Pun", "Barbed Couplet", "Rude Limerick", "Stinging Epigram",
    "Bitter Sonnet", "Open Letter", "Mocking Ballad", "Savage Parody", "Street Pamphlet", "Scalding Satire",
    "Thundering Ode", "Endless Elegy", "Five-Act Farce", "Tell-All Memoir", "Unabridged Epic", "Collected Works",
    "Posthumous Fame", "Verdict of History",
)  # fmt: skip
_HITS = [_Spell(name, f"{name} deals {bit} damage to target player.", bit) for bit, name in enumerate(_JIBES)]
_RESET = _Spell("Blank Page", "Pay 0 life. (Your val becomes 0.)")
_RECITE = _Spell("Recital", "Draw a card.")
_HEALING = 100
# Without the first clause, the critic's val would outgrow its limit in a long text.
_HEAL = _Spell("Thick Skin", f"Pay 0 life, then gain {_HEALING} life.")
_FINISH = _Spell("Final Bow", f"Pay {FIRST_LIFE + 1} life.")
_RULE = "_" * 40

# A spell, and the comment to go with it.
_Cast = tuple[_Spell, str]


def say(text: str) -> str:
    """A program that prints the text, and then a line end if the text has none."""
    if stray := next((character for character in text if not character_of(ord(character))), None):
        raise QuestError(f"U+{ord(stray):04X} is no character, so no duel can print it; give the text in UTF-8")
    used: set[_Spell] = set()
    turns = list(_turns(_casts(text), used))
    lines = [_RULE, "PLAYERS", "", "POET", "CRITIC", _RULE, "CARDS"]
    for spell in (*_HITS, _RESET, _RECITE, _HEAL, _FINISH):
        if spell in used:
            lines += ["", f'"{spell.name}"', "  Type: spell", "  Cost: 1", f"  Effect: {spell.text}"]
    return "\n".join([*lines, *turns, ""])


def _casts(text: str) -> Iterator[_Cast]:
    val = 0
    for character in text:
        code = ord(character)
        if code < val or (code - val).bit_count() > code.bit_count() + 1:
            yield _RESET, ""
            val = 0
        yield from ((_HITS[bit], "") for bit in reversed(range(len(_HITS))) if (code - val) >> bit & 1)
        yield _RECITE, f"{code} is {character!r}"
        val = code
    yield _FINISH, "more than the poet has, which ends the game"


def _turns(casts: Iterator[_Cast], used: set[_Spell]) -> Iterator[str]:
    """The TURN blocks, each with as many casts as its mana pays for. Adds each spell that is cast to `used`."""
    life = FIRST_LIFE
    for number in count(1):
        poet = list(islice(casts, min(number, MOST_MANA)))
        if not poet:
            return
        critic = []
        life -= sum(spell.damage or 0 for spell, _ in poet)
        while life <= 0:
            critic.append((_HEAL, ""))
            life += _HEALING
        used.update(spell for spell, _ in critic + poet)
        yield from (_RULE, f"TURN {number}")
        yield from _turn("CRITIC", critic)
        yield from _turn("POET", poet)


def _turn(player: str, casts: list[_Cast]) -> Iterator[str]:
    if casts:
        yield from ("", player)
        for spell, comment in casts:
            action = f'> Cast "{spell.name}"{"" if spell.damage is None else " on Critic"}.'
            yield f"{action:24} ; {comment}" if comment else action
        yield "> End turn."
