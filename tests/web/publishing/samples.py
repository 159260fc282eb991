"""Small media, and reading and playing a published page."""

import io
import json
import random
import re
import struct
import wave

import questml

LOOP = "<station id='start'><text>Visit [qmlVisits(start)]</text><choice station='start'>Again</choice></station>"


def picture(width=800, height=400, note=""):
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><desc>{note}</desc><rect {size} fill="teal"/></svg>'


def bitmap(width=800, height=50):
    """Large enough for a media folder."""
    pixels = b"\x80" * 3 * width * height
    return struct.pack("<2sI4xIIHHHH", b"BM", 26 + len(pixels), 26, 12, width, height, 1, 24) + pixels


def silence(seconds=1):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return data.getvalue()


def a_way_to_an_ending(quest, seed):
    for attempt in range(200):
        game, chance, moves = questml.Game(quest, seed=seed), random.Random(attempt), []
        while not game.scene.ended and len(moves) < 40:
            moves.append(chance.choice([at for at, offer in enumerate(game.scene.choices) if not offer.input]))
            game.choose(moves[-1] + 1)
        if game.scene.ended and len(moves) > 15:
            return moves
    raise AssertionError("no walk came to an ending")


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def text_of(page):
    return page.locator(".scene").inner_text()


def story_in(page):
    return json.loads(re.search('id="data">(.*?)</script>', page.read_text(encoding="utf-8"))[1])


def files_in(page):
    return [path for path, _ in story_in(page)["files"]]
