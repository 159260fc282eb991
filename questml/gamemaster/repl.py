"""A game that is typed in: it goes on after an error, and has `undo`, `help` and `quit`."""

from collections.abc import Iterator

from questml.diagnostics import Source
from questml.files.source import source_from_text
from questml.gamemaster.errors import GameError, Place, shortened
from questml.gamemaster.interpreter import Block, Interpreter, Step
from questml.gamemaster.words import bare

COMMANDS = {"undo": "take back the last change", "help": "list what can be typed", "quit": "leave"}

_HELP = """\
PLAYERS           then a name on each line, then ____
CARDS             then for each card "Name", Type:, Cost:, Stats: and Effect:, then ____
TURN 3            then a player's name to start their turn, actions and queries, then ____

> Turn 3          > Start Ann's turn              > End turn
> Summon "Rat"    > Cast "Spark" on Bo            > Activate "Rat" on "Owl" owned by Bo
> Trigger "Rat"   > Attack Bo with "Rat", "Ox"    > Attack "Owl" with "Rat"

< Life   < Mana   < Val   < Field   < Creatures   < Turn   < Players   < Cards   < Ann

n damage to a player adds 2^n to the dealer's val and takes n from the victim's.
Gain n multiplies val by 2^n, pay n by -n, and a sacrifice makes it 0.
Draw prints val as a character, discard as a number.

undo takes back the last change. quit leaves."""

# A string is a remark to the user.
Outcome = Step | GameError | str


class _Transcript(Source):
    """A source that grows a line at a time."""

    def __init__(self) -> None:
        super().__init__("", "<stdin>")
        self._lines: list[str] = []

    def add(self, line: str) -> Place:
        self._lines.append(line)
        return Place(self, len(self._lines))

    def line(self, number: int) -> str:
        return self._lines[number - 1]


class Repl:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self._journal = interpreter.game.journal
        self._transcript = _Transcript()
        self._changes: list[tuple[int, str]] = []  # For each entry that changed something: the mark before, and it.
        self._left = False

    @property
    def finished(self) -> bool:
        return self._left or self.interpreter.game.over

    def enter(self, entry: str) -> Iterator[Outcome]:
        """Run one or more lines, which `undo` will take back together."""
        remembered = False
        for line in source_from_text(entry).text.removesuffix("\n").split("\n"):
            place, mark = self._transcript.add(line), self._journal.mark()
            if is_farewell(line):
                self._left = True
            elif self._is_command(line, "undo"):
                remembered = False
                yield self._undo()
            elif self._is_command(line, "help"):
                yield _HELP
            else:
                yield self._run(place)
            if self._journal.mark() > mark and not remembered:
                self._changes.append((mark, line.strip()))
                remembered = True
            if self.finished:
                return

    def close(self) -> Iterator[Outcome]:
        """The input has ended."""
        try:
            self.interpreter.close_block()
        except GameError as error:
            yield error

    def _run(self, place: Place) -> Outcome:
        try:
            return self.interpreter.run_line(place)
        except GameError as error:
            return error

    def _is_command(self, line: str, command: str) -> bool:
        """A player may be called Undo or Help, and the name then comes first."""
        if bare(line).casefold() != command or self.interpreter.block is Block.PLAYERS:
            return False
        names = (player.name.casefold() for player in self.interpreter.game.players)
        return self.interpreter.block is not Block.TURN or command not in names

    def _undo(self) -> str:
        if not self._changes:
            return "There is nothing to undo."
        mark, line = self._changes.pop()
        self._journal.roll_back(mark)
        return f"Took back: {shortened(line)}"


def is_farewell(line: str) -> bool:
    return bare(line).casefold() in ("quit", "(quit)", "(exit)")
