import pytest

from questml.editing.findings import QuickChecker, check_fully
from questml.editing.workspace import Workspace
from questml.files.source import unsaved_texts

MAIN = """\
"T", A
    % gold = 1

start
    [gold]
    --> inn

inn
    = bar
    _ unread
    --> bar
        Stay
    --> part/fen:ford

last
    --> start
"""
FEN = "ford\n    --> marsh\n\nmarsh\n    Mud.\n    --> ../main:last\n\n// check: ignore unreachable-station\nlost\n"
QML = """\
<quest><about><title>T</title></about>
<station id="start"><choice station="b"/></station>
<!-- <station id="x"> -->
<station id="b">
    <choice station="c">On</choice>
</station>
<station id="c"><state name="unread"/></station>
</quest>
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("main.ql", "    = bar\n    _ unread", "    = bar\n    _ unread", None),
        ("main.ql", "    [gold]\n", "    [gold]\n\n    [glod]\n", "never-set"),
        ("main.ql", "    --> start\n", "    --> start\n    --> inn.bar\n    --> inn.baz", "missing-station"),
        ("main.ql", "    --> start\n", "    --> start\n    % gold\n", "syntax"),
        ("part/fen.ql", "Mud.", "{if [gold] >: a}", "syntax"),
        ("part/fen.ql", "Mud.", "[gold] [visits(../main:inn.bar)] [visits(frod)]", "unknown-visits"),
        ("main.qml", "On</choice>", 'On</choice><choice station="d">Off</choice>', "missing-station"),
    ],
)
def test_the_quick_check_agrees_with_the_full_one(write, name, old, new, code):
    texts = {"main.qml": QML} if name == "main.qml" else {"main.ql": MAIN, "part/fen.ql": FEN}
    first, *_ = [write(each, text).resolve() for each, text in texts.items()]
    workspace, path = Workspace(), first.parent / name
    last = check_fully(workspace, first)
    assert workspace.first_file(path) == first
    with unsaved_texts({path: texts[name].replace(old, new)}):
        quick, file = QuickChecker(workspace).check(last), workspace.file(path)
        full = check_fully(workspace, first).problems[file]
    if code is None:
        assert quick == {}
    else:
        assert sorted(quick[file]) == sorted(full)
        assert code in [each.code for each in full]


def test_the_quick_check_suggests_and_counts_lines_as_in_the_whole_file(write):
    rooms = "".join(
        f'<station id="{each}">\n<text>Dust.</text>\n</station>\n' for each in ("start", "a", "R&amp;D", "attic")
    )
    text = (
        f'<quest><about><title>T</title></about>\n{rooms}<station id="b">\n{{}}\n</station>\n<station id="z"/></quest>'
    )
    workspace, path = Workspace(), write("a.qml", text.format("")).resolve()
    last = check_fully(workspace, path)
    for typed, ending in [
        ('<choice station="R&#38;D"/><choice station="atic"/>', 'did you mean "attic"?'),
        ("<text>", "on line 16"),
    ]:
        with unsaved_texts({path: text.format(typed)}):
            [found] = QuickChecker(workspace).check(last).values()
        assert [each.message.endswith(ending) for each in found if each.severity == "error"] == [True]
