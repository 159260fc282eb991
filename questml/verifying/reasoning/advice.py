"""Why a claim is still open, and the rule that would probably settle it, in a writer's words."""

from questml.analysis import survey
from questml.core.keys import VISITS
from questml.expressions.values import as_text
from questml.verifying.claims import Obstacle, Subject
from questml.verifying.reasoning.guessing import cubes_of
from questml.verifying.reasoning.prover import QuestProver
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep
from questml.verifying.symbolic.system import Spot
from questml.verifying.symbolic.terms import Term

_DOUBTS = {
    "error": "a turn may fail here",
    "dead-end": "the game may stop here with nothing to choose",
    "trap": "a player may be unable to get from here to an ending",
}
_NOT_FOLLOWED = (
    "play could not be followed from here: a target or a name cannot be listed, or calls or includes go too deep; "
    "write it out, or keep what it is made of to a few values"
)
_OPPOSITES = {"<=": ">", ">=": "<", "=": "<>"}


def not_followed(prover: QuestProver) -> Obstacle:
    return Obstacle(_NOT_FOLLOWED, prover.lost[0][1].location)


def obstacle_at(prover: QuestProver, subject: Subject, spots: list[Spot]) -> Obstacle:
    step, sighting = spots[0]
    location = sighting.location or step.location
    if not isinstance(subject, str) and subject.kind == "reach":
        return Obstacle(
            "no way there was found, nor ruled out; record one with `questml play --record`", subject.location
        )
    if spots[0] in prover.jump_loops.endless:
        return Obstacle("a loop of jumps may not end; count its rounds, and leave it when they are too many", location)
    check, reason = sighting.check, _DOUBTS[subject] if isinstance(subject, str) else "the rule may be broken here"
    # To ask for the rule itself would be no help, so this looks for where its variables were last changed.
    if not isinstance(subject, str) and (earlier := _last_change(prover, spots)):
        step, check = earlier
        location, reason = step.location, "the rule may be broken from here"
    return Obstacle(f"{reason}, though no way to that was found", location, _rule_against(prover, step, check))


def _last_change(prover: QuestProver, spots: list[Spot]) -> tuple[CodeStep, Term] | None:
    step, sighting = spots[0]
    if not prover.system.is_of_memory(sighting.check):
        return None
    steps, seen = [step], {step}
    for each in steps:
        for source, transition in prover.system.entering[each]:
            before = transition.before(sighting.check)
            check = terms.all_of([transition.guard, before])
            if before is not sighting.check and not prover.invariants.rules_out(source, check):
                return source, check
            if before is sighting.check and source not in seen:
                seen.add(source)
                steps.append(source)
    return None


def _rule_against(prover: QuestProver, step: CodeStep, check: Term) -> str:
    for cube in cubes_of(prover.system, check):
        words = [text for each in cube if (text := _written(prover, terms.negation(each)))]
        if words and step.start and not prover.invariants.rules_out(step, terms.all_of(cube)):
            return f"at {step.start.place}: {' or '.join(words)}"
    return ""


def _written(prover: QuestProver, term: Term) -> str:
    """Empty for what no writer can name."""
    parts = [_written(prover, part) for part in term.parts]
    if not all(parts):
        return ""
    match term.kind:
        case "constant":
            return as_text(float(term.detail)) if abs(term.detail) < terms.LARGEST_EXACT else ""
        case "variable":
            return _name(prover, term)
        case "not" if (inner := term.parts[0]).kind in _OPPOSITES:
            return parts[0].replace(f" {inner.kind} ", f" {_OPPOSITES[inner.kind]} ")
        case "not":
            return f"not {parts[0]}"
        case "and":
            return f"({' and '.join(parts)})"
        case "<=" | ">=" | "=":
            number = _written(prover, terms.constant(term.detail))
            return number and f"{parts[0]} {term.kind} {number}"
        case "max" | "min":
            return f"{{{term.kind} {', '.join(parts)}}}"
        case "*":
            return f"({parts[0]}) * ({parts[1]})"
        case "sum":
            offset, factors = term.detail
            words = [
                (by, each if abs(by) == 1 else f"{as_text(float(abs(by)))} * {each}")
                for by, each in zip(factors, parts, strict=True)
            ]
            words += [(offset, as_text(float(abs(offset))))] if offset else []
            return " ".join(f"{'-' if by < 0 else '+'} {each}" for by, each in words).removeprefix("+ ")
    return ""


def _name(prover: QuestProver, variable: Term) -> str:
    key = prover.system.key_of.get(variable, " ")
    if key.startswith(VISITS):
        return f"[visits({key.removeprefix(VISITS).lstrip(':')})]"
    if key.startswith(" ") or variable in prover.system.tags:
        return ""
    name = survey(prover.quest).names.get(key)
    return f"[{name.spelling if name else key}]"
