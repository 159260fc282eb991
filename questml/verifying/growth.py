"""Why a search did not finish: what made its positions so many, and what the writer can do about that."""

from collections import Counter
from collections.abc import Iterator, Sequence

from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM, OWN, PICKED, VISITS, own_parts
from questml.diagnostics import Diagnostic, Location
from questml.model.steps import Setter
from questml.verifying.reduction.facts import ORDER
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.search.turns import MANY_FALLS

_MOST_NAMED = 5
_MANY_VALUES = 12
_MANY_NAMES = 8


def explain_growth(search: BreadthFirstSearch) -> Iterator[Diagnostic]:
    slots = search.version.slots
    counts = {key: len(slot.values) - 1 for key, slot in slots.items() if slot and slot.mask and key != PICKED}
    largest = [key for key in sorted(counts, key=lambda key: -counts[key]) if counts[key] >= _MANY_VALUES]
    for key in largest[:_MOST_NAMED]:
        yield _note(*_blame(search, key, counts[key]))
    names = [key for key in counts if not key.startswith(" ")]
    if len(names) >= _MANY_NAMES and not largest:
        listed = ", ".join(f"[{name}]" for name in names[:_MOST_NAMED])
        cure = "where one has done its work, set it to the same value for all players"
        yield _note(f"{len(names)} variables can matter, such as {listed}, and each multiplies the positions; {cure}")
    remembering = Counter(own_parts(key)[0] for key in counts if key.startswith(OWN))
    for station, count in remembering.most_common(_MOST_NAMED):
        if count >= _MANY_NAMES and (site := search.version.survey.at(station)):
            what = f'"{station}" remembers {count} once-only options, marks or texts, and each multiplies the positions'
            yield _note(f"{what}; let fewer of them be open at a time", site.authored.location)
    if search.unfinished_falls > MANY_FALLS:
        place = search.stepper.point_at(search.packed[min(search.done, len(search.packed) - 1)]).place
        site = search.version.survey.at(place) if place else search.version.survey.start
        turn = f'a turn from "{place}"' if place else "the first turn"
        cure = "roll fewer or smaller dice, or put a jump between them"
        yield _note(f"the dice of {turn} can fall in too many ways; {cure}", site.authored.location if site else None)


def _note(message: str, location: Location | None = None) -> Diagnostic:
    return Diagnostic(location.source.worded(message) if location else message, location, "note", "growth")


def _blame(search: BreadthFirstSearch, key: str, count: int) -> tuple[str, Location | None]:
    if key == ORDER:
        return f"states came true in {count:,} different orders; use {{states …}} only in text", None
    if key.startswith((VISITS, ALL_VISITS)):
        station = "*" if key == ALL_VISITS else key.removeprefix(VISITS).lstrip(":")
        return f"[qmlVisits({station})] took {count:,} values; compare it only with small, written numbers", None
    if key.startswith(OWN):
        place, own = own_parts(key)
        site = search.version.survey.at(place)
        what = f"[visits({place}.{own.partition(' ')[2]})]" if own.startswith("mark ") else f'a text in "{place}"'
        cure = "compare it only with small, written numbers" if own.startswith("mark ") else "give it fewer parts"
        return f"{what} took {count:,} values; {cure}", site.authored.location if site else None
    if key.startswith((MINIMUM, MAXIMUM)):
        _, bound, number = key.split(" ", 2)
        return f"the {bound} of [{number}] took {count:,} values; write it as a number", None
    name = search.version.survey.names.get(key)
    setters = [use.node for use in name.setters] if name else []
    counting = [op.origin for op in search.version.liveness.ranges.counting(key)]
    is_number = all(isinstance(each, Setter) and each.kind == "number" for each in setters)
    cure = _number_cure(search, key, setters) if is_number else "keep it to a few written texts"
    location = (counting or setters)[0].location if setters else None
    return f"[{name.spelling if name else key.strip()}] took {count:,} values; {cure}", location


def _number_cure(search: BreadthFirstSearch, key: str, setters: Sequence[object]) -> str:
    has_min, has_max = (any(getattr(each, bound) for each in setters) for bound in ("minimum", "maximum"))
    if has_min and has_max:
        is_whole = search.version.liveness.ranges.held(key).whole
        return "bring its min and max closer, or " + ("change it in larger steps" if is_whole else "keep it whole")
    if has_min or has_max:
        return f"bound it by giving a setter a {'max' if has_min else 'min'} too"
    return "bound it by giving a setter a min and a max"
