"""Autosaves and named saves on disk."""

import errno
import json
import os
import random
import signal
import time
from itertools import count
from pathlib import Path

import pytest

import questml
from questml.diagnostics import WriteError
from questml.engine.saves_format import read_save
from questml.terminal.keeping import Keeper
from questml.terminal.session import Session, Settings
from questml.terminal.storage import SaveFolder
from questml.terminal.watching import Watcher


def read_save_file(path):
    return read_save(path.read_text(encoding="utf-8"), path.name)


def sitting(path, moves=0, *, continuing=False):
    session = Session(questml.load(path), Settings(seed=1), Keeper(path, automatic=True))
    latest = session.latest_autosave() if continuing else None
    session.load(latest[0]) if latest else session.begin()
    for _ in range(moves):
        session.move(1)
    return session


def autosaves(path):
    return [slot.path for slot in SaveFolder(path).slots() if not slot.name]


def said(session):
    return " ".join(notice.message for notice in session.take_notices())


def test_a_turn_appends_only_itself(cave):
    session = sitting(cave, 1000)
    (path,) = autosaves(cave)
    before = path.read_bytes()
    session.move(1)
    assert path.read_bytes().startswith(before) and path.stat().st_size - len(before) < 300
    session.keeper.close(session.game)
    assert len(json.loads(path.read_text())["turns"]) == 1002


def test_undoing_does_not_grow_the_journal_for_ever(cave):
    session = sitting(cave, 2)
    for _ in range(300):
        session.move(1)
        session.undo()
    assert len(autosaves(cave)[0].read_text().splitlines()) < 120
    assert sitting(cave, continuing=True).game.scene.text == session.game.scene.text


def test_a_journal_cut_anywhere_loses_only_that_turn_and_says_so(cave):
    session = sitting(cave, 3)
    (path,) = autosaves(cave)
    kept = path.stat().st_size
    session.move(1)
    whole = path.read_bytes()
    for end in range(kept + 1, len(whole), 7):
        path.write_bytes(whole[:end])
        later = sitting(cave, continuing=True)
        assert later.game.value("gold") == 6 and "cut off" in said(later)
        autosaves(cave)[0].unlink()


def test_a_full_disk_is_reported_and_saving_goes_on_after_it(cave, monkeypatch):
    session, real_open = sitting(cave, 2), Path.open

    def open_on_full_disk(path, mode="r", *arguments, **options):
        if mode not in ("r+b", "xb"):
            return real_open(path, mode, *arguments, **options)
        with real_open(path, "ab") as file:
            file.write(b'{"ke')
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_on_full_disk)
        for _ in range(2):
            session.move(1)
            assert "not saved" in said(session)
    assert sitting(cave, continuing=True).game.value("gold") == 5
    session.move(1)
    assert not said(session) and sitting(cave, continuing=True).game.value("gold") == 8


def test_a_folder_that_cannot_be_written_does_not_stop_the_game(cave, saves):
    saves.write_text("a file in the folder's way")
    session = sitting(cave, continuing=True)
    session.move(2)
    assert "this turn is not saved" in said(session) and session.game.scene.text == "Tea."
    assert "not saved" in session.keeper.close(session.game)[0].message


def test_two_players_who_continue_one_game_keep_their_own(cave):
    first = sitting(cave, 2)
    second = sitting(cave, continuing=True)
    for _ in range(3):
        second.move(1)
        first.move(1)
    second.move(1)
    assert sorted(len(read_save_file(path).turns) for path in autosaves(cave)) == [6, 7]


def test_two_players_who_name_one_file_do_not_mix_their_games(cave):
    path = Path("both.json")
    first, second = (Session(questml.load(cave), Settings(), Keeper(cave, save_path=path)) for _ in range(2))
    first.begin()
    first.move(1)
    second.begin()
    for session in (first, second, second, first):
        session.move(1)
        game = questml.Game(session.quest)
        assert game.load(path.read_text()) is None and game.scene.text == session.game.scene.text


