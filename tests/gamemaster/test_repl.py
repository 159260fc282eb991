import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from questml.gamemaster import prompt
from questml.gamemaster.completion import GameCompleter
from questml.gamemaster.interpreter import Interpreter
from questml.gamemaster.repl import Repl
from tests.gamemaster.duels import Duel, opening, spell


@pytest.fixture
def repl(cli, write):
    """Pipe lines into the REPL, after a file that ends in Ida's turn."""
    file = write("a.gm", opening(spell("Half", "Discard a card. Gain 1 life. Sacrifice this.", cost=1)))
    return lambda *lines: cli("game-master", file, "--repl", stdin="\n".join(lines))


def test_piped_lines_run_without_a_prompt(cli):
    lines = "\ufeff" + opening().replace("\n", "\r\n") + '> Cast "Jab" on Max\n> Cast "Count"'
    assert cli("game-master", stdin=lines) == (0, "2\n", "")


def test_a_refused_move_changes_nothing_and_the_next_line_is_read(repl):
    status, out, err = repl('> Cast "Count"', '> Cast "Half"', "< Nothing", '> Cast "Count"', "< Ida")
    assert (status, out) == (0, "00\nIDA\nLIFE  = 20\nFIELD =\nMANA  = 10\nVAL   = 0\n\n")
    assert err.startswith("<stdin>:2: error: ")
    assert "\n<stdin>:3: error: unknown query" in err


def test_a_faulty_card_does_not_take_its_neighbours_with_it(repl):
    status, out, err = repl(
        "CARDS", '"Bad"', spell("Good", "Discard 2."), '"Worse"', "_", '> Cast "Good"', "CARDS", '"Z"'
    )
    assert (status, out) == (0, "00\n")
    assert [line.split(" error")[0] for line in err.splitlines() if "has no Type" in line] == [
        "<stdin>:2:",
        "<stdin>:8:",
        "<stdin>:12:",
    ]


@pytest.mark.parametrize("word", ["quit", "(quit)", " (EXIT) ; bye"])
def test_leaving(repl, word):
    assert repl('> Cast "Count"', word, "< Turn") == (0, "0\n", "")


def test_the_end_of_the_game_ends_the_repl(repl):
    assert repl(*['> Cast "Bolt" on Max'] * 4, "< Turn", "prose") == (0, "", "")


def test_a_file_that_fails_or_ends_the_game_is_not_followed_by_the_repl(cli, write):
    assert cli("game-master", write("a.gm", "nonsense"), "--repl", stdin="< Turn")[:2] == (1, "")
    ended = write("b.gm", opening() + '> Cast "Bolt" on Max\n' * 4)
    assert cli("game-master", ended, "--repl", stdin="< Turn") == (0, "", "")


def test_undo_passes_over_lines_that_changed_nothing(repl):
    jab, count = '> Cast "Jab" on Max', '> Cast "Count"'
    _, out, err = repl(jab, jab, count, "< Turn", "undo", count, "UNDO", count, "undo", count)
    assert out == "4\n10\n200\n"
    assert err == f"Took back: {jab}\n" * 2 + "There is nothing to undo.\n"


def test_a_player_may_be_called_like_a_command(repl):
    assert repl("PLAYERS", "Undo", "_", "TURN 4", "undo", "< Mana") == (0, "IDA:  10\nMAX:  0\nUndo:  4\n", "")
    assert "> Summon" in repl("help").err


@pytest.fixture
def typing(tmp_path, monkeypatch):
    """Press keys at the prompt, then Ctrl-D. Gives the entries that came of it."""
    monkeypatch.setattr(prompt, "user_state_path", lambda *_, **__: tmp_path / "state")

    def typing(keys, interpreter=None):
        repl = Repl(interpreter or Interpreter())
        entries = []
        with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
            pipe.send_text(keys + "\x04")
            for entry in prompt.Prompt(repl.interpreter).entries():
                entries.append(entry)
                list(repl.enter(entry))
        return entries

    return typing


def test_lists_are_one_entry_and_turns_run_line_by_line(typing):
    entries = typing("players\rIda\r\rMax\r__\rTURN 1\rIda\rjunk\x03_\rCARDS\rquit\r")
    assert entries == ["players\nIda\n\nMax\n__", "TURN 1", "Ida", "_", "CARDS\nquit"]


def test_tab_takes_the_first_offer_and_then_the_next(typing):
    assert typing("cas\t bo\t\t on m\t\r", Duel().interpreter) == ['> Cast "Bolt" on MAX']


def test_undo_takes_back_a_whole_block(typing):
    interpreter = Interpreter()
    typing("PLAYERS\rIda\r_\rPLAYERS\rMax\rZed\r_\rundo\r", interpreter)
    assert ([player.name for player in interpreter.game.players], interpreter.block) == (["Ida"], None)


def test_history_is_kept_between_runs(typing, tmp_path):
    typing("> Turn 7\r")
    assert list(prompt._history(tmp_path / "state" / "game-master-history").load_history_strings()) == ["> Turn 7"]


def test_the_prompt_works_where_history_cannot_be_written(typing, tmp_path):
    (tmp_path / "state").write_text("a file, not a folder")
    assert typing("> Turn 7\r") == ["> Turn 7"]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("pl", ["PLAYERS", "< Players"]),
        ("su", ["> Summon"]),
        ("un", ["undo"]),
        ("> a", ["> Activate", "> Attack"]),
        ("<m", ["<Mana"]),
        ("< old", ["< Old Max"]),
        ("> Summon ", ['> Summon "Moth"', '> Summon "Boar"', '> Summon "Keg"']),
        ('> cast "bo', ['> cast "Boar"', '> cast "Bolt"']),
        ("> Cast j", ['> Cast "Jab"']),
        ("> Trigger ", ['> Trigger "Keg"']),
        ('> Cast "Jab"', []),
        ('> Cast "Jab" on old m', ['> Cast "Jab" on Old Max']),
        ('> Cast "Jab" on ', ['> Cast "Jab" on "Moth"', '> Cast "Jab" on IDA', '> Cast "Jab" on Old Max']),
        ('> Attack with "', ['> Attack with "Moth"']),
        ("> Start i", ["> Start IDA"]),
        ("> Start ; i", []),
        ("TURN 1\ni", ["TURN 1\nIDA"]),
        ("CARDS\nco", ["CARDS\nCost: "]),
        ("CARDS\ntype: s", ["CARDS\nType: spell"]),
        ("PLAYERS\ni", []),
    ],
)
def test_completion(typed, completed):
    duel = Duel(players=["IDA", "Old Max"])
    duel.play('Summon "Moth"')
    offers = GameCompleter(duel.interpreter).get_completions(Document(typed), CompleteEvent())
    assert [typed[: len(typed) + offer.start_position] + offer.text for offer in offers] == completed


def test_the_status_bar():
    duel = Duel()
    duel.play('Cast "Bolt" on Max')
    assert prompt.status(duel.game, "hint").splitlines() == [
        "Turn 10 | hint",
        "* IDA: life 20, mana 9, val 64 '@'",
        "  MAX: life 14, mana 0, val -6",
    ]


def test_the_status_bar_keeps_the_active_player_among_many():
    duel = Duel(players="ABCDEF")
    duel.play("Start F")
    heading, *players = prompt.status(duel.game, "").splitlines()
    assert ("2 more" in heading, [line[:3] for line in players]) == (True, ["  A", "  B", "  C", "* F"])
