"""What a loaded save or tester's file gives to a transcript and to a walk."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from questml.diagnostics import MoveError, TurnError, counted
from questml.engine.saves.feedback import Feedback
from questml.engine.saves.moves import as_move
from questml.engine.snapshot import Snapshot
from questml.engine.turn import Engine
from questml.model.quest import Place
from questml.terminal.lines import move_text
from questml.terminal.narration import how_reached, scene_text


class ReplayedGame(NamedTuple):
    """A game of nothing but moves, the notes on its moments, and why it is shorter than the save, if it is."""

    now: Snapshot
    notes: dict[Snapshot, list[str]]
    warning: str


def chosen_from(feedback: Feedback, name: str, *, game: int | None, note: int | None) -> Feedback:
    """At the end of a game or at a note, by their numbers from 1."""
    noun, number = ("note", note) if note else ("game", game)
    turns = [each.at for each in feedback.notes] if note else feedback.game_ends
    if number and number > len(turns):
        raise MoveError(f"there is no {noun} {number}; {name} holds {counted(len(turns), noun)}")
    return feedback.saved_at(turns[number - 1]) if number else feedback


def notes_by_turn(feedback: Feedback) -> dict[int, list[str]]:
    notes = defaultdict(list)
    for note in feedback.notes:
        notes[note.at].append(f"Note {note.number}{f' by {feedback.tester}' if feedback.tester else ''}: {note.text}")
    return notes


def contents(feedback: Feedback) -> str:
    """What a tester's file holds besides the game that is loaded, if anything."""
    games, notes = len(feedback.game_ends), len(feedback.notes)
    if games == 1 and not notes:
        return ""
    holds = f"this file holds {counted(games, 'game')} and {counted(notes, 'note')}"
    return f"{holds}; --transcript writes them all, and --game N or --note N loads one"


def transcript_passages(feedback: Feedback, engine: Engine) -> Iterator[str]:
    """All moves, scenes and notes, in the order in which they were first played."""
    notes, moves, game = notes_by_turn(feedback), {-1: -1}, 1
    for index, ((after, turn), arrival) in enumerate(zip(feedback.log, feedback.restored(engine), strict=True)):
        moves[index] = moves[after] + 1
        if after != index - 1:
            game += 1
            origin = f"move {moves[after]} of an earlier one" if moves[after] > 0 else "the start"
            yield f"=== Game {game}, from {origin} ==="
        if move := how_reached(arrival) if arrival else move_text(turn.get("choice", ""), turn.get("typed", "")):
            yield f"> {move}"
        yield scene_text(arrival) if arrival else f'[The scene at "{Place(*turn["to"])}" cannot be shown any more.]'
        yield from ("\n".join(f"# {line}".rstrip() for line in note.split("\n")) for note in notes[index])


def replayed(feedback: Feedback, engine: Engine) -> ReplayedGame:
    """Raises MoveError if not even its first turn comes from playing the quest."""
    arrivals, by_turn, way = feedback.restored(engine), notes_by_turn(feedback), feedback.way
    now, notes = None, dict[Snapshot, list[str]]()
    for move, index in enumerate(way):
        try:
            if (arrival := arrivals[index]) is None:
                raise MoveError(f'its scene at "{Place(*feedback.log[index].turn["to"])}" is gone, or fails')
            now = as_move(engine, now, arrival)
        except (MoveError, TurnError) as error:
            if now is None:
                raise MoveError(f"a walk must begin at the start, and this save does not: {error.message}") from None
            kept = f"the walk has {move - 1:,} of the save's {counted(len(way) - 1, 'move')}"
            return ReplayedGame(now, notes, f"{kept}, as the next cannot be made: {error.message}")
        notes[now] = by_turn[index]
    assert now
    return ReplayedGame(now, notes, "")
