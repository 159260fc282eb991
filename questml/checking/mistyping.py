"""QL that can be read, but not as its author meant it. The rules on links name these causes, not their effects."""

from questml.analysis.stations import StationLink, SurveyedStation
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import is_exact
from questml.diagnostics import Location
from questml.formats import format_of
from questml.formats.ql.spelling import split_check, split_sign
from questml.model.quest import Quest

_SENTENCE_ENDS = (".", "!", "?", "…", ",", '"', "”")


def is_ql(location: Location) -> bool:
    """Whether what starts here is written in QL's own signs, as a QL file may hold XML too."""
    start = location.source.line(location.line)[location.column - 1 :]
    return not (start.startswith("<") and start[1:2].isalpha()) and format_of(location.source) == "ql"


def is_unindented_step(station: SurveyedStation) -> bool:
    """Any line that is not indented starts a station, even `--> hall`. An id such as `_intro` is taken as meant."""
    kind, rest = split_sign(station.authored.id)
    is_step = (kind and rest[:1] in ("", " ")) or station.authored.id.startswith(("+ ", "* ", "= "))
    return bool(is_step) and is_ql(station.authored.location)


def may_be_unindented_text(station: SurveyedStation) -> bool:
    return (
        " " in station.authored.id and station.authored.id.endswith(_SENTENCE_ENDS) and is_ql(station.authored.location)
    )


def target_before_check(link: StationLink, station: SurveyedStation) -> str | None:
    """`hall`, of a link that leads nowhere because `hall ?[key]` lacks a space and so is all target."""
    if link.targets or link.returns:
        return None
    target, _, check = (each.strip() for each in outline(link.target).partition("?"))
    if not (target and check and is_ql(link.node.location)):
        return None
    return target if not is_exact(check) or station.chapter.find(target) or station.chapter.means_back(target) else None


def meant_targets(station: SurveyedStation, quest: Quest) -> list[str]:
    """Where it would lead but for these mistakes."""
    targets = [target for link in station.links if (target := target_before_check(link, station))]
    for link in station.links:
        if not (link.targets or link.returns):
            overlong = quest.overlong_target(outline(link.target), station.chapter)
            targets += overlong[:1] if overlong else ()
    if is_unindented_step(station) and split_sign(station.authored.id)[0]:
        targets.append(split_check(split_sign(station.authored.id)[1])[0])
    return targets
