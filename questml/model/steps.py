"""Stations and what they hold. Locations do not count in equality, so tell equal nodes apart by `id()`.

A `check` of None is true. `classes` is a template that gives class names split at spaces.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import Literal, assert_never, cast

from questml.diagnostics import Location
from questml.expressions.nodes import Expression
from questml.records import record

# The variable of an input that names none.
INPUT_NAME = "qmlInput"


@record
class Node:
    """Anything that stands somewhere in a file."""

    location: Location = field(compare=False)


@record
class Markup(Node):
    """An element that only shapes what it holds.

    `kind` is text, emphasis, strong, display, poem, link, break, strong break, glue, paragraph, table, caption, tr,
    th or td. A text, a table or a paragraph's start is a step. `attributes` are a link's `to` and `target`, or a cell's
    `rowspan` and `colspan`.
    """

    kind: str
    check: Expression | None
    classes: Expression | None
    content: tuple[Content, ...]
    attributes: tuple[tuple[str, str], ...] = ()


@record
class Alternative(Node):
    """One part of a variation."""

    content: tuple[Content, ...]


@record
class Variation(Node):
    """Text that shows one of its parts. Only the kind `if` has a `condition`, and then one or two parts."""

    kind: Literal["if", "first", "cycle", "any", "shuffle"]
    condition: Expression | None
    parts: tuple[Alternative, ...]


@record
class Setter(Node):
    """Gives a name a value. `name` is a template; only a number has bounds."""

    kind: Literal["state", "number", "string"]
    name: Expression
    value: Expression
    minimum: Expression | None = None
    maximum: Expression | None = None


@record
class Choice(Node):
    """A choice, or with `input_name` an input. An empty label shows the language's word for Continue.

    While `needs` is false it is greyed, and shows its `hint`. `was` has its former labels.
    """

    check: Expression | None
    target: Expression
    classes: Expression | None
    label: tuple[Content, ...]
    setters: tuple[Setter, ...] = ()
    input_name: Expression | None = None
    area: str = ""
    letter: str = ""
    once: bool = False
    needs: Expression | None = None
    hint: tuple[Content, ...] = ()
    was: tuple[str, ...] = ()


@record
class Option(Node):
    """A choice that holds its own steps. One without a label is taken when its menu offers nothing else.

    An `id` marks the start of its steps. `was` has its former ids and labels.
    """

    check: Expression | None
    classes: Expression | None
    label: tuple[Content, ...]
    steps: tuple[Step, ...]
    once: bool = False
    needs: Expression | None = None
    hint: tuple[Content, ...] = ()
    id: str = ""
    was: tuple[str, ...] = ()
    letter: str = ""


@record
class SharedMenu(Node):
    """QL's `+>`: the offers of another station join this menu."""

    check: Expression | None
    target: Expression


@record
class Menu(Node):
    """A run of steps that only offer, with an option or a shared menu among them. The visit waits at its end."""

    steps: tuple[Step, ...]


@record
class Mark(Node):
    """A place in a station. One without an id only ends a menu or a chain."""

    id: str
    was: tuple[str, ...] = ()


@record
class Jump(Node):
    """QL's `->>` or, if it `keeps_scene`, `->`."""

    check: Expression | None
    target: Expression
    keeps_scene: bool = False


@record
class CallStep(Node):
    check: Expression | None
    target: Expression
    arguments: tuple[Setter, ...] = ()


@record
class ReturnStep(Node):
    check: Expression | None
    target: Expression | None = None


@record
class EndStep(Node):
    """`title` is a template, and may be empty."""

    check: Expression | None
    title: Expression


@record
class Declaration(Node):
    """A name with the value and bounds that it has until play changes them. `was` has its former names."""

    setter: Setter
    was: tuple[str, ...] = ()
    label: str = ""
    achievement: str = ""


