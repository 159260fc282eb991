"""Telling without a search that two versions play alike, as a quest and its conversion to another format do."""

from pathlib import PurePath

from questml.analysis import Survey, survey
from questml.analysis.values.shapes import ANYTHING
from questml.expressions import nodes
from questml.model.quest import Quest
from questml.model.steps import Include, expressions_of


def is_copy(new: Quest, old: Quest) -> bool:
    """Equal chapters play alike, unless it matters what their files are called, or which lie beside them."""
    one, other = survey(new), survey(old)
    if one.chapters != other.chapters or one.unreadable or other.unreadable:
        return False
    if PurePath(new.main.source.name).stem == PurePath(old.main.source.name).stem:
        return not _may_hold(one, (ANYTHING,))
    return not _may_hold(one, (ANYTHING, ":"))


def _may_hold(read: Survey, marks: tuple[str, ...]) -> bool:
    """Whether the shape of a target, or of a station whose visits are counted, has one of these marks."""
    for site in read.stations:
        targets = [link.node.target for link in site.links if not isinstance(link.node, Include) and link.node.target]
        parts = (part for node in site.nodes for each in expressions_of(node) for part in nodes.walk(each))
        targets += [part.station for part in parts if isinstance(part, nodes.Visits)]
        if any(mark in shape for each in targets for shape in read.strings.printed(each, site) for mark in marks):
            return True
    return False
