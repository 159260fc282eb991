"""One pass over a station, which notes its links, its setters and what it reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple, assert_never, cast

from questml.diagnostics import Location
from questml.expressions.nodes import Expression, Literal
from questml.model.mentions import locate_name
from questml.model.quest import Chapter, Place, StyleClass
from questml.model.steps import (
    Alternative,
    AnyNode,
    Branch,
    CallStep,
    Chain,
    Choice,
    Declaration,
    EndStep,
    Include,
    Jump,
    Mark,
    Markup,
    Media,
    Menu,
    Node,
    Option,
    Pattern,
    ReturnStep,
    Setter,
    SharedMenu,
    Station,
    Step,
    Variation,
    children,
)

LinkKind = OneOf["choice", "input", "jump", "goto", "call", "return", "shared", "include"]
LinkStep = Choice | Jump | CallStep | ReturnStep | SharedMenu


@dataclass(eq=False, slots=True)
class StationLink:
    """A way from one station to others, whatever its check says.

    `kind`: in QL a jump is `->>`, a goto `->`, a call `<->`, a return `<- target`, and shared `+>`.
    `conditional`: a check, its own or one around or before it, can keep it from being offered or from firing.
    `how`: its target is `written` out, `computed` from variables, or `back`.
    `targets`: every station that it may lead to, apart from those of `returns`. Links with one computed target share
    one tuple, so work on large quests can be cached by its `id()`.
    `missing`: targets that it may have and that lead nowhere.
    `returns`: it may lead to a station where the player has been, as `back` and `[qmlLastStation]` do.
    `unknown`: its target cannot be told, being typed or counted; `targets` then has all whose ids would fit.
    `marks`: the marks that it may lead to, each after its station, which is among the `targets`.
    """

    node: LinkStep | Include
    kind: LinkKind
    conditional: bool
    how: OneOf["written", "computed", "back"] = "written"
    targets: tuple[SurveyedStation, ...] = ()
    missing: tuple[str, ...] = ()
    returns: bool = False
    unknown: bool = False
    marks: tuple[tuple[SurveyedStation, Mark | Option], ...] = ()

    @property
    def target(self) -> Expression:
        """The template. An include has none."""
        assert not isinstance(self.node, Include)
        assert self.node.target is not None
        return self.node.target

    @property
    def mark(self) -> Mark | Option | None:
        """The one that its target spells out."""
        return self.marks[0][1] if self.marks and self.how == "written" else None

    @property
    def is_offer(self) -> bool:
        """Whether the player takes it."""
        return self.kind in ("choice", "input")


class Use(NamedTuple):
    """Where a name is set or read. `station` is None in a class's style and in a declaration.

    `expression` is the name that a setter or an input sets, or the placeholder that reads. A use is `written` if it
    spells the name out; otherwise it only may mean that name.
    """

    station: SurveyedStation | None
    node: Node | StyleClass
    expression: Expression
    written: bool = True
    read_key: str = ""  # Of a written reading; `occurrence` tells those of one node apart.
    occurrence: int = 0

    @property
    def location(self) -> Location:
        """The range of the name, if it is written; else where its node starts."""
        if self.read_key:
            return locate_name(self.node.location, self.read_key, "variable", "reads", self.occurrence)
        name = written_text(self.expression)
        return locate_name(self.node.location, name, "variable", "sets") if name else self.node.location


class SurveyedStation:
    """A station in its chapter. They are equal only to themselves, as two stations may share an id and so a `place`.

    `links` are its steps with a target, and `nodes` all that it holds, both in the order of the file.
    """

    __slots__ = ("authored", "chapter", "has_marks", "has_options", "links", "nodes", "place")

    def __init__(self, chapter: Chapter, station: Station) -> None:
        self.chapter = chapter
        self.authored = station
        self.place = Place(chapter.name, station.id)
        self.links: list[StationLink] = []
        self.nodes: list[Node] = []
        self.has_marks = self.has_options = False
        for include in station.includes:
            self.nodes += (include, *include.patterns)
        self._note(station.steps, conditional=False)

    @property
    def marks(self) -> dict[str, Mark | Option]:
        """By `name_key`, with the options that have an id."""
        return self.chapter.marks_in(self.authored) if self.has_marks else {}

    def step_lists(self) -> Iterator[tuple[Step, ...]]:
        """Its own steps, then those of each branch and option in it."""
        return (each.steps for each in (self.authored, *self.nodes) if isinstance(each, Station | Branch | Option))

    def __repr__(self) -> str:
        return f"<SurveyedStation {self.place}>"

    def _note(self, nodes: Iterable[Node | Expression], *, conditional: bool) -> bool:
        """Returns whether one of these nodes may keep play from the next."""
        may_leave = False
        for node in nodes:
            if not isinstance(node, Node):
                continue
            self.nodes.append(node)
            if isinstance(node, Setter | Media):
                continue
            self.has_marks |= isinstance(node, Mark | Option) and bool(node.id)
            self.has_options |= isinstance(node, Option | SharedMenu)
            is_optional = isinstance(node, Chain | Option | Variation) or getattr(node, "once", False)
            guarded = (
                conditional
                or may_leave
                or is_optional
                or bool(getattr(node, "check", None) or getattr(node, "needs", None))
            )
            if link := _link(cast(AnyNode, node), guarded):
                self.links.append(link)
            may_leave |= self._note(children(node), conditional=guarded) and not isinstance(node, Option)
            may_leave |= isinstance(node, Jump | CallStep | ReturnStep | EndStep | Menu)
        return may_leave


def _link(node: AnyNode, conditional: bool) -> StationLink | None:
    kind: LinkKind
    match node:
        case Markup() | Chain() | Branch() | Setter() | Media() | Variation() | Alternative() | Menu() | Option():
            return None
        case Choice():
            kind = "choice" if node.input_name is None else "input"
        case Jump():
            kind = "goto" if node.keeps_scene else "jump"
        case CallStep():
            kind = "call"
        case ReturnStep():
            kind = "return"
        case SharedMenu():
            kind = "shared"
        case Mark() | EndStep() | Pattern() | Include() | Station() | Declaration():
            return None
        case _:
            assert_never(node)
    how: OneOf["written", "computed"] = "written" if isinstance(node.target, Literal) else "computed"
    return None if node.target is None else StationLink(node, kind, conditional, how)


def name_set_by(node: object) -> Expression | None:
    return node.name if isinstance(node, Setter) else node.input_name if isinstance(node, Choice) else None


def written_text(template: Expression | None) -> str | None:
    """What a template without placeholders says."""
    return template.value if isinstance(template, Literal) and isinstance(template.value, str) else None


def kind_of(setter: Use) -> str:
    """state, number or string. An input stores a string."""
    return setter.node.kind if isinstance(setter.node, Setter) else "string"
