import pytest

from questml.editing.completion import complete
from questml.editing.workspace import Workspace

QL = '"T", A\n    % gold = 1\n\nstart\n    = top\n    _ has lamp\n'
QML = '<quest><about/>\n<station id="start"><number name="gold" value="1"/>\n'


@pytest.mark.parametrize(
    ("name", "text", "typed", "offered", "withheld"),
    [
        ("a.ql", QL + "    You have [has l", "has l", "has lamp", "start"),
        ("a.ql", QL + "    % g", "g", "gold", "qmlStation"),
        ("a.ql", QL + "    --> start ? [visits(t", "t", "top", "gold"),
        ("a.ql", QL + "    <-> st", "st", "start.top", "gold"),
        ("a.ql", QL + "    A {ra", "ra", "random", "gold"),
        ("a.ql", QL + "    * Buy\n        @ n", "n", "needs", "check"),
        ("a.ql", QL + "    % gold = 2\n        @ ", "", "max", "was"),
        ("a.ql", QL + "    +++\n        @ process = ", "", "before", "true"),
        ("a.ql", QL + "stats\n    @ s", "s", "screen", "id"),
        ("a.ql", '"T", A\n    @ ', "", "intro", "screen"),
        ("a.ql", '"T", A\n    % n = 1\n        @ ', "", "was", "intro"),
        ("a.qml", QML + '<choice station="s', "s", "start", "gold"),
        ("a.qml", QML + '<choice station="start" ch', "ch", "check", "min"),
        ("a.qml", QML + '<if check="[g', "g", "gold", "start"),
        ("a.qml", QML + '<choice check="[gold] > 1"\n    on', "on", "once", "min"),
        ("a.qml", QML + '<choice station="start"\n    once="', "", "true", "start"),
        ("a.ql", QL + "    +++\n        st", "st", "start", "gold"),
        ("a.qml", QML + "<ch", "ch", "choice", "gold"),
    ],
)
def test_what_is_offered_at_the_end(write, name, text, typed, offered, withheld):
    workspace, path = Workspace(), write(name, text).resolve()
    start, suggestions = complete(workspace.index(path), workspace.file(path), len(text))
    assert text[start:] == typed
    assert {offered, withheld} & {each.text for each in suggestions} == {offered}
