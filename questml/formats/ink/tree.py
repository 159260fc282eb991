"""An ink story as it is written. Nodes are told apart by identity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from questml.diagnostics import Location


@dataclass(eq=False)
class InkNode:
    at: Location


@dataclass(eq=False)
class InkConstant(InkNode):
    value: bool | int | float


@dataclass(eq=False)
class InkString(InkNode):
    content: list[InkNode]


@dataclass(eq=False)
class InkName(InkNode):
    """A variable, a constant, a list's item, or a place whose visits are counted."""

    path: list[str]


@dataclass(eq=False)
class InkAddress(InkNode):
    """`-> place` as a value."""

    path: list[str]


@dataclass(eq=False)
class InkItems(InkNode):
    """`(a, b)`. With one name, these may also be plain brackets."""

    names: list[InkName]


@dataclass(eq=False)
class InkOperation(InkNode):
    operator: str
    operands: list[InkNode]


@dataclass(eq=False)
class InkCall(InkNode):
    name: str
    arguments: list[InkNode]


@dataclass(eq=False)
class InkText(InkNode):
    text: str


@dataclass(eq=False)
class InkSign(InkNode):
    kind: Literal["line end", "glue", "declaration"]


@dataclass(eq=False)
class InkComment(InkNode):
    text: str


@dataclass(eq=False)
class InkTag(InkNode):
    content: list[InkNode]


@dataclass(eq=False)
class InkPrint(InkNode):
    expression: InkNode


@dataclass(eq=False)
class InkLogic(InkNode):
    """A line with `~`. Only `temp` and `set` have a `name`."""

    kind: Literal["temp", "set", "return", "call"]
    value: InkNode | None
    name: str = ""


class InkBranch(NamedTuple):
    at: Location
    test: InkNode | None
    content: list[InkNode]


@dataclass(eq=False)
class InkCondition(InkNode):
    """With a `subject` it is a switch, and each test is compared with that."""

    subject: InkNode | None
    branches: list[InkBranch]


@dataclass(eq=False)
class InkSequence(InkNode):
    kind: Literal["stopping", "cycle", "once"]
    is_shuffled: bool
    parts: list[list[InkNode]]


@dataclass(eq=False)
class InkDivert(InkNode):
    """A `return` is `->->`, and has a path only if it leads elsewhere."""

    kind: Literal["divert", "tunnel", "thread", "return"]
    path: list[str]
    arguments: list[InkNode]


@dataclass(eq=False)
class InkGather(InkNode):
    depth: int
    name: str


@dataclass(eq=False)
class InkChoice(InkNode):
    """`* start[inside]after`."""

    depth: int
    name: str
    once: bool
    conditions: list[InkNode]
    start: list[InkNode]
    inside: list[InkNode]
    after: list[InkNode]
    is_fallback: bool


class InkParameter(NamedTuple):
    name: str
    is_reference: bool


@dataclass(eq=False)
class InkFlow(InkNode):
    """A knot, a stitch or a function; or, without a parent, the top of the story."""

    name: str = ""
    parent: InkFlow | None = None
    parameters: list[InkParameter] = field(default_factory=list)
    is_function: bool = False
    content: list[InkNode] = field(default_factory=list)
    comments: list[InkComment] = field(default_factory=list)  # Those above it.
    children: dict[str, InkFlow] = field(default_factory=dict)
    labels: dict[str, InkGather | InkChoice] = field(default_factory=dict)
    temps: dict[str, Location] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"{self.parent.name}.{self.name}" if self.parent and self.parent.name else self.name

    def is_within(self, other: InkFlow) -> bool:
        return self is other or self.parent is other


@dataclass(eq=False)
class InkDeclaration(InkNode):
    """A `VAR`, a `CONST` or a `LIST`, with the comments above it. Only a list has `numbers`, for its items."""

    keyword: str
    name: str
    value: InkNode
    written: str  # The value.
    comments: list[InkComment]
    numbers: dict[str, int] = field(default_factory=dict)


@dataclass
class InkStory:
    """`flows` has the top first, and then all others in the order of the files."""

    flows: list[InkFlow]
    declarations: dict[str, InkDeclaration] = field(default_factory=dict)
    externals: dict[str, Location] = field(default_factory=dict)
    addressed: set[str] = field(default_factory=set)  # The first name of each `-> place` that is a value.


def is_line_end(node: InkNode) -> bool:
    return isinstance(node, InkSign) and node.kind == "line end"


def walk(nodes: Iterable[object]) -> Iterator[InkNode]:
    """These nodes and all in them."""
    for node in nodes:
        if type(node) is InkText or type(node) is InkSign:  # Most are, so this saves much time.
            yield node
        elif isinstance(node, InkNode):
            yield node
            yield from walk(vars(node).values())
        elif node and isinstance(node, (list, InkBranch)):
            yield from walk(node)
