"""QL that can be read, but not as its author meant it. The rules on links name these causes, not their effects."""

from questml.analysis.shapes import is_exact
from questml.analysis.sites import Link, Site
from questml.analysis.strings import outline
from questml.diagnostics import Location
from questml.formats import format_of
from questml.formats.ql.spelling import split_check, split_sign
from questml.model.steps import Include

_SENTENCE_ENDS = (".", "!", "?", "…", ",", '"', "”")


def is_ql(location: Location) -> bool:
    """Whether what starts here is written in QL's own signs, as a QL file may hold XML too."""
    source, line, column = location
    return not source.line(line).startswith("<", column - 1) and format_of(source) == "ql"


def is_unindented_step(site: Site) -> bool:
    """Any line that is not indented starts a station, even `--> hall`. An id such as `_intro` is taken as meant."""
    kind, rest = split_sign(site.station.id)
    return bool(kind) and rest[:1] in ("", " ") and is_ql(site.station.location)


def may_be_unindented_text(site: Site) -> bool:
    return " " in site.station.id and site.station.id.endswith(_SENTENCE_ENDS) and is_ql(site.station.location)


def target_before_check(link: Link, site: Site) -> str | None:
    """`hall`, of a link that leads nowhere because `hall ?[key]` lacks a space and so is all target."""
    if link.targets or link.returns or isinstance(link.node, Include):
        return None
    target, _, check = (each.strip() for each in outline(link.node.target).partition("?"))
    if not (target and check and is_ql(link.node.location)):
        return None
    return target if not is_exact(check) or site.chapter.find(target) or site.chapter.means_back(target) else None


def meant_targets(site: Site) -> list[str]:
    """Where it would lead but for these slips."""
    targets = [target for link in site.links if (target := target_before_check(link, site))]
    if is_unindented_step(site):
        targets.append(split_check(split_sign(site.station.id)[1])[0])
    return targets
