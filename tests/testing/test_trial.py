import pytest

from questml.testing.trial import Plan, Trial
from questml.verifying.for_tests import settle


def report_on(path, *flags, solver=settle):
    trial = Trial(Plan(path, runs=10, rule_flags=flags, solver=solver))
    return trial.report([trial.search([])])


@pytest.mark.parametrize(
    ("flag", "kinds"),
    [(("reach", "attic:box"), ["unreached"]), (("never", "attic:box"), []), (("at", "attic:box: 1"), ["idle-rule"])],
)
def test_a_rule_may_name_a_chapter_that_nothing_leads_to(write, flag, kinds):
    write("attic.ql", "box\n")
    report = report_on(write("house.ql", "start\n    --> bed\nbed\n"), flag)
    assert [failure.kind for failure in report.failures] == kinds


@pytest.mark.parametrize(("link", "missed"), [("", []), ("    ->> cellar:start ? 0\n", ['station "cellar:start"'])])
def test_a_chapter_s_start_is_to_be_covered_only_if_a_link_leads_there(write, link, missed):
    write("cellar.ql", "start\n    --> stairs\nstairs\n")
    report = report_on(write("house.ql", f"start\n{link}    --> cellar:stairs\n"))
    assert [str(item) for item in report.coverage.missed()] == missed


SHOP = """\
start
    % gold = 5
    ->> shop
shop
    --> shop ? [gold] > 0
        % gold = [gold] - 3
    --> shop ? [gold] > 0
        % gold = [gold] - 4
    --> shop ? [gold] < 0
        % gold = [gold] - 1
    --> home
home
"""


def lines_blamed(path):
    return sorted(failure.location.line for failure in report_on(path, ("always", "[gold] >= 0")).failures)


def test_each_setter_that_breaks_a_rule_is_told_but_not_one_that_finds_it_broken(write):
    assert lines_blamed(write("shop.ql", SHOP)) == [6, 8]


def test_a_harmless_setter_that_runs_later_in_the_turn_is_not_blamed(write):
    wage = "shop\n    % gold = [gold] + {if [gold] < 5, 1, 0}\n"
    assert lines_blamed(write("shop.ql", SHOP.replace("\nshop\n", f"\n{wage}"))) == [7, 9]


def test_each_setter_is_saved_once(write):
    path = write("shop.ql", SHOP)
    write("shop.rules", "always [gold] >= 0\n")

    def saved():
        trial = Trial(Plan(path, runs=10))
        trial.replay_walks()
        return trial.save(trial.report([trial.search(trial.known)]))

    assert (len(saved()), saved()) == (2, [])


# No search meets this by chance or by steering, as the dice are rolled in turns of their own.
LOCK = """\
start
    % a = {random 1, 100000}
    --> second
second
    % b = {random 1, 100000}
    --> door
door
    ->> vault ? [a] * 3 + [b] * 7 = 612345 and [a] - [b] = 1235
vault
    --> cellar
cellar
"""


def test_a_goal_that_is_not_reached_is_only_a_warning(write):
    (failure,) = report_on(write("lock.ql", LOCK), ("reach", "vault"), solver=None).failures
    assert (failure.kind, failure.is_warning) == ("not-reached", True)


def test_the_search_goes_on_from_the_way_that_the_solver_finds(write):
    report = report_on(write("lock.ql", LOCK), ("reach", "vault"))
    assert (report.failures, report.coverage.percent) == ([], 100)


def test_a_goal_that_the_solver_rules_out_is_a_failure(write):
    (failure,) = report_on(write("lock.ql", LOCK.replace("612345", "612346")), ("reach", "vault")).errors
    assert failure.kind == "unreached"
