"""The limits on a Game-master program. docs/reference/game-master.md lists them."""

from questml.limits import Limit

# Fixed by the language.
NUMBER_LENGTH = Limit("number-length", 9, "digits")
VAL_SIZE = Limit("val-size", 65_536, "binary digits")
ACTION_OUTPUT = Limit("action-output", 1_000_000, "characters")

# Clauses times players can be billions in a small file, and each effect is kept until the action has succeeded.
ACTION_EFFECTS = Limit("action-effects", 100_000, "effects")
