"""Fuzz the Game-master reader and interpreter. From the root of the checkout, with atheris installed:

    python -m fuzz.game_master -max_total_time=600

Every input runs twice: as a whole program, and as moves after the players and cards of the Hello World.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["questml"]):
    from questml.files.folders import bundled
    from questml.files.source import decode, source_from_text
    from questml.gamemaster.actions import VERBS
    from questml.gamemaster.queries import QUERIES
    from questml.gamemaster.rules_text import Kind
    from questml.gamemaster.saying import say
    from tests.gamemaster.invariants import check_any_text

HELLO = (bundled("quests") / "hello.gm").read_text(encoding="utf-8")
OPENING = """PLAYERS
MIRA
OSRIC
_
CARDS
"A"
Type: creature
Cost: 0
Stats: 1/2
Effect: Pay 1 life, sacrifice this: Deal 1 damage to any target.
_
TURN 9
OSRIC
> Summon "A"
MIRA
> Summon "A"
MIRA
"""
SEEDS = [
    HELLO,
    say("é\n"),
    '> Attack "A" with "A"\n< Creatures\nundo\n> Combat "A" "A"\n> Trigger "A" on "A" owned by Osric\n< Mira\n',
    '_\nCARDS\n"B"\nType: spell\nCost: 0\nEffect: Gain 9 life (x); y. Each player draws 2.\n_\n> Cast "B"\n< Val\n',
]
WORDS = [
    *(f"> {verb} " for verb in VERBS),
    *(f"< {query}" for query in QUERIES),
    *(f" {keyword} " for kind in Kind for keyword in kind.value),
    *(" target ", " each ", " all ", " players ", " creatures ", "65535", "999999999", "1234567890", "“", "’", '"A"'),
    *("\nundo\n", "\n_\n", "\nPLAYERS\n", "\nCARDS\n", "\nTURN 1\n", "\nEffect: ", " on Osric"),
]


def try_input(data: bytes) -> None:
    text = source_from_text(decode(data)[0]).text
    check_any_text(text)
    check_any_text(OPENING + text)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
        corpus.mkdir()
        for number, seed in enumerate(SEEDS):
            (corpus / str(number)).write_bytes(seed.encode())
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
        words.write_text("".join(f'"{word}"\n' for word in escaped), encoding="ascii")
        atheris.Setup(
            [sys.argv[0], f"-dict={words}", "-max_len=1000", "-timeout=20", *sys.argv[1:], str(corpus)], try_input
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
