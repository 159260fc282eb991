"""The examples of the pages on testing are true."""

import re
import shlex
from pathlib import Path

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


def test_the_commands_print_what_the_page_shows(cli, write):
    (quest,), (first, rules, broken_rule) = blocks("testing.md", "ql"), blocks("testing.md", "text")
    walk, changed = blocks("walks.md", "text")

    def first_failure_is_as_shown(example):
        command, _, shown = example.partition("\n")
        return cli(*shlex.split(command)[2:]).out.split("\n\n")[0] == shown.rstrip().split("\n\n")[0]

    write("fair.ql", quest)
    assert first_failure_is_as_shown(first)
    write("fair.ql", quest := quest.replace("prise", "prize"))
    write("fair.rules", rules)
    assert first_failure_is_as_shown(broken_rule)
    write("fair.walks/lucky.walk", walk)
    assert cli("test", "fair.ql", "--runs", 0).status == 0
    write("fair.ql", quest.replace("pennies.", "pennies left."))
    assert first_failure_is_as_shown(changed.replace("fair.walks/lucky.walk", str(Path("fair.walks/lucky.walk"))))


def test_the_python_examples_pass(write):
    write("fair.ql", blocks("testing.md", "ql")[0].replace("prise", "prize"))
    names = {}
    for example in blocks("testing-in-python.md", "python"):
        exec(compile(example, "testing-in-python.md", "exec"), names)
    names["test_money_never_grows"]()
    run_state_machine_as_test(names["Fair"], settings=settings(max_examples=5))
