"""Looking at a position without playing on: the value of an expression there, and the styles of its classes."""

from collections.abc import Callable

from questml.core.program import Program
from questml.engine.clock import Clock, stopped_clock
from questml.engine.dice import SeededDice
from questml.engine.position import Position
from questml.engine.run import Run
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Expression
from questml.expressions.values import Fault, Value, as_text, name_key
from questml.model.quest import Quest


def evaluator(
    quest: Quest, node: Expression, clock: Clock = stopped_clock, *, sees_marks: bool = False
) -> Callable[[Position], Value]:
    """Works out an expression, as the first chapter would, at any position. That may raise Fault.

    Its dice are its own, so looking never changes a game. If it `sees_marks`, a mark of the position's station needs
    no station's name.
    """
    evaluate = Compiler("").compile(node).value

    def value_at(position: Position) -> Value:
        run = Run(Program.of(quest), position, SeededDice(0), clock)
        if sees_marks and (here := run.program.at(position.place)) and here.marks:
            run.routine = here
        return evaluate(run)

    return value_at


def class_styles(quest: Quest, position: Position, clock: Clock = stopped_clock) -> dict[str, str]:
    """The CSS of each class by its `name_key`, after that of the classes that it inherits.

    A chapter has the first chapter's classes unless it redefines them. A style that cannot be worked out is empty.
    """
    chapter = quest.chapter_or_main(position.place.chapter)
    classes = {name_key(each.name): each for each in (*quest.main.classes, *chapter.classes)}
    own = {}
    for key, style_class in classes.items():
        try:
            own[key] = as_text(evaluator(quest, style_class.css, clock)(position)).strip("; ")
        except Fault:
            own[key] = ""

    def lineage(key: str) -> list[str]:
        """From the class that counts least to the class itself, each once."""
        found: dict[str, None] = {}
        waiting = [key]
        while waiting:
            if (name := waiting.pop()) in classes and name not in found:
                found[name] = None
                waiting += map(name_key, classes[name].inherits)
        return list(reversed(found))

    return {key: "; ".join(filter(None, (own[name] for name in lineage(key)))) for key in classes}
