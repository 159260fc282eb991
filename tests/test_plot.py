import io
import sys

import pytest

import questml
from questml.plot import parse, play

PLOT = "A gate [sic].\n? Knock.\n  It opens.\n? Leave.\n  It rains.\n"


@pytest.mark.parametrize("source", [PLOT, io.StringIO(PLOT), PLOT.splitlines()], ids=["text", "file", "lines"])
def test_play_asks_again_and_returns_at_the_ending(source, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("7\n2\nunread\n"))
    play(parse(source))
    out = capsys.readouterr().out
    assert out.index("A gate [sic].") < out.index("from 1 to 2") < out.index("It rains.")
    assert sys.stdin.read() == "unread\n"


def test_parse_names_the_line_of_a_fault():
    with pytest.raises(questml.ReadError) as raised:
        parse("A gate.\n? Knock.\n")
    assert raised.value.line == 2
