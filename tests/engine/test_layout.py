import pytest

from questml import Line, Medium, Span, Table
from questml.engine.inspection import class_styles
from tests.playing import labels, qml


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        ("<text> a\n\tb </text><text/><text>c</text>", "a b c"),
        ("<text>a <emphasis> b </emphasis> c<strong>d</strong></text>", "a b cd"),
        ("<text>a\u00a0\u00a0b</text>", "a\u00a0\u00a0b"),
        ("<text><break/>a <break/> b<break type='strong'/></text><text>c<break/></text>", "a\nb\n\nc"),
        ("<text>a<poem>\n  b  c \n\n d\n</poem>e</text>", "a\nb c\n\nd\ne"),
        ("<text>a<break/><poem>b</poem><break/>c</text>", "a\nb\nc"),
        ("<text>a</text><image source='x.png'/><text>b</text>", "a b"),
        ("<text>a<!-- x -->b</text>", "ab"),
        ("<text>a</text><table><tr><td>b<break/>c</td><td/><th>d</th></tr></table><text>e</text>", "a\nb c | | d\ne"),
        ("<table><caption>a</caption></table><text><break type='strong'/>b</text>", "a\n\nb"),
        ("<string name='s' value=' x&#10;&#9;y '/><text>a [s] b</text>", "a x y b"),
    ],
)
def test_plain_text(steps, text):
    assert qml(steps).scene.text == text


def test_spans_carry_styles_classes_links_and_choice_numbers():
    game = qml(
        "<choice station='start'/><text class='sea'><strong><link to='https://example.org'>a</link></strong>"
        "<choice station='start'>b<emphasis>c</emphasis></choice></text>"
    )
    assert labels(game) == ["Continue", "bc"]
    spans = (
        Span("a", frozenset({"strong"}), ("sea", "qmlStrong"), "https://example.org"),
        Span("b", frozenset(), ("sea", "qmlInlineChoice"), None, 2),
        Span("c", frozenset({"emphasis"}), ("sea", "qmlInlineChoice", "qmlEmphasis"), None, 2),
    )
    assert game.scene.blocks == (Line(spans),)


def test_a_table_keeps_its_cells():
    (table,) = qml("<table><tr><th colspan='2'>a</th></tr><tr><td>b</td><td>c</td></tr></table>").scene.blocks
    assert isinstance(table, Table)
    cells = [(cell.line.text, cell.header, cell.colspan) for row in table.rows for cell in row]
    assert cells == [("a", True, 2), ("b", False, 1), ("c", False, 1)]


def test_a_default_image_carries_on_until_it_is_ended():
    scenes = ["", "<image source='own'/>", "<image source='none' default='true'/>", "", "<image source='none'/>", ""]
    more = "".join(
        f"<station id='{at}'>{steps}<choice station='{at + 1}'/></station>" for at, steps in enumerate(scenes)
    )
    game = qml("<image source='sea' default='true'/><choice station='0'/>", more=more)
    shown = [[block.source for block in game.choose(1).blocks if isinstance(block, Medium)] for _ in scenes]
    assert shown == [["sea"], ["own"], [], ["sea"], [], []]


def test_classes_inherit_also_in_a_circle_and_are_templates():
    head = "<style><class name='A' inherits='b' style='top: [n]px;'/>"
    head += "<class name='b' inherits='a' style='left: 0'/></style>"
    game = qml("<number name='n' value='3'/>", head=head)
    assert class_styles(game.quest, game.scene.position) == {"a": "left: 0; top: 3px", "b": "top: 3px; left: 0"}
