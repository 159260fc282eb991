"""Keeping failures and tours as walks. No file is ever replaced here."""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from questml.diagnostics import Location, TurnError
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.files.names import WALK
from questml.files.source import peek, write_atomically
from questml.model.quest import Quest
from questml.walks.comparing import Against, failed_line
from questml.walks.notation.keyword_lines import Words
from questml.walks.rules import Rule
from questml.walks.walk_format import ASPECTS, Walk, WalkEntry, as_line, walk_of_game, walk_of_turns, write_walk
from questml.walks.witness import Failure, Outcome, Turn, Witness, play_witness, screen_rolls

_NAME_LENGTH = 40


def save_failures(
    quest: Quest, failures: Iterable[Failure], folder: Path, against: Against | None = None, rules: Iterable[Rule] = ()
) -> list[Path]:
    """A walk for each failure that has a way to it, which fails until that is mended."""
    passing = [rule for rule in rules if not rule.is_lasting]
    paths = []
    for failure in failures:
        if failure.witness is None or failure.is_warning or failure.kind in ("walk", "translation"):
            continue
        turns = play_witness(quest, failure.witness)
        walk = walk_of_turns(turns, text=False)
        walk[0].comments.append(as_line(f"This failed: {failure.message}"))
        if failure.kind == "difference" and against:
            _expect_old_scene(walk[-1], turns, against)
        else:
            # Mending the fault may well close the way to it.
            for entry in walk[1:]:
                entry.optional = True
        if screen := failure.witness.screen:
            walk[-1].screens.append((Words(screen, Location(quest.main.source)), screen_rolls(failure.witness, turns)))
        if failure.kind == "trap":
            walk[-1].can_end = failure.location or Location(quest.main.source)
        for rule in passing:
            if rule.location == failure.rule:
                _keep_rule(walk, rule, passing, turns[-1].outcome)
        scenes = [turn.outcome for turn in turns if isinstance(turn.outcome, Scene)]
        paths.append(_save(walk, folder, f"{failure.kind} at {scenes[-1].station if scenes else 'start'}"))
    return paths


def save_tours(quest: Quest, tours: Iterable[Witness], folder: Path) -> list[Path]:
    return [_save(walk_of_turns(play_witness(quest, tour)), folder, "cover", numbered=True) for tour in tours]


def save_game(snapshot: Snapshot, folder: Path) -> Path:
    """Raises WriteError."""
    return _save(walk_of_game(snapshot), folder, f"game to {snapshot.scene.station}")


def _keep_rule(walk: Walk, rule: Rule, others: list[Rule], last: Outcome) -> None:
    """As an `expect` where one can say the same, since that still reads when the rule's station is gone."""
    station = last.station if isinstance(last, Scene) else ""
    elsewhere = f"[qmlStation] <> '{station}'" if re.fullmatch(r"[\w :./-]+", station) else None
    if rule.mark or rule.title:
        elsewhere = None
    if rule.expression and rule.kind != "at":
        check = f"not ({rule.text})" if rule.kind == "never" else rule.text
    elif rule.expression and elsewhere:
        check = f"{elsewhere} or ({rule.text})"
    elif rule.kind == "never" and elsewhere and isinstance(last, Scene) and last.position.place in rule.places:
        check = elsewhere
    else:
        for each in [other for other in others if other.kind == "ending"] if rule.kind == "ending" else [rule]:
            text = f"{each.target}: {each.text}" if each.kind == "at" else each.text
            walk[0].rules.append((Words(each.kind, each.location), Words(text, each.location)))
        return
    walk[-1].expectations.append(Words(check, rule.location))


def _expect_old_scene(entry: WalkEntry, turns: list[Turn], against: Against) -> None:
    *_, old = against.follow_all(turns)
    if isinstance(old, TurnError):
        entry.aspects["shows"] = [as_line(failed_line(old))]
        return
    if old.rolls or entry.rolls:
        entry.rolls, entry.aspects["dice"] = tuple(roll.result for roll in old.rolls), ASPECTS["dice"](old)
    if against.ignore_text:
        entry.station, entry.aspects["choices"] = as_line(old.station), ASPECTS["choices"](old)
    else:
        entry.aspects["shows"] = ASPECTS["shows"](old)


def _save(walk: Walk, folder: Path, title: str, *, numbered: bool = False) -> Path:
    """Under the first free name, unless the same walk is there already."""
    stem, text = "-".join(re.findall(r"\w+", title.lower()))[:_NAME_LENGTH], write_walk(walk)
    paths = (folder / f"{stem}{f'-{number}' * (numbered or number > 1)}{WALK}" for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path) or (path.is_file() and peek(path) == text))
    if not path.exists():
        write_atomically(path, text, replace=False)
    return path
