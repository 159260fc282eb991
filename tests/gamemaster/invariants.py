"""What must hold for any text at all. The property tests and the fuzzer both check it."""

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from questml.gamemaster.completion import GameCompleter
from questml.gamemaster.errors import GameError
from questml.gamemaster.events import describe
from questml.gamemaster.interpreter import Block, Interpreter, Step
from questml.gamemaster.limits import VAL_SIZE
from questml.gamemaster.prompt import status
from questml.gamemaster.repl import Repl

FAULTS = ("unknown", "card", "turn", "mana", "ready", "field", "target", "creature", "ability", "limit", "syntax")


def snapshot(game):
    players = [
        (player.name, player.life, player.mana, player.val, [(each, each.damage, each.ready) for each in player.field])
        for player in game.players
    ]
    return players, dict(game.cards), list(game.definitions), game.turn, game.active, game.over


def check_any_text(text):
    interpreter = Interpreter()
    game, repl = interpreter.game, Repl(interpreter)
    at_first = snapshot(game)
    for number, line in enumerate(text.split("\n"), 1):
        list(GameCompleter(interpreter).get_completions(Document(line[: len(line) * 2 // 3]), CompleteEvent()))
        before, was_block = snapshot(game), interpreter.block
        for outcome in repl.enter(line):
            if isinstance(outcome, GameError):
                _check_error(outcome, number)
                assert snapshot(game) == before
                assert interpreter.block is was_block or was_block is Block.CARDS
            elif isinstance(outcome, Step):
                outcome.output.encode()
                assert all(describe(outcome.events))
                assert not outcome.is_query or snapshot(game) == before
        if repl.finished:
            break
    for error in repl.close():
        _check_error(error, number)
    assert all(player.life >= 0 and player.mana >= 0 for player in game.players)
    assert all(player.val.bit_length() <= VAL_SIZE.most for player in game.players)
    assert all(creature.alive for creature in game.creatures())
    assert "\x1b" not in status(game, "")
    game.journal.roll_back(0)
    assert snapshot(game) == at_first


def _check_error(error, last_line):
    assert any(word in error.message for word in FAULTS), error.message
    for diagnostic in error.diagnostics:
        assert 1 <= diagnostic.location.line <= last_line
        assert diagnostic.location.excerpt()
