"""The prover alone, without the games and the search that would find most faults first, against naive search."""

from random import Random

from questml import ReadError, loads
from questml.analysis import survey
from questml.model.steps import Choice, Option, walk
from questml.verifying.budget import Meter, ProofBudget
from questml.verifying.claims import Obstacle
from questml.verifying.reasoning.evidence import Evidence
from questml.verifying.reasoning.prover import QuestProver
from questml.verifying.reasoning.settling import Settler, trap_doubts
from questml.walks.rules import Rules, parse_rule
from tests.verifying.naive import Naive
from tests.verifying.test_against_naive_search import played

EFFORT = 300_000


def rules_for(quest, written):
    rules = []
    for kind, text in written:
        try:
            rules.append(parse_rule(quest, kind, text))
        except ReadError:
            continue
    return rules


def rules_that_just_fail(quest, naive):
    """Each is broken by a position that naive search came to, and by as few others as can be."""
    random, written = Random(0), []
    for name, (low, high) in list(naive.ranges.items())[:3]:
        written += [("always", f"[{name}] < {high!r}"), ("always", f"[{name}] > {low!r}")]
    for position, _ in naive.positions[1:][-2:]:
        values = sorted(position.variables().items())
        checks = [
            f"[{name}]" if value is True else f"[{name}] = {value!r}"
            for name, value in random.sample(values, min(4, len(values)))
        ]
        written.append(("never", " and ".join([*checks, f"[qmlStation] = '{position.place}'"])))
    positions = [position for position, _ in naive.positions[1:]]
    rules = rules_for(quest, [each for each in written if "e+" not in each[1] and "e-" not in each[1]])
    return [rule for rule in rules if any(is_broken(rule, position) for position in positions)]


def is_broken(rule, position):
    try:
        return bool(rule.evaluate(position)) == (rule.kind == "never")
    except Exception:
        return False


def compare(source, written_rules, most_turns=1000, effort=EFFORT, seconds=600):
    """Gives what was proved, and what naive search shows to be true."""
    quest = loads(source, "ql")
    own = rules_for(quest, written_rules)
    naive = Naive(quest, Rules(own), most_turns=most_turns)
    planted = rules_that_just_fail(quest, naive)
    meter = Meter(ProofBudget(seconds=seconds))
    prover = QuestProver(quest, Rules([*own, *planted]), meter)
    found = {kind for kind, _ in naive.first}
    scenes_break = {rule for rule in own for kind, cause in naive.first if kind == "rule" and rule.text in cause}
    faults = {
        "error": "error" in found,
        "dead-end": "dead-end" in found,
        **{rule: rule in scenes_break for rule in own if rule.kind not in ("reach", "ending")},
        **{rule: "goal" in found for rule in own[:1] if rule.kind == "reach"},
        **{rule: "rule" in found for rule in own if rule.kind == "ending" and len(own) == 1},
        **dict.fromkeys(planted, True),
    }
    proved = {each for each in faults if not prover.guesser.refute(prover.spots_of(each), effort) and not prover.lost}
    assert [getattr(each, "text", each) for each in proved if faults[each]] == []
    if not prover.lost:
        check_nodes(quest, prover, naive)
    faults["trap"] = naive.is_complete and bool(naive.traps())
    if not prover.lost and not next(trap_doubts(prover, 5 * effort), None):
        assert not faults["trap"]
        proved.add("trap")
    if naive.is_complete:
        check_traps_found(quest, naive, meter, effort)
    true = {each for each, fails in faults.items() if not fails} if naive.is_complete else set()
    return proved, true


def check_nodes(quest, prover, naive):
    for node in walk(site.authored for site in survey(quest).stations):
        if id(node) in (naive.offered if isinstance(node, Choice | Option) else naive.ran):
            assert prover.spots_of(node), node.location.line
    for kind, station in naive.first:
        assert kind != "ending" or any(str(each) == station and prover.spots_of(each) for each in prover.system.spots)


def check_traps_found(quest, naive, meter, effort):
    if not naive.traps():
        return
    evidence = Evidence(quest, Rules(), meter)
    Settler(evidence, {"trap": Obstacle("")}).settle_traps(effort)
    for failure in evidence.failures.values():
        if failure.kind == "trap":
            number = naive.numbers[naive.key(played(quest, failure.witness).position), None]
            reached = [number]
            for each in reached:
                reached += {to for _, chances in naive.moves[each] for to in chances if to}.difference(reached)
            assert not any(map(naive.is_ending, reached))
