"""Slips of a first game, whose cure has to be the right one."""

import pytest

from questml import ReadError, load, loads
from questml.checking.checker import check_quest


@pytest.mark.parametrize(
    ("target", "cure"),
    [("island", "island:STATION"), ("island.ql", "island:STATION"), ("island.jetty", "island:jetty"), ("moon", "name")],
)
def test_a_chapter_without_its_colon(tmp_path, target, cure):
    (tmp_path / "ferry.ql").write_text(f"start\n    -> {target}\n")
    (tmp_path / "island.ql").write_text("jetty\n    ===\n")
    [found] = check_quest(load(tmp_path / "ferry.ql"))
    assert found.message.endswith(cure)


def test_a_chapter_in_place_of_the_first_file(tmp_path):
    (tmp_path / "island.ql").write_text("jetty\n    ===\n")
    with pytest.raises(ReadError, match="first file"):
        load(tmp_path / "island.ql")


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("Once there was a king.", "write start on a line above"),
        ("start\n    % gold + 2", "write % gold += 2,"),
        ("start\n    % gold - [price]", "write % gold -= [price],"),
        ("start\n    % room-2", "write % room-2 = 1,"),
        ("start\n    ? [a]\n        Yes.\n    else:\n        No.", "three dots"),
        ("start\n    if [a]\n        Yes.", 'starts with "?"'),
    ],
)
def test_the_cure(text, cure):
    with pytest.raises(ReadError) as error:
        loads(text, "ql")
    assert cure in str(error.value)
