"""The installed command on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 65536)
    return seen


@pytest.mark.parametrize(
    ("way_out", "status"), [(b"q", 0), (b"\x03", 130), (signal.SIGINT, 130), (signal.SIGTERM, 143)]
)
def test_terminal_is_restored_and_the_game_saved(cave, saves, way_out, status):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes = termios.tcgetattr(theirs)
    command = [Path(sysconfig.get_path("scripts")) / "questml", "play", cave]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            assert b"\x1b[?1049h" in read_until(ours, b"Begin")
            assert termios.tcgetattr(theirs) != modes
            os.write(ours, b"\r1")
            read_until(ours, b"Shout")
            os.write(ours, way_out) if isinstance(way_out, bytes) else process.send_signal(way_out)
            read_until(ours, b"\x1b[?1049l")
            assert process.wait(60) == status
        finally:
            process.kill()
    assert termios.tcgetattr(theirs) == modes
    assert '"hall"' in next(saves.glob("*/auto-*.json")).read_text()
    os.close(ours)
    os.close(theirs)
