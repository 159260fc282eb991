"""The walk format: a game as a small text file, which a person can read, edit and diff."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from questml.diagnostics import Diagnostic, Location, ReadError, Source, WriteError, did_you_mean, printable
from questml.engine.clock import Moment
from questml.engine.offer import Offer
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival, Snapshot
from questml.files.source import read_source
from questml.model.quest import Quest
from questml.model.steps import Option
from questml.walks.notation.appearance import appearance
from questml.walks.notation.keyword_lines import COMMENT, Words, heading, keyword_lines
from questml.walks.witness import Move, Turn, Witness, play_witness, rolls_note, untranslated

VERSION = 2
_NEWER_KEYWORDS = ("dice", "choices", "shows", "greyed", "ending", "screen", "can", "rule")
_KEYWORDS = ("choose", "try", "type", "roll", "at", "offer", "end", "expect", *_NEWER_KEYWORDS)
_ROLLS = re.compile(r"[+-]?[0-9]{1,16}(?:[\s,]+[+-]?[0-9]{1,16})*")
_SCREEN = re.compile(rf"(.*?)(?: \(rolls ({_ROLLS.pattern})\))?")
_DICE = re.compile(r"none|-?[0-9]+ to -?[0-9]+(?:, -?[0-9]+ to -?[0-9]+)*")
_CHOICES = re.compile(r"none|(?:plain|typed)(?:, (?:plain|typed))*")

# What a walk of version 2 can also say of a scene: for each keyword, the rest of its lines.
ASPECTS: dict[str, Callable[[Scene], list[str]]] = {
    "dice": lambda scene: [", ".join(f"{roll.low} to {roll.high}" for roll in scene.rolls) or "none"],
    "choices": lambda scene: [", ".join("typed" if offer.input else "plain" for offer in scene.choices) or "none"],
    "shows": lambda scene: [as_line(line) for line in appearance(scene)],
    "greyed": lambda scene: [
        as_line(f"{each.label} ({each.hint})" if each.hint else each.label) for each in scene.disabled
    ],
    "ending": lambda scene: [as_line(scene.ending)] if scene.ending else [],
}


@dataclass
class WalkEntry:
    """One turn of a walk: the move, which the first lacks, its rolls, and what the walk says of the scene after it.

    `text` and `offers` are None where it does not say. No offers mean that the game ends. Where an `optional`
    move is not on offer, the walk stops and has not failed. `aspects` go by the keys of ASPECTS. `rules` hold for the
    whole walk, and `can_end` is where it says that an ending can still be reached from this scene. `screens` are
    opened there, each with its rolls.
    """

    choice: str | None = None
    typed: str = ""
    rolls: tuple[int, ...] = ()
    station: str | None = None
    text: list[str] | None = None
    offers: list[str] | None = None
    optional: bool = False
    expectations: list[Words] = field(default_factory=list)
    aspects: dict[str, list[str]] = field(default_factory=dict)
    rules: list[tuple[Words, Words]] = field(default_factory=list)
    screens: list[tuple[Words, tuple[int, ...]]] = field(default_factory=list)
    can_end: Location | None = None
    comments: list[str] = field(default_factory=list)
    location: Location | None = field(default=None, compare=False)

    def scene_lines(self) -> list[str]:
        return [
            *([] if self.station is None else [f"at {self.station}"]),
            *(f"| {line}".rstrip() for line in self.text or ()),
            *(["end"] if self.offers == [] else (f"offer {label}" for label in self.offers or ())),
            *(f"{keyword} {line}".rstrip() for keyword, lines in self.aspects.items() for line in lines),
        ]


Walk = list[WalkEntry]


def load_walk(path: str | Path) -> Walk:
    """Raises ReadError, with all the faults of the file."""
    return read_walk(read_source(path, verbatim=True))


def read_walk(source: Source) -> Walk:
    walk, faults, comments = [WalkEntry(location=Location(source))], list[Diagnostic](), list[str]()
    for keyword, rest in keyword_lines(source, "walk", VERSION):
        if keyword.text == COMMENT:
            comments.append(rest.text)
            continue
        if keyword.text in ("choose", "try"):
            # What stands above the first move, and nothing else, speaks of the whole walk.
            if len(walk) == 1 and not walk[0].comments and not (walk[0].scene_lines() or walk[0].rolls):
                walk[0].comments, comments = comments, []
            walk.append(WalkEntry(rest.text, optional=keyword.text == "try", location=keyword.location))
        try:
            _read_line(walk[-1], keyword, rest)
        except ReadError as error:
            faults += error.diagnostics
        walk[-1].comments += comments
        comments = []
    if faults:
        raise ReadError.of(faults)
    walk[-1].comments += comments
    return walk


def _read_line(entry: WalkEntry, keyword: Words, rest: Words) -> None:
    match keyword.text:
        case "choose" | "try" | "at" | "offer" | "expect" | "rule" | "greyed" | "ending" | "screen" if not rest.text:
            raise ReadError(f'something is missing after "{keyword.text}"', rest.location)
        case "choose" | "try":
            pass
        case "type" if entry.choice is None or entry.typed:
            raise ReadError('"type" belongs once below the "choose" of an input', keyword.location)
        case "type":
            entry.typed = _unquoted(rest.text)
        case "roll" if not _ROLLS.fullmatch(rest.text):
            raise ReadError('rolls are whole numbers, as in "roll 4, 6"', rest.location)
        case "roll":
            entry.rolls += tuple(map(int, rest.text.replace(",", " ").split()))
        case "at" | "|" | "offer" | "end":
            _read_scene_line(entry, keyword, rest)
        case "expect":
            entry.expectations.append(rest)
        case word if word in _NEWER_KEYWORDS:
            _read_line_of_version_2(entry, keyword, rest)
        case _:
            cure = did_you_mean(keyword.text, _KEYWORDS)
            raise ReadError(f"a line of a walk starts with {', '.join(_KEYWORDS)} or |{cure}", keyword.location)


def _read_scene_line(entry: WalkEntry, keyword: Words, rest: Words) -> None:
    """A line that would overrule an earlier one is refused, as that would silently go unchecked."""
    match keyword.text:
        case "at" if entry.station is not None:
            raise ReadError('a scene is "at" one station; a "choose" may be missing above this line', keyword.location)
        case "at":
            entry.station = rest.text
        case "|":
            entry.text = entry.text or []
            entry.text.append(rest.text)
        case "end" if rest.text:
            raise ReadError('"end" stands alone on its line; name the station with "at" above it', rest.location)
        case "offer" if entry.offers == []:
            raise ReadError('nothing is on offer after "end"; delete one of the two', keyword.location)
        case "end" if entry.offers:
            raise ReadError('a scene with an "offer" is no "end"; a "choose" may be missing above', keyword.location)
        case "offer":
            entry.offers = [*(entry.offers or ()), rest.text]
        case "end":
            entry.offers = []


def _read_line_of_version_2(entry: WalkEntry, keyword: Words, rest: Words) -> None:
    match keyword.text:
        case "dice" if not _DICE.fullmatch(rest.text):
            raise ReadError('write the dice as in "dice 1 to 6, 1 to 20", or "dice none"', rest.location)
        case "choices" if not _CHOICES.fullmatch(rest.text):
            raise ReadError('write the choices as in "choices plain, typed", or "choices none"', rest.location)
        case "can" if rest.text.lower() != "end":
            raise ReadError('the only line that starts with "can" is "can end"', keyword.location)
        case "can":
            entry.can_end = keyword.location
        case "screen" if found := _SCREEN.fullmatch(rest.text):
            rolls = tuple(map(int, (found[2] or "").replace(",", " ").split()))
            entry.screens.append((Words(found[1], rest.location), rolls))
        case "rule":
            kind = rest.text.split()[0]
            if kind.lower() not in ("always", "never", "at", "ending"):
                raise ReadError("a rule of a walk goes on with always, never, at or ending", rest.location)
            entry.rules.append((Words(kind.lower(), rest.location), rest.after(len(kind))))
        case _:
            entry.aspects.setdefault(keyword.text, []).append(rest.text)


def write_walk(walk: Walk) -> str:
    """In the oldest version that can hold it."""
    lines = [
        heading(
            "walk", 2 if any(entry.aspects or entry.rules or entry.screens or entry.can_end for entry in walk) else 1
        )
    ]
    for entry in walk:
        move = [f"{COMMENT} {comment}".rstrip() for comment in entry.comments]
        move += [] if entry.choice is None else [f"{'try' if entry.optional else 'choose'} {entry.choice}"]
        below = [f"type {_quoted(entry.typed)}"] if entry.typed else []
        below += [f"roll {', '.join(map(str, entry.rolls))}"] if entry.rolls else []
        below += [*entry.scene_lines(), *(f"expect {words.text}" for words in entry.expectations)]
        below += [f"rule {kind.text} {words.text}" for kind, words in entry.rules]
        below += [f"screen {name.text} {rolls_note(rolls)}".rstrip() for name, rolls in entry.screens]
        below += ["can end"] if entry.can_end else []
        if move or below:
            lines += ["", *move, *(line if entry.choice is None else f"    {line}" for line in below)]
    return "\n".join(lines) + "\n"


def _quoted(typed: str) -> str:
    return typed if typed.isprintable() and not typed.startswith('"') else json.dumps(typed)


def _unquoted(written: str) -> str:
    try:
        return str(json.loads(written)) if written.startswith('"') else written
    except ValueError:
        return written


def walk_of_game(snapshot: Snapshot, *, text: bool = True) -> Walk:
    """The walk of a game, up to `game.snapshot()`. Raises WriteError if moves alone do not lead there."""
    turns = []
    for moment in snapshot.history():
        if isinstance(moment, Arrival):
            raise WriteError("a walk holds only moves from the start, and this game was loaded or jumped; restart it")
        move = Move(moment.number, moment.typed.strip()) if moment.before else None
        turns.append(Turn(move, tuple(roll.result for roll in moment.scene.rolls), moment.scene))
    return walk_of_turns(turns, text=text)


def walk_of_witness(quest: Quest, witness: Witness, *, text: bool = True) -> Walk:
    return walk_of_turns(play_witness(quest, witness), text=text)


def walk_of_turns(turns: Sequence[Turn], *, text: bool = True) -> Walk:
    """Without `text`, it holds only the moves and rolls. It is in the source's language, and so holds in all."""
    walk: Walk = []
    offers: Sequence[Offer] = ()
    for move, rolls, scene in untranslated(turns):
        entry = WalkEntry(choice_name(offers, move.number), move.typed, rolls) if move else WalkEntry(rolls=rolls)
        if isinstance(scene, Scene):
            offers = scene.choices
            # What a running clock showed will not come again.
            if text and scene.moment in (None, Moment()):
                entry.station, entry.text, entry.offers = as_line(scene.station), text_lines(scene), labels(scene)
                entry.aspects = {key: lines for key in ("greyed", "ending") if (lines := ASPECTS[key](scene))}
        walk.append(entry)
    return walk


def as_line(text: str) -> str:
    """Text as it reads back from a line of a walk."""
    return printable(text).replace("\n", " ").strip()


def text_lines(scene: Scene) -> list[str]:
    return [as_line(line) for line in scene.text.split("\n")]


def labels(scene: Scene) -> list[str]:
    return [as_line(offer.label) for offer in scene.choices]


def choice_names(offers: Sequence[Offer]) -> list[tuple[str, str, str]]:
    """Three names for each offer: its label; that with its target or id; and that with its count among its like."""
    counts: dict[str, int] = {}
    names = []
    for offer in offers:
        target = offer.step.id if isinstance(offer.step, Option) else offer.target
        aimed = as_line(f"{as_line(offer.label)} --> {target}")
        counts[aimed] = counts.get(aimed, 0) + 1
        names.append((as_line(offer.label), aimed, f"{aimed} ({counts[aimed]})"))
    return names


def choice_name(offers: Sequence[Offer], number: int) -> str:
    """The shortest name that tells this offer from the others."""
    names = choice_names(offers)
    own = names.pop(number - 1)
    return next((name for name in own if not any(name in others for others in names)), own[-1])
