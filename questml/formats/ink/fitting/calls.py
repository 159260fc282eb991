"""What ink's stack of calls does, and QML must be told: a temp outlasts a call that uses the same one."""

from functools import cache

from questml.formats.ink import formulas
from questml.formats.ink.fitting.graph import StepGraph, reach
from questml.formats.ink.lowering.context import LoweringContext
from questml.formats.ink.lowering.expressions import CHOICE_COUNT
from questml.formats.ink.steps import FlowLink, FlowSet, FlowStep, formulas_in

Replacements = dict[FlowStep, list[FlowStep]]
# As the station of a temp.
EVERY_STATION = "*"


def fit_calls(context: LoweringContext, graph: StepGraph) -> Replacements:
    _warn_of_unset_temps(context, graph)
    return _keep_temps(context, graph) | _count_at_returns(context, graph) | _drop_unread_counts(context, graph)


def names_set_by(step: FlowStep) -> list[str]:
    settings = step.arguments if isinstance(step, FlowLink) else [step]
    return [str(each.name) for each in settings if isinstance(each, FlowSet)]


def unchanged(link: FlowStep, name: str, setter: str) -> FlowSet:
    """As an argument, it has the return give the name this value back."""
    return FlowSet(link.at, setter, name, formulas.variable(name, frozenset()))


def _warn_of_unset_temps(context: LoweringContext, graph: StepGraph) -> None:
    """ink then takes 0, or a temp of that name from another knot. QML takes what this one held last."""
    functions = {each.place.station: each.steps[0] for each in context.result.stations if each.is_function}
    for (flow, station, written), temp in context.facts.temps.items():
        start = functions.get(station) if flow.is_function else graph.entries.get(context.names.places[flow])
        if start and all(each.name != written for each in flow.parameters):
            for step in _reading_unset(graph, start, temp.name)[:1]:
                why = f'play may come here before the temp "{written}" is set, which may then differ from ink\'s'
                context.warn(f"{why}; set it at the top of its knot, or make it a VAR", step.at)


def _reading_unset(graph: StepGraph, start: FlowStep, temp: str) -> list[FlowStep]:
    def is_temp(name: object) -> bool:
        return name == temp or (isinstance(name, str) and name.startswith(f"{temp} has "))

    def onward(step: FlowStep) -> list[FlowStep]:
        if isinstance(step, FlowSet) and is_temp(step.name):
            return []
        return [each for each in graph.in_this_call(step) if graph.station[each] is graph.station[start]]

    return [step for step in reach([start], onward) if any(any(map(is_temp, each.reads)) for each in formulas_in(step))]


def _keep_temps(context: LoweringContext, graph: StepGraph) -> Replacements:
    temps, found = context.result.temps, Replacements()
    with_temps = {station for station, _ in temps.values()}

    @cache
    def effects(entry: FlowStep, is_thread: bool) -> tuple[set[str], set[str]]:
        steps = reach([entry], graph.in_scene if is_thread else graph.in_game)
        return {graph.station[each].place.station for each in steps}, {n for each in steps for n in names_set_by(each)}

    for link in (*graph.calls, *graph.threads):
        here, is_thread = graph.station[link].place.station, link.kind == "thread"
        changed: set[str] = set()
        for entry in graph.entered(link) if here in with_temps else ():
            stations, names = effects(entry, is_thread)
            changed |= names if here in stations else set()
        passed = set(names_set_by(link))
        changed = changed | passed if is_thread else changed - passed
        kept = [
            unchanged(link, name, temps[name][1]) for name in sorted(changed & temps.keys()) if temps[name][0] == here
        ]
        if not is_thread:
            link.arguments += kept
        elif kept or link.arguments:
            found[link], link.arguments = _around_thread(context, link, kept), []
    return found


def _around_thread(context: LoweringContext, thread: FlowLink, kept: list[FlowSet]) -> list[FlowStep]:
    """`+>` has no arguments, so temps wait under names with the depth of the thread in them."""
    if not kept:
        return [*thread.arguments, thread]
    depth, one = context.names.own("depth of threads"), formulas.number(1)
    before: list[FlowStep] = [FlowSet(thread.at, "number", depth, one, "add")]
    after: list[FlowStep] = []
    for each in kept:
        waiting = f"kept {each.name} at [{depth}]"
        before.append(FlowSet(thread.at, each.setter, waiting, each.value))
        after.append(FlowSet(thread.at, each.setter, each.name, formulas.variable(waiting, frozenset())))
        after.append(FlowSet(thread.at, "state", waiting, formulas.FALSE))
    return [*before, *thread.arguments, thread, *after, FlowSet(thread.at, "number", depth, one, "subtract")]


def _count_at_returns(context: LoweringContext, graph: StepGraph) -> Replacements:
    """`->-> target` enters a knot only if the caller is outside it."""
    found = Replacements()
    for end in (each for each in graph.links if each.entering):
        callers = [call.flow for call in graph.calls if call.flow and end in graph.exits(call)]
        for flow, counting in end.entering:
            are_inside = {caller.is_within(flow) for caller in callers}
            if len(are_inside) > 1:
                why = f'whether this visit to "{flow.path}" counts depends on the caller'
                context.refuse(f"this ->-> cannot be translated, as {why}; divert after the call", end.at)
            found |= {step: [] for step in counting if True in are_inside}
    return found


def _drop_unread_counts(context: LoweringContext, graph: StepGraph) -> Replacements:
    """Choices are counted only where CHOICE_COUNT may follow in the same scene."""
    if "CHOICE_COUNT" not in context.facts.calls:
        return {}
    name = context.names.own(CHOICE_COUNT)
    readers = [step for step in graph.next if any(name in each.reads for each in formulas_in(step))]
    settings = {step: step for step in graph.next if isinstance(step, FlowSet) and step.name == name}

    def earlier(step: FlowStep) -> list[FlowStep]:
        return [] if step in settings and not settings[step].operation else graph.preceding[step]

    needed = reach(readers, earlier)
    return {step: [] for step in settings if step not in needed}
