"""Small quests, and a short way to search them, for the tests of this folder."""

import questml
from questml.testing.search.phases import FAILURES, Search, budget_for
from questml.walks.comparing import Against
from questml.walks.judging import diagnose
from questml.walks.rules import Rules, parse_rule

MARKET = """\
start
    % coins = 7
    ->> stall
stall
    ---
        You have [coins] coins.
    --> stall ? [coins] > 0
        Buy a pear
        % coins = [coins] - 3
    --> fountain
        Make a wish
    --> home
        Go home
fountain
    % luck = {random 1, 6}
    ---
        Your luck is [luck].
    ==> echo
        @ name = wish
        Whisper
echo
    ---
        The water says: [wish]
    --> stall
        Walk back
home
    ---
        That was the market.
"""


def ql(text):
    return questml.loads(text, "ql")


def rules_of(quest, *lines):
    return Rules(parse_rule(quest, *line.split(" ", 1)) for line in lines)


def failures_in(text, *rules, old=None, runs=60, seed=1, stop_at=None):
    """The failures that a search finds, shortest first. With `stop_at`, it ends at the first of that kind."""
    quest = ql(text)
    return _failures(quest, rules_of(quest, *rules), old and Against(ql(old)), runs, seed, stop_at)


def differences_in(quest, old):
    return _failures(quest, Rules(), Against(old), 4, 1, "difference")


def _failures(quest, rules, against, runs, seed, stop_at):
    search = Search(quest, rules, against, seed, budget_for(runs, None))
    search.explore(stop_at)
    search.shorten(moves=8000)
    ways = [node.witness for finding, node in search.player.best.items() if finding.kind in FAILURES]
    found = [failure for way in dict.fromkeys(ways) for failure in diagnose(quest, way, rules, against)]
    return sorted(found, key=lambda failure: failure.witness.cost)
