"""The REPL's prompt on a terminal: editing, history, whole blocks as one entry, and the status bar."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.filters import has_completions, is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import Output

from questml.diagnostics import printable
from questml.gamemaster.completion import GameCompleter, block_after
from questml.gamemaster.errors import shortened
from questml.gamemaster.events import brief
from questml.gamemaster.game import Game, Player, character_of
from questml.gamemaster.interpreter import Block, Interpreter
from questml.gamemaster.repl import is_farewell

_PLAYERS_SHOWN = 4


class Prompt:
    def __init__(self, interpreter: Interpreter, output: Output | None = None) -> None:
        self._interpreter = interpreter
        keys = KeyBindings()
        keys.add("enter", filter=~is_searching)(self._on_enter)
        keys.add("tab", filter=~has_completions)(_complete_at_once)
        self._session: PromptSession[str] = PromptSession(
            lambda: "turn: " if interpreter.block is Block.TURN else "duel: ",
            multiline=True,
            prompt_continuation="  ... ",
            key_bindings=keys,
            completer=GameCompleter(interpreter),
            history=_history(user_state_path("questml", appauthor=False) / "game-master-history"),
            bottom_toolbar=self._toolbar,
            output=output,
        )

    def entries(self) -> Iterator[str]:
        """What is typed, up to Ctrl-D. Ctrl-C drops the entry that was begun."""
        with suppress(EOFError):
            while True:
                with suppress(KeyboardInterrupt):
                    yield self._session.prompt()

    def _unfinished_block(self) -> Block | None:
        """The list of players or cards that is being typed. A TURN block runs line by line instead."""
        block = block_after(self._interpreter.block, self._session.default_buffer.document.lines)
        return block if block and block.declares else None

    def _on_enter(self, event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if self._unfinished_block() and not is_farewell(buffer.document.current_line):
            buffer.newline(copy_margin=False)
        else:
            buffer.validate_and_handle()

    def _toolbar(self) -> str:
        block = self._unfinished_block()
        return status(
            self._interpreter.game, f"____ ends {block.value}" if block else "Tab completes | help | undo | quit"
        )


def _complete_at_once(event: KeyPressEvent) -> None:
    """Tab takes the first offer even before the menu has opened. The usual binding loses so quick a Tab."""
    buffer = event.current_buffer
    if offers := list(buffer.completer.get_completions(buffer.document, CompleteEvent(completion_requested=True))):
        buffer.complete_state = CompletionState(buffer.document, offers)
        buffer.go_to_completion(0)


def status(game: Game, hint: str) -> str:
    """The turn, then a line for each player. Among many, the active one is always shown."""
    shown = game.players[:_PLAYERS_SHOWN]
    if game.active and game.active not in shown:
        shown[-1] = game.active
    hidden = len(game.players) - len(shown)
    heading = f"Turn {game.turn} | {f'{hidden} more in < Players | ' if hidden else ''}{hint}"
    return printable("\n".join([heading, *(_player_status(player, player is game.active) for player in shown)]))


def _player_status(player: Player, is_active: bool) -> str:
    character = character_of(player.val)
    val = f"{brief(player.val)} {character!r}" if character and character.isprintable() else brief(player.val)
    return (
        f"{'*' if is_active else ' '} {shortened(player.name, 20)}: life {player.life}, mana {player.mana}, val {val}"
    )


def _history(path: Path) -> History:
    """Kept in the file, if that can be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a+b").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
