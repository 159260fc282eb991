import copy
import html
import pickle
import re

import pytest
from hypothesis import given

from questml import Game, ReadError, TurnError, loads
from questml.diagnostics import Source
from questml.expressions import nodes
from questml.expressions.values import name_key
from questml.formats import read_traced
from questml.formats.builder import DocumentBuilder
from questml.formats.gate import rules
from questml.model.mentions import ATTRIBUTES, Mentions, mentions_in
from questml.model.steps import expressions_of, walk
from tests.formats.helpers import convert, faults, model, ql, qml
from tests.generated import plain_quests, quests


def mentions(text, format):
    return list(mentions_in(Source(text, f"story.{format}")))


def marked(text, format):
    """The text with «» around each exact mention."""
    for mention in reversed([each for each in mentions(text, format) if each.exact]):
        start, end = mention.range.offset, mention.range.end.offset
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


def readings(written):
    """What these characters may mean: as they stand, or with the escapes of a format undone."""
    decoded = {written, html.unescape(written), re.sub(r"\\(\W|_)", r"\1", written)}
    return {name_key(each) for text in decoded for each in (text, re.sub(r"([\[{<])\1", r"\1", text))}


def variables_read(expression):
    if isinstance(expression, nodes.Form):
        return variables_read(expression.meaning)
    own = [expression.key] if isinstance(expression, nodes.Variable) and expression.key else []
    return own + [key for operand in nodes.operands(expression) for key in variables_read(operand)]


def assert_ranges_spell_names(text, format):
    chapter, found = model(text, format), mentions(text, format)
    for each in found:
        if each.exact:
            assert each.key in readings(each.range.text)
        else:
            assert each.name in ("start", "qmlInput", f"media/{each.range.text}") or format in ("plot", "gamebook")
    expressions = [each for node in walk(chapter.stations) for each in expressions_of(node)]
    read = [key for each in [*expressions, *(style.css for style in chapter.classes)] for key in variables_read(each)]
    assert sorted(each.key for each in found if each[:2] == ("variable", "reads")) == sorted(read)
    defined = {each.key for each in found if each[:2] == ("station", "defines")}
    assert defined == {name_key(station.id) for station in chapter.stations}


@given(quests())
def test_the_text_at_each_range_is_the_name(text):
    assert_ranges_spell_names(text, "qml")
    assert_ranges_spell_names(convert(text, "qml", "ql"), "ql")


@pytest.mark.parametrize("format", ["plot", "gamebook"])
@given(plain_quests())
def test_the_text_at_each_range_is_the_name_in_a_plain_format(format, text):
    written = convert(text, "qml", format)
    assert_ranges_spell_names(written, format)
    links = re.findall(r"(?m)^\s*(?:<[^<>]+>|[A-Z]\(\d+\))", written)
    assert len([each for each in mentions(written, format) if each.exact and each.role == "leads to"]) <= len(links)


EXAMPLES = {
    "ql": r"""«start»
    % «gold» = [«gold»] + {random 1, [«gold»]}
        @ max = [ «most» ]
    --- «loud» «faint» ? [«gold» verbose] = 'gold [«gold»]' and [qmlLastStation] = '«start»'
        gold \[gold] [«gold»] *[«gold»]* \* [number «gold» format 00] [«old
          gold»] <strong class="«loud»">[«gold»]
        // [gold]
        </strong> [price of [«gold»]] {visits(«coast»:«pier»)} [qmlTitle]
    --> «who \? me» ? [«gold»]
        _ «gold»
        gold
    --> «coast»:[«gold»]
    <--
    -// [gold]
    +++
        «start»
        st*
""",
    "qml": """<!DOCTYPE quest [<!ENTITY purse "[«gold»] <strong>[«silver»]</strong>"><!ENTITY to "«hall»">]>
<quest><about><intro>[gold]</intro><cover source="«a.png»"/></about>
<style><class name="«loud»" inherits="«a» «b»" style="color: [«hue»]"/></style>
<station id=' «start» '><set state="«caf&eacute;»"/>
  <text check="[«a &amp; b»] &lt;
    [«gold»]">&amp;&#91;«gold»] <![CDATA[&amp; <[«gold»]>]]><?x [gold]?><!-- [gold] -->[«gold»] &purse; [[gold]</text>
  <choice station="&to;">[go<!-- -->ld]</choice><choose station="«a[[b»"/><music source="none"/>
</station></quest>""",
    "plot": "[«start»] [gold]\n< «a{b» > Go\n? Stay\n  [«home»] Here\n[«a{b»] There\n",
    "gamebook": "«1». Room 2\n  A( «2» ). Go to 2\nB(0«3»). Or\n\n«2». End\n",
}


@pytest.mark.parametrize("format", EXAMPLES)
def test_each_mention_is_found_and_nothing_else(format):
    assert marked(re.sub("[«»]", "", EXAMPLES[format]), format) == EXAMPLES[format]


