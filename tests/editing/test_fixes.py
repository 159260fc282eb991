import pytest

from questml.editing.findings import check_fully
from questml.editing.fixes import fixes
from questml.editing.workspace import Workspace

TEXTS = {
    "a.ql": "start\n    % gold = 1\n    {}\n    --> hall ? [gold] < 2\n    --> deep:pit\nhall\n    = counter\n",
    "a.qml": '<quest><about><title/></about>\n<station id="start">{}</station><station id="R&amp;D lab"/></quest>',
    "a.rules": "{}\n",
}


def mended(write, name, slip):
    """The texts that the fixes give."""
    write("deep.ql", "pit\n    = ledge\n")
    write("a.ql", TEXTS["a.ql"].format("Hi."))
    workspace, path = Workspace(), write(name, TEXTS[name].format(slip)).resolve()
    problems = check_fully(workspace, workspace.first_file(path)).problems[file := workspace.file(path)]
    found = (fix for each in problems for fix in fixes(workspace.index(path), file, *each[:3], each.code))
    return [fix.file.edited(fix.edits) for fix in found]


@pytest.mark.parametrize(
    ("name", "slip", "meant"),
    [
        ("a.ql", "--> hall.conter", "--> hall.counter"),
        ("a.ql", "--> deep:pit.ledg", "--> deep:pit.ledge"),
        ("a.ql", "[glod format 00]", "[gold format 00]"),
        ("a.ql", "A {radnom 1, 6}", "A {random 1, 6}"),
        ("a.ql", "% gold = {radnom 1, 6}", "% gold = {random 1, 6}"),
        ("a.ql", "A {gold}", "A [gold]"),
        ("a.ql", "+ A\n        @ need = [gold]", "+ A\n        @ needs = [gold]"),
        ("a.qml", "<txet>txet</txet><text/>", "<text>txet</text><text/>"),
        ("a.qml", '<choice staton="start"/>', '<choice station="start"/>'),
        ("a.qml", '<choice station="start" once="ture"/>', '<choice station="start" once="true"/>'),
        ("a.rules", "alwys [gold] > 0", "always [gold] > 0"),
        ("a.rules", "at hal: [gold] > 0", "at hall: [gold] > 0"),
    ],
)
def test_a_slip_has_just_its_cure(write, name, slip, meant):
    assert mended(write, name, slip) == [TEXTS[name].format(meant)]


def test_a_station_in_qml_is_escaped(write):
    changed, added = mended(write, "a.qml", '<choice station="R&amp;D labs"/>')
    assert changed == TEXTS["a.qml"].format('<choice station="R&amp;D lab"/>')
    assert '\n<station id="R&amp;D labs">\n' in added
