"""One pass over a station, which notes its links, its setters and what it reads."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

from questml.diagnostics import Location
from questml.expressions.nodes import Expression, Literal
from questml.model.mentions import locate_name
from questml.model.quest import Chapter, Place, StyleClass
from questml.model.steps import Branch, Chain, Choice, Include, Jump, Markup, Media, Node, Setter, Station, children


@dataclass(eq=False, slots=True)
class StationLink:
    """A way from one station to others, whatever its check says.

    `conditional`: a check, its own or one around or before it, can keep it from being offered or from firing.
    `how`: its target is `written` out, `computed` from variables, or `back`.
    `targets`: every station that it may lead to, apart from those of `returns`. Links with one computed target share
    one tuple, so work on large quests can be cached by its `id()`.
    `missing`: targets that it may have and that lead nowhere.
    `returns`: it may lead to a station where the player has been, as `back` and `[qmlLastStation]` do.
    `unknown`: its target cannot be told, being typed or counted; `targets` then has all whose ids would fit.
    """

    node: Choice | Jump | Include
    kind: OneOf["choice", "input", "jump", "include"]
    conditional: bool
    how: OneOf["written", "computed", "back"] = "written"
    targets: tuple[SurveyedStation, ...] = ()
    missing: tuple[str, ...] = ()
    returns: bool = False
    unknown: bool = False


class Use(NamedTuple):
    """Where a name is set or read. `station` is None in a class's style.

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

    `links` are its choices, inputs and jumps, and `nodes` all that it holds, both in the order of the file.
    """

    __slots__ = ("authored", "chapter", "links", "nodes", "place")

    def __init__(self, chapter: Chapter, station: Station) -> None:
        self.chapter = chapter
        self.authored = station
        self.place = Place(chapter.name, station.id)
        self.links: list[StationLink] = []
        self.nodes: list[Node] = []
        for include in station.includes:
            self.nodes += (include, *include.patterns)
        self._note(station.steps, conditional=False)

    def __repr__(self) -> str:
        return f"<SurveyedStation {self.place}>"

    def _note(self, nodes: Iterable[Node | Expression], *, conditional: bool) -> bool:
        """Returns whether one of these nodes may jump."""
        may_jump = False
        for node in nodes:
            if not isinstance(node, Node):
                continue
            self.nodes.append(node)
            if isinstance(node, Setter | Media):
                continue
            assert isinstance(node, Markup | Choice | Jump | Chain | Branch)
            guarded = conditional or may_jump or isinstance(node, Chain) or node.check is not None
            if isinstance(node, Choice | Jump):
                self.links.append(_link(node, guarded))
            may_jump |= isinstance(node, Jump) or self._note(children(node), conditional=guarded)
        return may_jump


def _link(node: Choice | Jump, conditional: bool) -> StationLink:
    kind: OneOf["choice", "input", "jump"]
    kind = "jump" if isinstance(node, Jump) else "choice" if node.input_name is None else "input"
    return StationLink(node, kind, conditional, "written" if isinstance(node.target, Literal) else "computed")


def name_set_by(node: object) -> Expression | None:
    return node.name if isinstance(node, Setter) else node.input_name if isinstance(node, Choice) else None


def written_text(template: Expression | None) -> str | None:
    """What a template without placeholders says."""
    return template.value if isinstance(template, Literal) and isinstance(template.value, str) else None


def kind_of(setter: Use) -> str:
    """state, number or string. An input stores a string."""
    return setter.node.kind if isinstance(setter.node, Setter) else "string"
