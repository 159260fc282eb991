"""The journeys of those who sent a file: a tester's, any save, or a walk. Each has its own dice and answers."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from questml.diagnostics import Diagnostic, MoveError, ReadError, TurnError, counted
from questml.engine.saves.feedback import Feedback, read_feedback
from questml.engine.saves.matching import Matcher
from questml.engine.saves.moves import as_move
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival
from questml.engine.turn import Engine
from questml.files.folders import visible_files
from questml.files.names import WALK, extension_of, stem_of
from questml.files.source import read_text, warn
from questml.model.quest import Place
from questml.walks.replaying import follow
from questml.walks.walk_format import Walk, load_walk
from questml.web.mapping.chart import Chart, letters_of
from questml.web.mapping.journeys import Hop, Journey, MapNote, ReaderMove, hops_of
from questml.web.mapping.paths import ReaderPath


class SentFile(NamedTuple):
    path: Path
    content: Feedback | Walk


def holds_a_game(path: Path) -> bool:
    """Mail and browsers rename files, so a save is known by its start."""
    if extension_of(path) in (WALK, ".json"):
        return True
    try:
        with path.open("rb") as file:
            return b'"questml save"' in file.read(400).replace(b"\0", b"")
    except OSError:
        return False


def read_sent_file(path: Path) -> SentFile:
    """Raises ReadError."""
    is_walk = extension_of(path) == WALK
    return SentFile(path, load_walk(path) if is_walk else read_feedback(read_text(path), f'"{path}"'))


def read_folder(folder: Path) -> list[SentFile]:
    """With the folders in it. One tester's bad file must not hide the others', so it is only warned of."""
    found = []
    for path in sorted(visible_files(folder)):
        try:
            if holds_a_game(path):
                found.append(read_sent_file(path))
            else:
                warn(Diagnostic(f'"{path}" is left out, as it is no save, walk or tester\'s file', severity="note"))
        except ReadError as error:
            warn(Diagnostic(f"{error.message}; it is left out", error.location, "warning"))
    if not found:
        raise ReadError(f'there is no save, walk or tester\'s file in "{folder}" that can be read')
    return found


def journeys_of(chart: Chart, files: list[SentFile]) -> Iterator[Journey]:
    """A tester's later download holds all of an earlier one, which must not count as another reader."""
    names: set[str] = set()
    for index, (path, content) in enumerate(files):
        later = (each for at, each in enumerate(files) if at != index and _is_part(content, each.content, at < index))
        if whole := next(later, None):
            warn(Diagnostic(f'"{path}" is left out, as "{whole.path}" holds all of it', severity="note"))
            continue
        name = (isinstance(content, Feedback) and content.tester) or stem_of(path)
        names.add(name := f"{name} ({path.parent.name}/{path.name})" if name in names else name)
        journey = Journey(ReaderPath(name, ""), is_recorded=True)
        if isinstance(content, Feedback):
            _follow_log(chart, journey, content)
        else:
            _follow_walk(chart, journey, content)
        journey.reader = journey.reader._replace(letters="".join(move.letter for move in journey.moves))
        yield journey


def _is_part(one: Feedback | Walk, other: Feedback | Walk, if_equal: bool) -> bool:
    if not (isinstance(one, Feedback) and isinstance(other, Feedback)) or None in (one.tester, other.tester):
        return False
    own, others = ({(note.at, note.text) for note in each.notes} for each in (one, other))
    is_within = one.tester in ("", other.tester) and one.log == other.log[: len(one.log)] and own <= others
    return is_within and (if_equal or (one.tester, len(one.log), own) != (other.tester, len(other.log), others))


def _follow_log(chart: Chart, journey: Journey, feedback: Feedback) -> None:
    """Each turn is shown from what was saved, so an edit since then costs only the turns that it broke."""
    engine = Engine.of(chart.quest, traced=True)
    arrivals, first_game_end = feedback.restored(engine), feedback.game_ends[0]
    last_hops: dict[int, Hop] = {}
    for index, ((after, _), arrival) in enumerate(zip(feedback.log, arrivals, strict=True)):
        if arrival is None:
            continue
        if after != index - 1 and after in last_hops:
            journey.hops.append(Hop(None, last_hops[after].station))
        before = arrivals[after] if after >= 0 else None
        number = _number_of_choice(engine, before, arrival) if before else 0
        left = before.scene if before else None
        _add_turn(chart, journey, left, number, arrival.scene, is_move=index <= first_game_end)
        last_hops[index] = journey.hops[-1]
    matcher = Matcher(engine)
    for note in feedback.notes:
        site = chart.survey.at(matcher.place(note.place) or note.place)
        station = chart.station_of(site.authored) if site else None
        journey.notes.append(MapNote(note.number, station, station.id if station else str(note.place), note.text))
    if lost := [Place(*each.turn["to"]) for each, arrival in zip(feedback.log, arrivals, strict=True) if not arrival]:
        title = feedback.save.title
        why = "the quest has changed" if title in ("", chart.quest.title) else f'it was played in "{title}"'
        journey.problem = f'{why}, and {counted(len(lost), "scene")} cannot be shown, the first at "{lost[0]}"'


def _number_of_choice(engine: Engine, before: Arrival, arrival: Arrival) -> int:
    """0 if the quest has none that does this any more."""
    try:
        return as_move(engine, before, arrival).number
    except (MoveError, TurnError):
        return 0


def _follow_walk(chart: Chart, journey: Journey, walk: Walk) -> None:
    turns, misfits, _ = follow(chart.quest, walk)
    before = None
    for move, _, outcome in turns[: misfits[0].entry if misfits else None]:
        if isinstance(outcome, TurnError):
            journey.fault = outcome
            journey.problem = f"the walk runs into a failure of the quest: {outcome.message}"
            return
        _add_turn(chart, journey, before, move.number if move else 0, outcome, is_move=True)
        before = outcome
    if misfits:
        journey.problem = misfits[0].message
        journey.reader = journey.reader._replace(location=walk[misfits[0].entry].location)


def _add_turn(chart: Chart, journey: Journey, before: Scene | None, number: int, scene: Scene, is_move: bool) -> None:
    taken = before.choices[number - 1] if before and number else None
    if before and journey.hops and is_move:
        letters = letters_of([offer.step for offer in before.choices])
        journey.moves.append(ReaderMove(journey.hops[-1].station, (number and letters[number - 1]) or "?"))
    journey.hops += hops_of(chart, scene, taken)
    journey.ended = scene.ended
    if scene.ended and journey.hops[-1].station not in journey.endings:
        journey.endings.append(journey.hops[-1].station)
