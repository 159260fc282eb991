import pytest

from questml.testing.trial import Plan, Trial


def report_on(path, *flags):
    trial = Trial(Plan(path, runs=10, rule_flags=flags))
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
