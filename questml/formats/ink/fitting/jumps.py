"""Taking out the jumps and marks that QML does without, as it goes on below a menu or a branch by itself."""

from questml.formats.ink.formulas import TRUE
from questml.formats.ink.steps import (
    FlowChoice,
    FlowComment,
    FlowIf,
    FlowLink,
    FlowMark,
    FlowMenu,
    FlowPlace,
    FlowStation,
    FlowStep,
    FlowStop,
    FlowStory,
    blocks_in,
    formulas_in,
    jump,
    leaves,
    replace_each,
    walk,
)


def fit_jumps(story: FlowStory) -> None:
    read = {name for step in story.all_steps() for each in formulas_in(step) for name in each.reads}
    _drop_unreachable(story, read)
    for station in story.stations:
        _fit_station(station)
    _drop_unreachable(story, read)
    if not any(isinstance(each, FlowStop) for each in story.all_steps()):
        # Only in a quest with an ending is running out of content a dead end.
        at = story.stations[0].at.implied()
        story.stations.append(FlowStation(at, FlowPlace("no ending"), [FlowStop(at, "end")], []))


def _is_implied(step: FlowStep) -> bool:
    if isinstance(step, FlowLink):
        return step.is_implied
    return isinstance(step, FlowStop) and not step.is_written


def _drop_unreachable(story: FlowStory, read: set[object]) -> None:
    """Only what the writer did not write. A mark stays if a link leads there, or if its visits are `read`."""
    has_dropped = True

    def drop(steps: list[FlowStep]) -> None:
        nonlocal has_dropped
        kept, has_left = [], False
        for step in steps:
            if isinstance(step, FlowMark) and step.place.is_made_up and step.place not in used:
                continue
            if has_left and _is_implied(step):
                has_dropped = True
                continue
            for block in blocks_in(step):
                drop(block)
            kept.append(step)
            has_left = leaves(step) or (has_left and isinstance(step, FlowComment))
        steps[:] = kept

    while has_dropped:
        has_dropped = False
        used = read.union(*(each.places for each in story.all_steps() if isinstance(each, FlowLink)))
        for station in story.stations:
            drop(station.steps)


def _fit_station(station: FlowStation) -> None:
    end = FlowPlace(station.place.station, "dead end", is_made_up=True)
    stops = {each for each in walk(station.steps) if isinstance(each, FlowStop) and each.kind == "out"}
    replace_each(station.steps, lambda step: [jump(step.at, end)] if step in stops else [step])
    station.steps.append(FlowMark(station.at, end))
    _fit_block(station.steps, set(), end)


def _fit_block(steps: list[FlowStep], below: set[FlowPlace], end: FlowPlace) -> None:
    """`below` has the places that play comes to by running off the end of these steps."""
    kept: list[FlowStep] = []
    for before, step in reversed(list(zip([None, *steps], steps, strict=False))):
        if isinstance(step, FlowLink) and _is_implied(step):
            if step.places[0] in below or (
                isinstance(before, FlowMenu) and step.places == [end] and _may_wait(before, below, end)
            ):
                continue
            below = set(step.places)
        elif isinstance(step, FlowMark):
            below = {step.place, *(below if step.place.is_made_up and step.place.mark.isalpha() else ())}
        elif not isinstance(step, FlowComment):
            _fit_inside(step, below, end)
            below = set()
        kept.append(step)
    steps[:] = reversed(kept)


def _fit_inside(step: FlowStep, below: set[FlowPlace], end: FlowPlace, *, in_menu: bool = False) -> None:
    for block in blocks_in(step):
        if isinstance(step, FlowMenu) or (in_menu and isinstance(step, FlowIf)):
            for each in block:
                _fit_inside(each, below, end, in_menu=True)
        else:
            _fit_block(block, below, end)


def _may_wait(menu: FlowMenu, below: set[FlowPlace], end: FlowPlace) -> bool:
    """Whether the menu can do without a stop below it. One that may run out gets a fallback that stops."""
    if menu.may_fall_through:
        if menu.may_be_shared or not any(_leads_to(each, below) for each in menu.steps):
            return False
        place = FlowPlace(end.station, "choice", is_made_up=True)
        menu.steps.append(FlowChoice(menu.at.implied(), place, None, TRUE, False, [jump(menu.at, end)]))
    return True


def _leads_to(step: FlowStep, places: set[FlowPlace]) -> bool:
    is_jump = isinstance(step, FlowLink) and _is_implied(step) and step.places[0] in places
    return is_jump or any(_leads_to(each, places) for block in blocks_in(step) for each in block)
