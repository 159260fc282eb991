"""The page's engine in node, and the same game played there and in Python."""

import json
import random
import re
import subprocess
from pathlib import Path

from questml import Game, TurnError, loads
from questml.analysis import survey
from questml.core.keys import OWN
from questml.engine.clock import stopped_clock
from questml.engine.layout import Line
from questml.engine.parts import media_in
from questml.web.page import assemble_page
from questml.web.publishing.media import MediaFiles
from questml.web.publishing.story import story_data
from questml.web.publishing.translations import PageTranslations
from tests.playing import ABOUT

TYPED = [
    "",
    " unicorn ",
    "Straße",
    "ΟΔΟΣ",
    "-1.50",
    "false",
    "[x]",
    "__proto__",
    "\u00a0a\x1f",
    "🐉",
    "\uff5e",
    "start",
]


def quest_of(steps, more=""):
    return loads(f"<quest>{ABOUT}<station id='start'>{steps}</station>{more}</quest>", "qml")


class Runtime:
    """It runs the code as a page has it: joined and minified."""

    def __init__(self, node, folder):
        (template := folder / "template").write_text("{{scripts}}", encoding="utf-8")
        page = assemble_page(template, styles=[], script=Path(__file__).with_name("driver.js"), data=0, fields={})
        (script := folder / "driver.mjs").write_text(re.search('"module">(.*)</script>', page, re.S)[1], "utf-8")
        self.process = subprocess.Popen([node, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, *request):
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def open(self, quest):
        surveyed, translations = survey(quest.original), PageTranslations(quest.original)
        story = story_data(surveyed, MediaFiles(surveyed, None), translations.encode_routines) | translations.data()
        answer = self.ask("open", story) or (quest.translation and self.ask("speak", quest.translation.language.tag))
        assert answer is None, answer

    def close(self):
        self.process.communicate(timeout=10)


def line_of(spans):
    styles = ("emphasis", "strong", "display", "poem")
    styled = ("".join(span.text for span in spans if style in span.styles).replace(" ", "") for style in styles)
    return ["".join(span.text for span in spans), *styled]


def described(scene):
    variables = scene.position.variables().items()
    return {
        "station": scene.station,
        "text": scene.text,
        "choices": [{"label": offer.label, "input": offer.input} for offer in scene.choices],
        "ended": scene.ended,
        "ending": scene.ending,
        "disabled": [{"label": offer.label, "hint": offer.hint} for offer in scene.disabled],
        "order": [offer.op.kind for offer in scene.offers],
        "blocks": [line_of(block.spans) for block in scene.blocks if isinstance(block, Line) and block.spans],
        "hidden": {key: value for key, value in scene.position.memory().items() if key.startswith(OWN)},
        "rolls": [list(roll) for roll in scene.rolls],
        "numbers": {name: value for name, value in variables if type(value) is float},
        "strings": {name: value for name, value in variables if type(value) is str},
        "states": [name for name, value in variables if value is True],
        "media": [medium._asdict() for medium in media_in(scene.parts)],
    }


def in_any_order(save):
    """A save's head and turns, without the order of its rows. That of the states is compared after loading."""
    whole = json.loads(save)
    for keys in (keys for turn in whole["turns"] for keys in (turn, turn.get("stop")) if keys):
        for section in keys.keys() & {"set", "min", "max", "visits", "own"}:
            keys[section] = {tuple(row[:-1]): row[-1] for row in keys[section]}
    return [whole | {"turns": None}, *whole["turns"]]


class Twins:
    """Each method does the same in both engines and compares what comes of it."""

    def __init__(self, runtime, quest):
        self.runtime = runtime
        self.quest = quest
        self.game = None
        self.scenes = 0
        runtime.open(quest)

    def start(self, seed=0):
        def start():
            self.game = Game(self.quest, seed=seed, clock=stopped_clock)

        return self.both(start, "start", str(seed))

    def move(self, number, typed=None):
        game = self.game
        return self.both(
            lambda: game.answer(number, typed) if typed else game.choose(number), "move", number, typed or ""
        )

    def undo(self):
        return self.both(self.game.undo, "undo")

    def screen(self, name):
        return self.both(lambda: self.game.screen(name), "screen", name)

    def swap_saves(self):
        """Each goes on from the other's save."""
        from_page, from_python = self.runtime.ask("save"), self.game.save()
        for got, wanted in zip(in_any_order(from_page), in_any_order(from_python), strict=True):
            assert got == wanted, (got, wanted)
        return self.both(lambda: self.game.load(from_page), "load", from_python)

    def both(self, in_python, *request):
        """Whether the turn was played."""
        got = self.runtime.ask(*request)
        try:
            scene = in_python()
        except TurnError as error:
            assert "error" in got, (error, got)
            # Only the terminal can suggest a cure for a computed target.
            assert error.message.startswith(got["error"]["message"]) or "no station" in got["error"]["message"]
            assert (Path(got["error"]["file"]).name, got["error"]["line"]) == (Path(error.file).name, error.line)
            return False
        wanted = described(scene if request[0] == "screen" else self.game.scene)
        if request == ("undo",):
            # The page shows the station again, without the dice that fell on the way there.
            wanted["rolls"] = wanted["rolls"][len(wanted["rolls"]) - len(got["rolls"]) :]
        assert got == wanted, {key: (got.get(key, got), wanted[key]) for key in wanted if got.get(key) != wanted[key]}
        self.scenes += 1
        return True

    def wander(self, seed, moves):
        """Random moves, with an undo or an exchange of saves now and then."""
        chance = random.Random(seed)
        if not self.start(seed):
            return
        for _ in range(moves):
            offers, luck = self.game.scene.choices, chance.random()
            if luck > 0.9:
                for name in self.game.screens:
                    self.screen(name)
            if luck < 0.04:
                self.swap_saves()
            elif self.game.can_undo and (luck < 0.1 or not offers):
                self.undo()
            elif offers:
                number = chance.randint(1, len(offers))
                self.move(number, chance.choice(TYPED) if offers[number - 1].input else None)
