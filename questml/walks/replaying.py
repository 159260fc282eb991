"""Playing a walk: into moves and rolls, against what it recorded, and anew when the story has changed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from questml.analysis import survey
from questml.analysis.values.shapes import ANYTHING, fits
from questml.core.operations import OfferOp
from questml.core.program import Program
from questml.core.stable_names import written_words
from questml.diagnostics import MoveError, QuestError, TurnError, nearest
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import name_key
from questml.languages.spacing import differs_only_in_spaces
from questml.model.quest import Quest
from questml.model.steps import Choice, Option
from questml.walks.comparing import diff_lines
from questml.walks.dice import FittingDice
from questml.walks.judging import failures_at, values_in
from questml.walks.rules import Rules, condition_rule, rule_of
from questml.walks.screens import screens_at
from questml.walks.walk_format import (
    ASPECTS,
    Walk,
    WalkEntry,
    as_line,
    choice_name,
    choice_names,
    labels,
    load_walk,
    text_lines,
)
from questml.walks.witness import Failure, Move, Outcome, Turn, Witness, take_turn, witness_of

_LABELS_SHOWN = 8
_CHANGED = "the story has changed here; if that is meant, accept it with --update"


class Misfit(NamedTuple):
    """An entry, by its index, whose move or rolls no longer fit the quest."""

    entry: int
    message: str


class Followed(NamedTuple):
    """The traced turns of a walk, as far as it leads. Past a misfit they are the best guess at what it means.

    `stale` are the `try` lines whose label the quest does not have, where a check that hides it would be no misfit.
    """

    turns: list[Turn]
    misfits: list[Misfit]
    stale: list[Misfit]


def replay(quest: Quest, walk: Walk) -> Witness:
    """The moves and rolls of a walk, up to a turn that fails. Raises MoveError at a line that no longer fits."""
    turns, misfits, _ = follow(quest, walk)
    if misfits:
        raise MoveError(misfits[0].message, walk[misfits[0].entry].location)
    return witness_of(turns)


def recorded_ways(quest: Quest, files: Iterable[Path]) -> list[Witness]:
    """As far as each walk still leads. It is for `test` to complain of one that does not fit or cannot be read."""
    ways = []
    for file in files:
        with suppress(QuestError):
            ways.append(witness_of(follow(quest, load_walk(file)).turns))
    return ways


def follow(quest: Quest, walk: Walk) -> Followed:
    engine, followed = Engine.of(quest, traced=True), Followed([], [], [])
    scene: Outcome | None = None
    for index, entry in enumerate(walk):
        move, dice = None, FittingDice(entry.rolls)
        if isinstance(scene, TurnError):
            break
        if scene:
            move, misfit = _move(quest, scene, entry)
            if misfit and entry.optional and _is_withheld(scene, entry.choice or ""):
                break
            if misfit:
                (followed.stale if entry.optional else followed.misfits).append(Misfit(index, misfit))
            if move is None:
                break
        scene = take_turn(engine, scene.position if scene else None, move, dice)
        followed.turns.append(Turn(move, tuple(dice.shown), scene))
        # Rolls to spare do no harm: a mended turn may need fewer than the one that failed.
        if isinstance(scene, Scene) and not _is_loose(walk) and tuple(dice.shown) != entry.rolls[: len(dice.shown)]:
            followed.misfits.append(Misfit(index, _other_dice(scene, entry)))
    return followed


def _is_withheld(scene: Scene, name: str) -> bool:
    """Whether a choice that is not on offer is still written in the quest. Placeholders in a label fit anything."""
    quest, label = scene.quest, name_key(name.partition(" -->")[0])
    if label in (name_key(offer.label) for offer in scene.choices):
        return False
    for station in survey(quest).stations:
        routine = Program.of(quest).routine(station.chapter, station.authored)
        default = quest.language_of(station.chapter).default_label
        for op in routine.code:
            if isinstance(op, OfferOp) and isinstance(op.origin, Choice | Option):
                pieces = re.split(r"\{.*\}|\[.*?\]", name_key(written_words(op.origin.label) or default))
                # A label of nothing but placeholders says too little, unless it stands here.
                if (any(pieces) or routine.place == scene.place) and fits(ANYTHING.join(pieces), label):
                    return True
    return False


def _is_loose(walk: Walk) -> bool:
    """A walk that only tries its moves takes the dice as they come."""
    return walk[-1].optional


def _move(quest: Quest, scene: Scene, entry: WalkEntry) -> tuple[Move | None, str]:
    """The move that an entry means, and why that is only a guess, if it is."""
    written, names = entry.choice or "", choice_names(scene.choices)
    if not names:
        return None, f'the game has ended at "{scene.station}", before "{written}" can be chosen'
    found = [number for number, own in enumerate(names, 1) if written in own]
    found = found or [number for number, own in enumerate(names, 1) if name_key(written) in map(name_key, own)]
    found = found or [number for number, own in enumerate(names, 1) if _respaced(written, own) in own]
    leading_there = _leading_to(quest, scene, entry.station) if entry.station and len(found) != 1 else []
    misfit = ""
    if len(found) > 1:
        likely = [number for number in found if number in leading_there]
        found = likely or found
        if len(likely) != 1:
            name = choice_name(scene.choices, found[0])
            misfit = f'several choices at "{scene.station}" are called "{written}"; say which, as in "{name}"'
    elif not found:
        listed = ", ".join(f'"{own[0]}"' for own in names[:_LABELS_SHOWN]) + ", …" * (len(names) > _LABELS_SHOWN)
        misfit = f'there is no choice "{written}" at "{scene.station}", only {listed}'
        found = leading_there if len(leading_there) == 1 else _reworded(written, names, leading_there)
    if not found:
        return None, misfit
    if entry.typed and not scene.choices[found[0] - 1].input:
        return Move(found[0]), misfit or f'"{written}" at "{scene.station}" takes no typed text'
    return Move(found[0], entry.typed), misfit


def _leading_to(quest: Quest, scene: Scene, station: str) -> list[int]:
    """The numbers of the choices whose target is this station, however it is spelt in their chapter."""
    places = [quest.place_of(offer.target, quest.chapter_or_main(offer.chapter)) for offer in scene.choices]
    return [number for number, place in enumerate(places, 1) if place and name_key(str(place)) == name_key(station)]


def _reworded(written: str, names: list[tuple[str, str, str]], among: list[int]) -> list[int]:
    numbers = {name: number for number, own in enumerate(names, 1) if number in among or not among for name in own[:2]}
    close = nearest(written, numbers)
    return [] if close is None else [numbers[close]]


def _other_dice(scene: Scene, entry: WalkEntry) -> str:
    dice = ", ".join(f"{roll.low} to {roll.high}" for roll in scene.rolls)
    given = f'"roll {", ".join(map(str, entry.rolls))}" does not fit' if entry.rolls else 'a line "roll" is missing for'
    return f"{given} the dice of this turn, which show {dice}"


def check_walk(quest: Quest, walk: Walk, followed: Followed, rules: Rules) -> Iterator[Failure]:
    """Where a walk no longer does what it says. Raises ReadError for an expectation or rule that cannot be read."""
    own = [rule_of(quest, kind.text, words) for entry in walk for kind, words in entry.rules]
    rules, own_lines = Rules([*own, *rules]), {rule.location for rule in own}
    expectations = [[condition_rule(quest, "always", words) for words in entry.expectations] for entry in walk]
    turns, misfits, stale = followed
    seen = set()
    for index, (_, _, scene) in enumerate(turns[: misfits[0].entry if misfits else None]):
        so_far, entry = turns[: index + 1], walk[index]
        failures = [
            failure._replace(kind="walk") if failure.rule in own_lines else failure
            for failure in failures_at(quest, so_far, rules, [(name.text, rolls) for name, rolls in entry.screens])
        ]
        if isinstance(scene, Scene):
            failures += [
                Failure("walk", complaint, witness_of(so_far), rule.location, rule.location, values_in(rule, scene))
                for rule in expectations[index]
                if (complaint := rule.complaint(scene))
            ]
            failures += [
                Failure(
                    "walk",
                    f'there is no screen "{name.text}"; correct or delete this line',
                    witness_of(so_far),
                    name.location,
                )
                for name, _ in entry.screens
                if name_key(name.text) not in screens_at(scene)
            ]
            entry = _with_spaces_of(scene, entry)
            now = _as_now(entry, scene)
            if diff := diff_lines(entry.scene_lines(), now.scene_lines()):
                failures.append(Failure("walk", _CHANGED, witness_of(so_far), entry.location, details=diff))
        for failure in failures:
            # A walk that passes one edit ten times tells of it once.
            if (cause := failure.details if failure.message == _CHANGED else failure.cause) not in seen:
                seen.add(cause)
                yield failure
    for index, message in stale:
        cure = (
            "let --update follow it"
            if index < len(turns)
            else "the walk stops here, so correct the label or delete the walk"
        )
        yield Failure("stale-walk", f"{message}; {cure}", None, walk[index].location)
    if misfits:
        index, message = misfits[0]
        cure = "edit the walk, or let --update fit it to the story"
        yield Failure("walk", f"{message}; {cure}", witness_of(turns[:index]) if index else None, walk[index].location)


def _respaced(line: str, lines: Iterable[str]) -> str:
    return next((each for each in lines if differs_only_in_spaces(line, each)), line)


def _with_spaces_of(scene: Scene, entry: WalkEntry) -> WalkEntry:
    """The entry without the spaces that the first release put before punctuation, and into Chinese and Japanese."""

    def respaced(recorded: list[str] | None, now: list[str]) -> list[str] | None:
        return recorded and [line if line in now else _respaced(line, now) for line in recorded]

    return replace(entry, text=respaced(entry.text, text_lines(scene)), offers=respaced(entry.offers, labels(scene)))


def updated(walk: Walk, followed: Followed) -> Walk:
    """The walk as the quest plays now, as far as it leads, with its own comments and expectations."""
    entries, misfits = list[WalkEntry](), {misfit.entry for misfit in (*followed.misfits, *followed.stale)}
    before: Outcome | None = None
    for index, (entry, (move, rolls, scene)) in enumerate(zip(walk, followed.turns, strict=False)):
        if isinstance(scene, TurnError):
            return entries + walk[index:]  # A fault of the quest is no change to accept.
        if index in misfits:
            choice = choice_name(before.choices, move.number) if move and isinstance(before, Scene) else None
            entry = replace(entry, choice=choice, typed=move.typed if move else "", rolls=rolls)
        entries.append(_as_now(entry, scene))
        before = scene
    return entries if followed.misfits else entries + walk[len(entries) :]


def _as_now(entry: WalkEntry, scene: Scene) -> WalkEntry:
    """The entry, saying of this scene as much as it says of its own. Choices keep the order that it gives them."""
    offers = None
    if entry.offers is not None:
        offers = entry.offers if sorted(entry.offers) == sorted(labels(scene)) else labels(scene)
    aspects = {keyword: ASPECTS[keyword](scene) for keyword in (*entry.aspects, *["greyed"] * (offers is not None))}
    if "greyed" in entry.aspects and sorted(entry.aspects["greyed"]) == sorted(aspects["greyed"]):
        aspects["greyed"] = entry.aspects["greyed"]
    station = as_line(scene.station)
    return replace(
        entry,
        station=entry.station and (entry.station if name_key(entry.station) == name_key(station) else station),
        text=None if entry.text is None else text_lines(scene),
        offers=offers,
        aspects={keyword: lines for keyword, lines in aspects.items() if lines},
    )
