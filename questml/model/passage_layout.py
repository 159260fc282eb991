"""Where the core makes room for a translation."""

from questml.expressions.nodes import Expression

# The kinds of box around a passage, and around what a die or a variation has given in it.
PASSAGE, OUTCOME = "passage", "outcome"


class PassageLayout:
    """Where the passages of a quest are, whatever the language. Nodes and their content go by `id()`.

    `spans`: for content, the start, end and number of each passage in it.
    `slots`: for a part of a variation that a die or a counter picks, and for a choice or an image in a passage.
    `templates`: for one with dice, by its content and index: its parts, each with its slot if it rolls.
    """

    def __init__(self) -> None:
        self.spans: dict[int, list[tuple[int, int, int]]] = {}
        self.slots: dict[int, str] = {}
        self.templates: dict[tuple[int, int], list[tuple[Expression, str]]] = {}
