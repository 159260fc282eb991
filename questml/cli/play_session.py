"""The parts of `questml play` that plain piped play does not wait for: sessions and the two players."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from questml.cli.language_flag import in_chosen_language
from questml.cli.output import report, reporting_file_warnings, tell
from questml.cli.signals import ending_on_signals
from questml.debugging import inspecting
from questml.diagnostics import QuestError, WriteError
from questml.files.source import write_atomically
from questml.loading import load
from questml.model.quest import Quest
from questml.terminal.keeping import Keeper
from questml.terminal.session import Session, Settings
from questml.terminal.watching import Watcher

Moves = list[tuple[int, str]]


def play_interactively(path: str, options: argparse.Namespace, *, full_screen: bool, on_terminal: bool) -> None:
    session, moves = _open_when_playable(path, options, on_terminal)
    with _closing(session), reporting_file_warnings(lambda warning: session.notices.append(warning)):
        for move in moves:
            if not session.attempt(session.move, *move):
                break
        if full_screen:
            from questml.terminal.screen.player import Player

            session.notices += session.game.quest.main.source.warnings  # The screen hides what was printed.
            Player(session).run()
        else:
            from questml.terminal.plain import PlainPlayer

            PlainPlayer(session).run()
    if session.keeper.can_be_continued:
        tell("Your game is saved. Play this quest again to continue it.")


@contextmanager
def piped_session(
    quest: Quest, options: argparse.Namespace, show: Callable[..., None]
) -> Iterator[tuple[Session, Moves]]:
    """A session that has begun, and the moves to make first. It shows each scene, and reports on stderr."""
    session, moves = _new_session(quest, options, None, piped=True, automatic=False)

    def changed(what: str) -> None:
        show(session.game.scene, what)
        if options.debug:
            tell(inspecting.report_text(session.game))

    session.listeners.append(changed)
    with _closing(session):
        _begin(session, options)
        yield session, moves


def _open_when_playable(path: str, options: argparse.Namespace, on_terminal: bool) -> tuple[Session, Moves]:
    watcher = Watcher(Path(path)) if options.watch else None
    automatic = on_terminal and not options.no_save
    while True:
        try:
            quest = in_chosen_language(load(path), options)
            session, moves = _new_session(quest, options, watcher, piped=False, automatic=automatic)
            if moves or watcher or options.load or options.walk or options.start or options.set:
                _begin(session, options)
            return session, moves
        except QuestError as error:
            if watcher is None or error.location is None:
                raise
            report(*error.diagnostics)
            tell("Waiting for the file to be saved again. Ctrl-C stops.")
            watcher.add_file_of(error.location)
            watcher.wait()


def _new_session(
    quest: Quest, options: argparse.Namespace, watcher: Watcher | None, *, piped: bool, automatic: bool
) -> tuple[Session, Moves]:
    _check(options)
    settings = Settings(options.seed, options.rolls, piped, options.start, options.set, options.debug, not piped)
    moves: Moves = options.moves
    if options.walk:
        from questml.walks.replaying import replay
        from questml.walks.walk_format import load_walk

        witness = replay(quest.original, load_walk(options.walk))
        moves = [*witness.moves, *moves]
        rolls = (*witness.rolls, *(options.rolls or ()))
        settings = replace(settings, rolls=rolls, rolls_run_out=piped and options.rolls is not None)
    keeper = Keeper(
        quest.main.source.path,
        automatic=automatic,
        save_path=options.save,
        transcript_path=options.transcript,
        walk_path=options.record,
    )
    session = Session(quest, settings, keeper, watcher)
    session.notices += inspecting.unknown_names(options.set, quest)
    return session, moves


def _begin(session: Session, options: argparse.Namespace) -> None:
    if options.load and os.path.isfile(options.load):  # noqa: PTH113 (Path raises for a name that is too long)
        session.load_file(Path(options.load), game=options.game, note=options.note)
    elif options.load:
        session.load_named(options.load)
    else:
        session.begin()


def _check(options: argparse.Namespace) -> None:
    """Refuse before the game what could otherwise only fail after it."""
    if (options.game or options.note) and not os.path.isfile(options.load or ""):  # noqa: PTH113
        raise QuestError(f"--{'game' if options.game else 'note'} picks from a tester's file; name that with --load")
    for flag, others in {"walk": ("load", "start", "set"), "record": ("start", "set")}.items():
        for other in others:
            if getattr(options, flag) and getattr(options, other):
                raise QuestError(f"a walk holds only moves from the start, so --{flag} cannot go with --{other}")
    outputs = [path for path in (options.save, options.transcript, options.record) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise QuestError("--save-to, --transcript and --record each need a file of their own")
    for path in outputs:
        goes_on = path is options.save and options.load and path.resolve() == Path(options.load).resolve()
        if not os.path.lexists(path):
            write_atomically(path, "", replace=False)
            path.unlink()
        elif not (options.overwrite or goes_on):
            raise WriteError(f'"{path}" exists; add --overwrite to replace it')


@contextmanager
def _closing(session: Session) -> Iterator[None]:
    with ending_on_signals():
        try:
            yield
        finally:
            if session.begun:
                report(*session.keeper.close(session.game))
