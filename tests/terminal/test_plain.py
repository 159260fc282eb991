import io
import sys
import time

import pytest

from questml.cli import main


def test_a_game_in_words(plain, cave):
    out = plain(cave, lines=["help", "1", "save one", "2", "ho", "undo", "restart", "load one", "quit", "2"])
    scenes = ["Mind your head", "A cave mouth", "undo: take", "Gold: 4", "echoes: ho!", "first ending", "Gold: 4"]
    for text in [*scenes, "A cave mouth", "Gold: 4"]:
        out = out[out.index(text) + 1 :]
    assert "echoes" not in out and "\x1b" not in out


def test_a_mistyped_move_asks_again(plain, cave):
    out = plain(cave, lines=["9", "udno", "", "²", "3", "2 now", "2."])
    assert all(text in out for text in ("from 1 to 3", 'did you mean "undo"', "cave.ql:12", "takes no text", "Tea."))


def test_a_dumb_terminal_gets_it(plain, cave, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    assert "Type the number of a choice" in plain(cave, flag=())


def test_continuing_is_offered(plain, cave):
    plain(cave, lines=["1", "1"])
    assert "Gold: 5" in plain(cave, lines=["what", "yes"])
    assert "Gold: 5" not in plain(cave, lines=["no"])
    assert "Gold: 5" in plain(cave, lines=["no", "load", "1"])


def test_authors_words_need_debug(plain, cave):
    lines = ["set gold = 20", "eval gold", "go vault"]
    out = plain(cave, "--debug", "--no-save", lines=lines)
    assert "needs [gold] > 10" in out and "gold is 20" in out and "A vault with 20 gold" in out
    assert "A vault" not in plain(cave, "--no-save", lines=lines)


def test_media_and_links_are_named(plain, write):
    write("a.ql", 'start\n ( tune.mid )\n ---\n  <link to="http://example.org">Here</link>\n')
    assert "[Music: tune.mid] Here <http://example.org>" in plain("a.ql")


def test_watch_reloads_while_it_waits(cave, monkeypatch):
    class Author(io.StringIO):
        def readline(self):
            cave.write_text(cave.read_text().replace("A cave mouth", "A crack"))
            deadline = time.monotonic() + 20
            while "Reloaded" not in out.getvalue() and time.monotonic() < deadline:
                time.sleep(0.01)
            return ""

    monkeypatch.setattr(sys, "stdin", Author())
    monkeypatch.setattr(sys, "stdout", out := io.StringIO())
    assert main(["play", str(cave), "--plain", "--watch"]) == 0
    assert "A crack" in out.getvalue()


def test_choices_inside_the_text_are_marked(plain, write):
    write("a.ql", 'start\n ---\n  See <choice station="start">the well</choice> there.\n')
    assert "See the well[1] there." in plain("a.ql")


def test_a_save_may_be_named_like_a_file(plain, cave):
    out = plain(cave, lines=["1", "save cave.ql", "save b.json", "undo", "load cave.ql", "load b.json"])
    assert out.count("Gold: 4") == 3


def test_a_name_too_long_for_a_file_asks_again(plain, cave):
    assert "Tea." in plain(cave, lines=[f"load {'x' * 300}", "2"])


@pytest.mark.parametrize(
    ("flags", "lines", "promised"),
    [((), ["1"], True), ((), ["1", "undo"], False), ((), ["2"], False), (("--save", "a.json"), ["1"], False)],
)
def test_continuing_is_promised_only_where_it_will_be_offered(plain, cave, capsys, flags, lines, promised):
    plain(cave, *flags, lines=lines)
    assert ("again to continue" in capsys.readouterr().err) == promised
