"""Stations and what they hold. Locations do not count in equality, so tell equal nodes apart by `id()`.

A `check` of None is true. `classes` is a template that gives class names split at spaces.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import Literal

from questml.diagnostics import Location
from questml.expressions.nodes import Expression
from questml.records import record


@record
class Node:
    """Anything that stands somewhere in a file."""

    location: Location = field(compare=False)


@record
class Markup(Node):
    """An element that only shapes what it holds.

    `kind` is text, emphasis, strong, display, poem, link, break, strong break, table, caption, tr, th or td. A text
    or a table is a step. `attributes` are a link's `to` and `target`, or a cell's `rowspan` and `colspan`.
    """

    kind: str
    check: Expression | None
    classes: Expression | None
    content: tuple[Content, ...]
    attributes: tuple[tuple[str, str], ...] = ()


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
    """A choice, or with `input_name` an input. An empty label shows the language's word for Continue."""

    check: Expression | None
    target: Expression
    classes: Expression | None
    label: tuple[Content, ...]
    setters: tuple[Setter, ...] = ()
    input_name: Expression | None = None
    area: str = ""
    letter: str = ""


@record
class Jump(Node):
    """QML's `choose`."""

    check: Expression | None
    target: Expression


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
    """QML's `in`: an id with `*` at either end, folded as names are."""

    check: Expression | None
    pattern: str

    def matches(self, station_key: str) -> bool:
        core = self.pattern.strip("*")
        if self.pattern.startswith("*"):
            return core in station_key if self.pattern.endswith("*") else station_key.endswith(core)
        return station_key.startswith(core) if self.pattern.endswith("*") else station_key == core


@record
class Include(Node):
    """Runs the station that holds it wherever one of its patterns matches. `process` is after, before or exclusive."""

    check: Expression | None
    process: str
    patterns: tuple[Pattern, ...]


@record
class Station(Node):
    id: str
    resets: bool
    includes: tuple[Include, ...]
    steps: tuple[Step, ...]


Step = Markup | Setter | Choice | Jump | Media | Chain
Content = Expression | Markup | Choice | Media


def children(node: Node) -> tuple[Node | Expression, ...]:
    """The nodes and expressions directly in a node, in the order in which they are worked out."""
    inside: tuple[Node | Expression | None, ...] = ()
    match node:
        case Markup():
            inside = (node.check, node.classes, *node.content)
        case Setter():
            inside = (node.name, node.value, node.minimum, node.maximum)
        case Choice():
            inside = (node.check, node.target, node.input_name, node.classes, *node.label, *node.setters)
        case Jump():
            inside = (node.check, node.target)
        case Media():
            inside = (node.check, node.source, node.classes, node.text)
        case Branch():
            inside = (node.check, *node.steps)
        case Chain():
            inside = node.branches
        case Pattern():
            inside = (node.check,)
        case Include():
            inside = (*node.patterns, node.check)
        case Station():
            inside = (*node.includes, *node.steps)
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
