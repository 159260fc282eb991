"""Tunnels that return while choices wait. QML's `<-` cannot, so these keep the way back in a variable."""

from questml.formats.ink import formulas
from questml.formats.ink.fitting.calls import EVERY_STATION, Replacements
from questml.formats.ink.fitting.graph import StepGraph, reach
from questml.formats.ink.lowering.context import LoweringContext
from questml.formats.ink.steps import FlowLink, FlowMark, FlowPlace, FlowSet


def tunnels_as_jumps(context: LoweringContext, graph: StepGraph) -> Replacements:
    found = Replacements()
    for end in graph.links:
        if end.kind == "return" and end.at in context.facts.returns_below_choices and end not in found:
            found |= _as_jumps(context, graph, end)
    return found


def _as_jumps(context: LoweringContext, graph: StepGraph, first: FlowLink) -> Replacements:
    """Of all the calls and returns that go with this one."""
    ends, calls = {first: None}, dict[FlowLink, None]()
    while more := [each for each in graph.calls if each not in calls and not ends.keys().isdisjoint(graph.exits(each))]:
        calls |= dict.fromkeys(more)
        ends |= dict.fromkeys(end for call in more for end in graph.exits(call))
    if not calls:
        return {}
    after_calls = reach([each for call in calls for each in graph.next[call]], graph.in_this_call)
    is_own = any(call.arguments and graph.station[call].place in call.places for call in calls)
    if is_own or not ends.keys().isdisjoint(after_calls):
        why = "its tunnel can call itself, and return in a thread or while a choice above it waits"
        context.refuse(f"this ->-> cannot be translated, as {why}; return from inside a choice", first.at)
        return {}
    name = context.names.own(f"way back from {graph.station[first].place.station}")
    context.result.temps[name] = EVERY_STATION, "string"
    found, ways_back = Replacements(), []
    for call in calls:
        back = FlowPlace(graph.station[call].place.station, "back", is_made_up=True)
        context.result.name(back)
        ways_back.append(back)
        setting = FlowSet(call.at, "string", name, formulas.string(back.seen_from("")))
        jump = FlowLink(call.at, "goto", call.places, call.computed, written=call.written)
        found[call] = [*call.arguments, setting, jump, FlowMark(call.at, back)]
    for end in ends:
        way_back = None if end.places else formulas.variable(name, formulas.TEXT)
        found[end] = [FlowLink(end.at, "goto", end.places or ways_back, way_back, written=end.written)]
    return found