def test_a_game_whose_first_save_failed_still_replaces_the_one_it_continues(cave, monkeypatch):
    def refuse(*arguments, **options):
        raise WriteError("full")

    sitting(cave, 1)
    with monkeypatch.context() as patch:
        patch.setattr("questml.terminal.autosave.write_atomically", refuse)
        session = sitting(cave, continuing=True)
    session.move(1)
    assert len(autosaves(cave)) == 1


def test_a_replay_that_stops_short_leaves_the_autosave_whole(cave):
    session = sitting(cave, 3)
    session.watcher = Watcher(cave)
    cave.write_text(cave.read_text().replace("[gold] + 1", "1 / 0"))
    session.reload()
    session.keeper.close(session.game)
    assert not session.game.can_undo and len(read_save_file(autosaves(cave)[0]).turns) == 4


def test_continuing_replaces_its_autosave_and_few_others_are_kept(cave):
    sitting(cave, 1)
    sitting(cave, 1, continuing=True)
    assert len(autosaves(cave)) == 1
    for _ in range(12):
        sitting(cave, 1)
    assert len(autosaves(cave)) == 10


def test_the_game_to_continue_is_the_one_last_loaded(cave):
    session = sitting(cave, 1)
    session.save("early")
    session.move(1)
    os.utime(autosaves(cave)[0], (1, 1))
    session.load_named("early")
    assert sitting(cave, continuing=True).game.value("gold") == 4


def test_a_save_that_fell_back_is_kept_for_when_the_station_returns(cave):
    sitting(cave, 2)
    (old,) = autosaves(cave)
    cave.write_text(cave.read_text().replace("hall", "lobby"))
    session = sitting(cave, 1, continuing=True)
    assert '"hall" is gone' in said(session) and old.exists()


def test_a_damaged_autosave_is_set_aside(cave):
    sitting(cave, 1)
    (path,) = autosaves(cave)
    path.write_text("{oops")
    assert "set aside" in said(sitting(cave, 1, continuing=True))
    assert [each.read_text() for each in path.parent.glob("*.damaged-*")] == ["{oops"]


def test_saving_overwrites_neither_a_damaged_nor_a_newer_save(cave):
    session, folder = sitting(cave), SaveFolder(cave)
    session.save("one")
    folder.named("One").path.write_text("oops")
    session.save("one")
    assert [each.read_text() for each in folder.path.glob("*.damaged-*")] == ["oops"]
    folder.named("one").path.write_text('{"format": "questml save", "version": 99}')
    with pytest.raises(WriteError, match="update questml"):
        session.save("one")


@pytest.mark.parametrize("name", ["../up", "CON", "a:b*?", "100%41", "v1.2", "."])
def test_any_name_stays_in_the_folder(cave, name):
    sitting(cave).save(name)
    assert SaveFolder(cave).named(name).name == name


def test_saves_follow_a_conversion_but_not_a_namesake(cave):
    assert SaveFolder(cave).path == SaveFolder(cave.with_suffix(".qml").absolute()).path
    assert SaveFolder(cave).path != SaveFolder(Path("other/cave.ql")).path


def save_until_killed(quest, cave, progress):
    session = Session(quest, Settings(), Keeper(cave, automatic=True))
    session.begin()
    for move in count(1):
        session.move(1)
        os.write(progress, b".")
        if move % 3 == 0:
            session.keeper.close(session.game)
            session.save("kept")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork to start 200 players quickly")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_two_hundred_kills_leave_every_save_readable(cave):
    quest, folder, delays = questml.load(cave), SaveFolder(cave), random.Random(1)
    sitting(cave).save("kept")
    for _ in range(200):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                save_until_killed(quest, cave, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading, "rb") as progress:
            moves = len(progress.read(1))
            time.sleep(delays.uniform(0, 0.008))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            moves += len(progress.read())
        game, (autosave,) = questml.Game(quest), autosaves(cave)
        assert game.load(folder.named("kept").path.read_text()) is None
        assert game.load(autosave.read_text()) is None and game.value("gold") - 3 in (moves, moves + 1)
        autosave.unlink()
