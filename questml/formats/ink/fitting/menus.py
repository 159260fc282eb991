"""Menus. In ink, choices are gathered until play stops. In QML, play waits at the end of each menu.

So where play goes on below a choice or a thread, the menu shares that rest with `+>`, as it does the thread.
"""

from itertools import groupby

from questml.formats.ink import formulas
from questml.formats.ink.fitting.calls import EVERY_STATION, Replacements, names_set_by, unchanged
from questml.formats.ink.fitting.graph import StepGraph, is_link, reach
from questml.formats.ink.formulas import FALSE, TRUE
from questml.formats.ink.lowering.context import LoweringContext
from questml.formats.ink.steps import (
    FlowChoice,
    FlowComment,
    FlowIf,
    FlowLink,
    FlowMark,
    FlowMenu,
    FlowPlace,
    FlowSet,
    FlowStation,
    FlowStep,
    FlowStop,
    blocks_in,
    formulas_in,
    jump,
    when,
)


class MenuFitter:
    """A step is `shared` if it may run for another menu, and is `own` if it may run while no choice waits."""

    def __init__(self, context: LoweringContext) -> None:
        self.context = context
        self.story = context.result
        self.rests: dict[FlowMenu, FlowLink] = {}
        self.ways_out: dict[str, FlowPlace] = {}
        self.shared: dict[FlowStep, None] = {}
        self.own: dict[FlowStep, None] = {}

    def fit(self) -> None:
        if any(is_link(each, "thread") for each in self.story.all_steps()):
            self.story.replace(_threads_as_calls(StepGraph(self.story)))
        for station in self.story.stations:
            _group(station.steps)
        self.graph = StepGraph(self.story)
        self.menus = [each for each in self.graph.next if isinstance(each, FlowMenu)]
        self._end_menus([each for each in self.menus if self._offers(each)])
        if self.graph.threads:
            self._find_shared()
            self._end_menus([each for each in self.menus if each in self.shared and not self._offers(each)])
            self._find_shared()
        for menu in self.menus:
            menu.may_be_shared = menu in self.shared
            menu.may_fall_through = (menu in self.own or not menu.may_be_shared) and not self._always_offers(menu)
        replacements = self._fit_stops()
        self.story.replace(replacements)
        self.story.replace(self._keep_temps())

    def _offers(self, menu: FlowMenu) -> bool:
        return any(
            isinstance(each, FlowChoice) or (isinstance(each, FlowLink) and self.graph.offers(each))
            for each in _offers_in(menu)
        )

    def _end_menus(self, menus: list[FlowMenu]) -> None:
        """After this, a stop follows each."""
        found = Replacements()
        for menu in menus:
            (following,) = self.graph.next[menu]
            end = self._first_action(following)
            if isinstance(end, FlowStop) and end.kind != "end":
                found |= {} if end is following else {menu: [menu, FlowStop(menu.at, end.kind)]}
            else:
                rest = FlowPlace(self.graph.station[menu].place.station, "rest", is_made_up=True)
                self.rests[menu] = FlowLink(end.at, "thread", [rest])
                menu.steps.append(self.rests[menu])
                found[menu] = [menu, FlowStop(menu.at, "out"), FlowMark(end.at, rest)]
        if found:
            self.story.replace(found)
            self.graph = StepGraph(self.story)

    def _first_action(self, step: FlowStep) -> FlowStep:
        def onward(each: FlowStep) -> list[FlowStep]:
            is_idle = isinstance(each, FlowComment) or (isinstance(each, FlowMark) and each.place.is_made_up)
            is_implied = isinstance(each, FlowLink) and each.is_implied
            return self.graph.in_game(each)[:1] if is_idle or is_implied else []

        return list(reach([step], onward))[-1]

    def _find_shared(self) -> None:
        graph = self.graph
        self.shared = reach([each for thread in graph.threads for each in graph.entered(thread)], graph.in_scene)
        starts = [graph.start, *(choice.steps[0] for choice in graph.choices)]
        for call in (each for each in graph.calls if each.kind == "tunnel" and graph.offers(each)):
            starts += [each for end in graph.exits(call) for each in graph.after(call, end)]
        self.own = reach(starts, lambda step: graph.beside(step) if is_link(step, "thread") else graph.in_scene(step))
        for thread in graph.threads:
            for end in (each for each in reach(graph.entered(thread), graph.beside) if is_link(each, "return")):
                self.context.facts.learn(self.context.facts.returns_below_choices, end.at)

    def _always_offers(self, menu: FlowMenu) -> bool:
        """A choice that cannot lead back to its menu is never used up there."""
        loops = self.graph.loops
        choices = [each for each in menu.steps if isinstance(each, FlowChoice)]
        checks = [each.check for each in choices if not each.once or loops[each.steps[0]] is not loops[menu]]
        texts = {each.text for each in checks if formulas.DICE not in each.reads}
        return any(each is TRUE or formulas.negation(each).text in texts for each in checks)

    def _fit_stops(self) -> Replacements:
        """`-> DONE` ends the game, unless it ends a thread or comes below a choice."""
        found = Replacements()
        menu_before = {self.graph.next[menu][0]: menu for menu in self.menus}
        for host in [each for each in self.rests if each.may_fall_through]:
            self._stop_as_its_rest(host, menu_before, found)
        is_sharing = formulas.variable(self.context.names.own("in a thread"), formulas.TRUTH)
        needs_state = False
        sharing_stations = {self.graph.station[each] for each in self.shared}
        for stop in [each for each in self.graph.next if isinstance(each, FlowStop) and each.kind != "end"]:
            menu = menu_before.get(stop)
            is_own = stop in self.own or stop not in self.shared
            if menu and not menu.may_fall_through:
                stop.kind = "out"
            elif stop.kind == "out":
                if stop in self.own and self.graph.station[stop] in sharing_stations:
                    found[stop] = [*found.get(stop, [stop])[:-1], self._way_out(stop)]
            elif is_own and stop in self.shared and not menu:
                end, needs_state = when(stop.at, formulas.negation(is_sharing), FlowStop(stop.at, "end")), True
                stop.kind, found[stop] = "out", [end, *found.get(stop, [stop])]
            else:
                stop.kind = "end" if is_own else "out"
        if needs_state:
            self._keep_state(is_sharing.text[1:-1], found)
        return found

    def _stop_as_its_rest(self, host: FlowMenu, menu_before: dict[FlowStep, FlowMenu], found: Replacements) -> None:
        """With nothing to offer, a menu is an ending if its rest came to `-> DONE`."""
        graph, rests = self.graph, set(self.rests.values())

        def onward(step: FlowStep) -> list[FlowStep]:
            if isinstance(step, FlowLink) and step in rests:
                return graph.entered(step)
            if isinstance(step, FlowMenu) and self._always_offers(step):
                return []
            return graph.beside(step) if is_link(step, "thread") else graph.in_scene(step)

        stops = [
            each for each in reach([self.rests[host]], onward) if isinstance(each, FlowStop) and each.kind != "end"
        ]
        (last,), kinds = graph.next[host], {each.kind for each in stops}
        if kinds == {"done"} and isinstance(last, FlowStop):
            last.kind = "done"
        elif "done" in kinds:
            name = self.context.names.own("came to done")
            for stop in stops:
                step: FlowStep = menu_before.get(stop, stop)
                found.setdefault(step, [FlowSet(stop.at, "state", name, TRUE if stop.kind == "done" else FALSE), step])
            found[last] = [when(last.at, formulas.variable(name, formulas.TRUTH), FlowStop(last.at, "end")), last]

    def _way_out(self, stop: FlowStop) -> FlowLink:
        """At the end of a station that it has shared, play would go back to the menu."""
        name = f"{self.graph.station[stop].place.station} at line {stop.at.line}"
        if name not in self.ways_out:
            self.ways_out[name] = FlowPlace(name)
            self.story.stations.append(
                FlowStation(stop.at.implied(), self.ways_out[name], [FlowStop(stop.at, "out")], [])
            )
        return jump(stop.at, self.ways_out[name])

    def _keep_state(self, name: str, found: Replacements) -> None:
        for menu in self.menus:
            has_threads = any(isinstance(each, FlowLink) for each in _offers_in(menu))
            if has_threads and menu in self.own:
                is_set = [FlowSet(menu.at, "state", name, value) for value in (TRUE, FALSE)]
                found[menu] = [is_set[0], *found.get(menu, [menu]), is_set[1]]
            for choice in _offers_in(menu) if has_threads or menu in self.shared else ():
                if isinstance(choice, FlowChoice):
                    choice.steps.insert(0, FlowSet(choice.at, "state", name, FALSE))

    def _keep_temps(self) -> Replacements:
        """A choice has the temps of the moment when it was offered. So it is offered in a call that restores them."""
        graph, temps, found = self.graph, self.story.temps, Replacements()
        read = {name for step in self.own for each in formulas_in(step) for name in each.reads}
        changed = {name for step in self.shared for name in names_set_by(step)}
        endangered = sorted(changed & temps.keys() & (read | self.story.passed_by_reference))
        callers: dict[FlowStep, set[str]] = {}
        for call in (each for each in graph.calls if endangered and each in self.shared and each.kind == "tunnel"):
            for step in reach(graph.entered(call), graph.in_scene):
                callers.setdefault(step, set()).add(graph.station[call].place.station)
        for menu in self.menus:
            station, offers = graph.station[menu], _offers_in(menu)
            stations = {EVERY_STATION, station.place.station, *callers.get(menu, ())}
            names = [name for name in endangered if temps[name][0] in stations]
            if names and (menu in self.shared or any(isinstance(each, FlowLink) for each in offers)):
                for choice in (each for each in offers if isinstance(each, FlowChoice)):
                    found[choice] = [
                        _offered_in_call(choice, station, [unchanged(choice, n, temps[n][1]) for n in names])
                    ]
        return found


