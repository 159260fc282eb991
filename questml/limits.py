"""Every limit on a quest, with its reason. An error quotes the name, which docs/reference/files.md lists."""

from typing import NamedTuple


class Limit(NamedTuple):
    name: str
    most: int
    unit: str

    def allows(self, amount: int) -> bool:
        return amount <= self.most

    def exceeded_by(self, subject: str) -> str:
        """The message for whatever went past this limit."""
        return f"{subject} has more than {self.most:,} {self.unit} (limit: {self.name})"


# Two million words are about 12 MB.
FILE_SIZE = Limit("file-size", 100_000_000, "bytes")

# These three keep every recursive walk of a quest well inside Python's stack.
NESTING = Limit("nesting", 64, "levels of nesting")
BRACKETS = Limit("brackets", 32, "levels of brackets")
OPERATORS = Limit("operators", 200, "operators")

# A string that doubles in a loop would fill any memory within forty jumps.
STRING_LENGTH = Limit("string-length", 1_000_000, "characters")
SCENE_LENGTH = Limit("scene-length", 10_000_000, "characters")
TURN_TEXT = Limit("turn-text", 200_000_000, "characters of computed text")

# A translation finds out how a string was put together, and there can be very many ways.
PHRASE_STEPS = Limit("phrase-steps", 10_000, "steps")

# Past this, calls are taken never to return.
CALLS = Limit("calls", 1000, "calls in progress")

# Fixed by QML: past this, a chain of jumps counts as endless.
JUMPS = Limit("jumps", 10_000, "jumps")