@record
class Media(Node):
    """An image, music or an embed. `carries_on` is QML's `default`."""

    kind: Literal["image", "music", "embed"]
    check: Expression | None
    source: Expression
    classes: Expression | None = None
    text: Expression | None = None
    carries_on: bool = False
    loop: bool = False
    merge: bool = False


@record
class Branch(Node):
    """An `if`, or an `else`."""

    check: Expression | None
    steps: tuple[Step, ...]


@record
class Chain(Node):
    """Adjacent branches, of which the first true one runs."""

    branches: tuple[Branch, ...]


@record
class Pattern(Node):
    """QML's `in`: an id with `*` at either end, folded as names are. It may start with `chapter:`."""

    check: Expression | None
    pattern: str


def fits_pattern(pattern: str, key: str) -> bool:
    core = pattern.strip("*")
    if pattern.startswith("*"):
        return core in key if pattern.endswith("*") else key.endswith(core)
    return key.startswith(core) if pattern.endswith("*") else key == core


@record
class Include(Node):
    """Runs the station that holds it wherever one of its patterns matches. `process` is after, before or exclusive.

    It works in its own chapter or, `everywhere`, in all. `exceptions` are patterns too, and stop it from firing.
    """

    check: Expression | None
    process: str
    patterns: tuple[Pattern, ...]
    everywhere: bool = False
    exceptions: tuple[str, ...] = ()


@record
class Station(Node):
    """`screen` is its name if players can look at it at any scene. `was` has its former ids."""

    id: str
    resets: bool
    includes: tuple[Include, ...]
    steps: tuple[Step, ...]
    screen: str = ""
    was: tuple[str, ...] = ()


# A step that may have a check.
CheckedStep = Markup | Choice | Option | SharedMenu | Jump | CallStep | ReturnStep | EndStep | Media
Step = CheckedStep | Setter | Chain | Menu | Mark
Content = Expression | Markup | Variation | Choice | Media
AnyNode = Step | Variation | Alternative | Branch | Pattern | Include | Station | Declaration


def children(node: Node) -> tuple[Node | Expression, ...]:  # noqa: C901 (a case for each kind)
    """The nodes and expressions directly in a node, in the order in which they are worked out."""
    inside: tuple[Node | Expression | None, ...] = ()
    node = cast(AnyNode, node)
    match node:
        case Markup():
            inside = (node.check, node.classes, *node.content)
        case Setter():
            inside = (node.name, node.value, node.minimum, node.maximum)
        case Choice():
            words = (*node.label, *node.hint)
            inside = (node.check, node.needs, node.target, node.input_name, node.classes, *words, *node.setters)
        case Jump() | SharedMenu() | ReturnStep():
            inside = (node.check, node.target)
        case Media():
            inside = (node.check, node.source, node.classes, node.text)
        case Branch():
            inside = (node.check, *node.steps)
        case Chain():
            inside = node.branches
        case Station():
            inside = (*node.includes, *node.steps)
        case Option():
            inside = (node.check, node.needs, node.classes, *node.label, *node.hint, *node.steps)
        case Menu():
            inside = node.steps
        case Variation():
            inside = (node.condition, *node.parts)
        case Alternative():
            inside = node.content
        case CallStep():
            inside = (node.check, node.target, *node.arguments)
        case EndStep():
            inside = (node.check, node.title)
        case Pattern():
            inside = (node.check,)
        case Include():
            inside = (*node.patterns, node.check)
        case Declaration():
            inside = (node.setter,)
        case Mark():
            pass
        case _:
            assert_never(node)
    return tuple(each for each in inside if each is not None)


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """These nodes and all that they hold, in the order of the file."""
    waiting = list(nodes)[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += [child for child in reversed(children(node)) if isinstance(child, Node)]


def expressions_of(node: Node) -> list[Expression]:
    """A node's own expressions and templates, without those of the nodes in it."""
    return [child for child in children(node) if not isinstance(child, Node)]