def _offered_in_call(choice: FlowChoice, station: FlowStation, arguments: list[FlowSet]) -> FlowLink:
    at, words = choice.at, ("offer", "menu", "taken")
    outer, inner, taken = (FlowPlace(station.place.station, word, is_made_up=True) for word in words)
    steps = [FlowLink(at, "return", [taken]), FlowMark(at, taken), *choice.steps]
    menu = FlowMenu(at, [FlowChoice(at, choice.place, choice.label, choice.check, choice.once, steps)], False, True)
    call = FlowLink(at, "tunnel", [inner], arguments=arguments)
    station.steps += [FlowMark(at, outer), call, FlowMark(at, inner), menu, FlowStop(at, "out")]
    return FlowLink(at, "thread", [outer])


def _threads_as_calls(graph: StepGraph) -> Replacements:
    """One that offers nothing is a call, if no other play comes to where it stops."""
    stops: dict[FlowLink, list[FlowStop]] = {}
    for thread in (each for each in graph.threads if not graph.offers(each)):
        own, ends = reach(graph.entered(thread), graph.beside), graph.stops_from(graph.entered(thread))
        if all(each in own for each in ends) and not any(is_link(each, "return") for each in own):
            stops[thread] = ends
    while True:
        everything = reach([graph.start], graph.in_game)
        starts = [
            each
            for link in (*graph.calls, *graph.threads)
            if link not in stops and link in everything
            for each in graph.entered(link)
        ]
        others = reach([graph.start, *starts], lambda step: graph.next[step] if step in stops else graph.in_game(step))
        if not (wrong := [thread for thread, ends in stops.items() if not others.keys().isdisjoint(ends)]):
            break
        for thread in wrong:
            del stops[thread]
    for thread in stops:
        thread.kind = "tunnel"
    return {end: [FlowLink(end.at, "return", [])] for ends in stops.values() for end in ends}


def only_offers(step: FlowStep) -> bool:
    if isinstance(step, FlowIf):
        inside = [each for block in blocks_in(step) for each in block if not isinstance(each, FlowComment)]
        return bool(inside) and all(map(only_offers, inside))
    return isinstance(step, FlowChoice) or is_link(step, "thread")


def _offers_in(step: FlowStep) -> list[FlowStep]:
    if isinstance(step, FlowMenu | FlowIf):
        return [offer for block in blocks_in(step) for each in block for offer in _offers_in(each)]
    return [] if isinstance(step, FlowComment) else [step]


def _group(steps: list[FlowStep]) -> None:
    grouped: list[FlowStep] = []
    for may_offer, each in groupby(steps, lambda step: isinstance(step, FlowComment) or only_offers(step)):
        run = list(each)
        offering = [index for index, step in enumerate(run) if may_offer and not isinstance(step, FlowComment)]
        if offering:
            run[offering[0] :] = [menu := FlowMenu(run[offering[0]].at, run[offering[0] :])]
            inner = [block for offer in _offers_in(menu) for block in blocks_in(offer)]
        else:
            inner = [block for step in run for block in blocks_in(step)]
        grouped += run
        for block in inner:
            _group(block)
    steps[:] = grouped
