"""Moves and scenes as plain lines. Piped play imports this module and no other of the package, so it stays small."""

import re
from collections.abc import Iterator
from itertools import count

from questml.diagnostics import MoveError
from questml.engine.game import Game
from questml.engine.offer import Offer
from questml.engine.parts import Medium
from questml.engine.scene import Scene
from questml.languages import language_named
from questml.model.quest import About, Quest


def parse_move(line: str) -> tuple[int, str]:
    """A choice's number, or an input's number, a space and the text."""
    move = re.fullmatch(r"[\s\ufeff]*([0-9]{1,9})(?:\s(.*))?", line.rstrip(), re.DOTALL)
    if not move:
        raise MoveError(f'"{line.strip()[:60]}" is no move; give the number of a choice')
    return int(move[1]), move[2] or ""


def make_move(game: Game, number: int, typed: str) -> Scene:
    return game.answer(number, typed) if typed else game.choose(number)


def own_word(quest: Quest, key: str, in_full: str = "") -> str:
    """One of the players' words. Where the page's English has a short one, the terminal may say it `in_full`."""
    word = quest.reader_language(quest.main).words[key]
    return in_full if in_full and word == language_named("en").words[key] else word


def byline(quest: Quest) -> str:
    return "" if quest.author == About().author else f"{own_word(quest, 'by')} {quest.author}"


def title_text(quest: Quest) -> str:
    return "\n\n".join(filter(None, (f"{quest.heading}\n{byline(quest)}".strip(), quest.intro)))


def screen_asked_for(line: str) -> str | None:
    """The name in a line such as `screen Stats`."""
    asked = re.fullmatch(r"[\s\ufeff]*screen\b(.*)", line, re.DOTALL | re.IGNORECASE)
    return asked[1].strip() if asked else None


def numbered_offers(scene: Scene) -> Iterator[tuple[int, Offer]]:
    """All that are listed, in their order. A greyed one has 0."""
    numbers = count(1)
    return ((0 if offer.op.kind == "greyed" else next(numbers), offer) for offer in scene.offers)


def ending_name(scene: Scene) -> str:
    return scene.ending or scene.station


def choices_text(scene: Scene) -> str:
    lines = [_offer_text(number, offer) for number, offer in numbered_offers(scene)]
    if scene.ended:
        the_end = own_word(scene.quest, "end")
        lines.append(the_end if scene.ending is None else f"{the_end}: {ending_name(scene)}")
    return "\n".join(lines)


def _offer_text(number: int, offer: Offer) -> str:
    if not number:
        return f"-  {offer.label} (not available{offer.hint and ': '}{offer.hint})"
    return f"{number}. {offer.label}" + (f" (type {number}, a space and your text)" if offer.input else "")


def move_text(label: str, typed: str) -> str:
    return f"{label.rstrip(': ')}: {typed.strip()}" if typed else label


def medium_text(medium: Medium) -> str:
    name = medium.text or re.split(r"[/\\]", medium.source.rstrip("/"))[-1]
    return f"{'File' if medium.kind == 'embed' else medium.kind.title()}: {name}"
