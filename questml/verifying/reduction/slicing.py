"""A copy of a quest without the steps that cannot matter to a search. It rolls the same dice as the whole."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from questml.model.quest import Chapter, Quest
from questml.model.steps import Chain, Choice, Content, Markup, Node, Setter, Station, Step
from questml.verifying.reduction.liveness import Liveness

Kind = TypeVar("Kind", bound=Node)


class Slice:
    """`quest` is the copy. `present` has the `id()` of each branch and setter of the whole quest that is in it."""

    def __init__(self, liveness: Liveness) -> None:
        self._liveness = liveness
        self._whole = liveness.survey.quest
        self._originals: dict[int, Node] = {}
        self._copies: dict[int, Node] = {}
        self.present: set[int] = set()
        self._chapters = {
            name: replace(chapter, stations=tuple(map(self._station, chapter.stations)))
            for name, chapter in liveness.survey.chapters.items()
        }
        self.quest = Quest(self._chapters[""], self._open, self._whole.root)

    def original(self, node: Kind) -> Kind:
        return self._originals.get(id(node), node)  # type: ignore[return-value]

    def copy(self, node: Kind) -> Kind:
        return self._copies.get(id(node), node)  # type: ignore[return-value]

    def _open(self, reference: str, asker: Chapter) -> Chapter | None:
        found = self._whole.find_chapter(reference, self._whole.chapter_or_main(asker.name))
        return found and self._chapters.get(found.name, found)

    def _changed(self, node: Kind, **changes: object) -> Kind:
        copy = self._copies[id(node)] = replace(node, **changes)  # type: ignore[arg-type]
        self._originals[id(copy)] = node
        self.present.add(id(node))
        return copy

    def _station(self, station: Station) -> Station:
        return self._changed(station, steps=self._steps(station.steps))

    def _steps(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        # A setter stays even if nothing reads it, for the range of its number.
        return tuple(
            self._pruned(step) for step in steps if id(step) in self._liveness.kept or isinstance(step, Setter)
        )

    def _content(self, content: Iterable[Content]) -> tuple[Content, ...]:
        liveness = self._liveness
        return tuple(
            self._pruned(each) if isinstance(each, Node) else each
            for each in content
            if (
                id(each) in liveness.kept
                if isinstance(each, Node)
                else liveness.focus.text or liveness.reader.acts(each)
            )
        )

    def _pruned(self, node: Kind) -> Kind:
        match node:
            case Chain():
                kept = [branch for branch in node.branches if id(branch) in self._liveness.kept]
                return self._changed(
                    node, branches=tuple(self._changed(it, steps=self._steps(it.steps)) for it in kept)
                )
            case Markup():
                return self._changed(node, content=self._content(node.content))
            case Choice():
                self.present.update(map(id, node.setters))
                return self._changed(node, label=self._content(node.label))
        self.present.add(id(node))
        return node