def test_kinds_and_roles():
    text = ql("==> coast:pier ? {visits(start)}\n  @ name = hero\n--- loud\n  [hero]\n( map.png )")
    assert [(*each[:3], each.chapter, each.exact) for each in mentions(text, "ql")] == [
        ("station", "defines", "start", "", True),
        ("chapter", "leads to", "coast", "", True),
        ("station", "leads to", "pier", "coast", True),
        ("station", "reads", "start", "", True),
        ("variable", "sets", "hero", "", True),
        ("class", "reads", "loud", "", True),
        ("variable", "reads", "hero", "", True),
        ("medium", "reads", "media/map.png", "", False),
    ]
    found = mentions_in(Source(text))
    assert [getattr(found.at(2, column), "name", None) for column in (8, 9, 14, 15)] == [None, "coast", "coast", "pier"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("ql", "«start»\n ---\n  [«a»] <emphasis>[«b»]\n  1 < 2 & [«c»]\n --> «hall»\n«hall»\n % «d» = 1"),
        ("ql", "«start»\n ->hall\n   [«a»]\n   _ «b»\n _ «c»\n   ? [«d»]\n     --> «e»\n         [«f»]"),
        ("ql", "«start»\n ---\n  [«a»] {random 1,\n  [«b»] {lower [«c»], 2} \n  [«d»]\n ? [«e»] + + ("),
        ("qml", qml("<text>[«a»]<emphasis>[«b»]</text><text class=x>[«c»]</txt><!-- \n<state name='«d»'><text>[«e»]")),
        ("qml", qml("<text class='«a»' class='«a»'>[«b»]</text>".replace("«a»", "[[]"))),
        ("qml", qml("") + "<station id='«late»'><text>[«a»]</text></station>"),
        ("plot", "[«start»]\n? Nowhere\n<«end»>\n[«end»] Done"),
        ("gamebook", "«1». A\nB(x). C\nA(«2»). D\n«2». E"),
    ],
)
def test_a_file_with_errors_gives_the_mentions_of_its_other_lines(format, text):
    plain = re.sub("[«»]", "", text)
    with pytest.raises(ReadError):
        model(plain, format)
    assert re.findall("«(.*?)»", text) == [
        each for each in re.findall("«(.*?)»", marked(plain, format)) if format == "ql" or f"«{each}»" in text
    ]


@pytest.mark.parametrize(
    ("format", "text", "lines"),
    [
        ("ql", ql("---\n  a <emphasis>b\n  1 < 2 & 3\n->hall\n---\n  <emphasis>c</emphasis>\n% n"), [3, 5, 8]),
        ("ql", ql("<table>\n  <tr><td>a</td></tr>\n% n"), [2, 4]),
        ("qml", qml("<text><emphasis>a</text>\n<txt/>\n<text>b\n<text>c</strong></text>\n<choice/>"), [2, 3, 4, 5, 6]),
        ("qml", qml("<text/><station id='b'>\n<txt/>"), [1, 3]),
    ],
)
def test_an_unclosed_element_hides_no_other_error(format, text, lines):
    assert [line for line, _, _ in faults(text, format)] == lines


def test_each_faulty_expression_has_its_own_range():
    with pytest.raises(ReadError) as caught:
        loads(ql("---\n  lower {lower\n   1, 2} ||\n  lower {lower   1, 2}"), "ql")
    assert [(*each.location[1:], each.location.text) for each in caught.value.diagnostics] == [
        (3, 14, "lower"),
        (5, 14, "lower"),
    ]


def test_a_call_that_fails_is_told_from_one_that_starts_alike():
    with pytest.raises(TurnError) as caught:
        Game(loads(ql("---\n  {random 1, 2}\n  *and {random 1,\n  1 / 0}*"), "ql"))
    assert (caught.value.line, caught.value.column) == (4, 12)


def test_a_reader_may_generate_text_around_what_it_cuts_out():
    builder = DocumentBuilder(Source("~ gold++ {gold}"), traced=True)
    station = builder.add(builder.root, "station", (1, 1), {"id": "start"})
    name = builder.text[2:6]
    builder.add(station, "number", (1, 1), {"name": name, "value": "[" + name + "] + 1"})
    builder.set_text(builder.add(station, "text", (1, 10)), "[" + builder.text[10:14] + "]")
    assert [(each.role, each.range.column, each.range.text, each.exact) for each in Mentions(builder)] == [
        ("defines", 1, "", False),
        ("sets", 3, "gold", True),
        ("reads", 3, "gold", True),
        ("reads", 11, "gold", True),
    ]


def test_loading_works_out_no_ranges_and_copies_leave_them_behind():
    source = loads(ql("---\n  [gold]"), "ql").main.source
    assert not source.derived
    [_, gold] = mentions_in(source)
    assert pickle.loads(pickle.dumps(gold)).range.text == copy.deepcopy(gold).range.text == "gold"


def test_a_file_that_cannot_be_read_has_its_fault_and_no_mentions():
    document = read_traced(Source("\0"))
    assert "is not text" in document.faults[0].message
    assert not list(Mentions(document))


def test_every_attribute_that_takes_any_text_is_known_to_name_something_or_not():
    names_nothing = {"color", "repeat", "family", "weight", "size", "width", "left", "top"}
    names_nothing |= {"area", "letter", "rowspan", "colspan", "to", "language", "screen", "label", "achievement", "was"}
    free = [(tag, name) for tag, rule in rules().items() for name, values in rule.values.items() if not values]
    assert [
        each for each in free if not {each, ("*", each[1])} & ATTRIBUTES.keys() and each[1] not in names_nothing
    ] == []
