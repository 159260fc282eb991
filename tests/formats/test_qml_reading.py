import pytest

from tests.formats.helpers import faults, model, qml, read


@pytest.mark.parametrize(
    ("steps", "column", "words"),
    [
        ("<txt>a</txt>", 1, "did you mean <text>?"),
        ("<text><br/></text>", 7, "<break>"),
        ('<choice statoin="a"/>', 9, 'did you mean "station"?'),
        ("<choice/>", 1, "needs the attribute station"),
        ('<text><break type="big"/></text>', 14, "normal or strong"),
        ("Loose words", 1, "between <text> and </text>"),
        ("<strong>a</strong>", 1, "belongs in <text>"),
        ("<text/><else/>", 8, "needs an <if>"),
        ("<if/><else/><else/>", 13, "needs an <if>"),
        ('<state name="a"><text/></state>', 1, "cannot hold anything"),
        ("<include/>", 1, "<in "),
        ('<text state="not a"/>', 7, 'check="not [a]"'),
        ('<text relation="or"/>', 7, "QML 1"),
        ("<text>a<br>b</text>", 8, "write <break/>"),
        ('<text class="a" class="b"/>', 26, '"class" is given twice'),
        ("<text>]]></text>", 7, "]]&gt;"),
        ("<text>&#0;</text>", 11, "&amp;"),
        ("<table><comment/></table>", 8, "belongs in <station> or <text>"),
        ('<input station="a" text="Who?"/>', 20, "<input …>Who?</input>"),
        ("<randomize/>", 1, "{random 1, 6}"),
        ('<number name="n" value="1" process="add"/>', 28, "QML 1"),
        ("<text>a & b</text>", 9, "&amp;"),
        ("<text>1 < 2</text>", 9, "&lt;"),
        ('<if check="1 < 2"/>', 14, "&lt;"),
        ("<text>&eacut;</text>", 7, "&eacute;"),
        ("<text><strong>a</text>", 7, "add </strong>"),
        ('<state name="a">', 1, "/>"),
        ("<text>a</txt>", 8, "ends with </text>"),
        ("<text class=a>b</text>", 1, "straight quotes"),
        ("<!-- open", 1, "-->"),
    ],
)
def test_each_mistake_gives_one_fault_with_its_cure(steps, column, words):
    [(line, found_column, message)] = faults(qml(steps), "qml")
    assert (line, found_column) == (2, column)
    assert words in message


def test_all_faults_come_in_one_run():
    assert [line for line, _, _ in faults(qml("<text>&</text>\n<txt/>\n<text a='<'/>"), "qml")] == [2, 3, 4, 4]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<html/>", "starts with <quest>"),
        ("<quest><station id='a'/></quest>", "<about>"),
        ("<quest><about/></quest>", "no station"),
        ("start", "no <quest>"),
        (qml("") + "<station id='a'/>", "after the end"),
        (qml("") + "words", "outside <quest>"),
        ('<!DOCTYPE quest [<!ENTITY a SYSTEM "a.txt">]>' + qml("<text>&a;</text>"), "never read"),
        (qml("<if>" * 5000 + "</if>" * 5000), "limit: nesting"),
    ],
    ids=lambda value: value[:30],
)
def test_files_that_are_no_quest(text, words):
    [(_, _, message)] = faults(text, "qml")
    assert words in message


def test_entities_that_multiply_are_refused():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 100}">' for level in range(6))
    [(_, _, message)] = faults(f'<!DOCTYPE quest [<!ENTITY e0 "ha">{entities}]>' + qml("<text>&e6;</text>"), "qml")
    assert "limit: entity-expansion" in message


@pytest.mark.parametrize(
    ("prologue", "steps", "plainly"),
    [
        ("", '<set state="a" value="false"> </set>', '<state name="a" value="false"/>'),
        (
            "",
            "<text class='&eacute;'>&nbsp;<![CDATA[&eacute;<]]></text>",
            "<text class='é'>&#160;&amp;eacute;&lt;</text>",
        ),
        ("", "<if/><!-- -- --><comment/><else/>", "<if/><else/>"),
        ('\n\n<?xml version="1.0" encoding="utf-16"?><!DOCTYPE quest SYSTEM "/nowhere.dtd">', "<text/>", "<text/>"),
        (
            '<!DOCTYPE quest [<!ENTITY copy "<strong>a</strong>">]>',
            "<text>&copy;</text>",
            "<text><strong>a</strong></text>",
        ),
    ],
)
def test_other_spellings(prologue, steps, plainly):
    assert model(prologue + qml(steps), "qml") == model(qml(plainly), "qml")


def test_places_are_right_past_line_65535():
    document = read(qml("\n" * 70_000 + "  <text/>"), "qml")
    assert document.locate(document.root.find(".//text"))[1:] == (70_002, 3)


@pytest.mark.parametrize(
    ("subset", "written"),
    [
        ("", "Ren&#233;&#146;s"),
        ('<!ENTITY my-name "Ren&eacute;">', "&my-name;&rsquo;s"),
        ('<!ENTITY % latin SYSTEM "latin1.ent"> %latin;', "Ren&eacute;&rsquo;s"),
    ],
)
def test_characters_as_old_editors_wrote_them(subset, written):
    old = f"<!DOCTYPE quest [{subset}]>" + qml(f"<text>{written}</text>")
    assert model(old, "qml") == model(qml("<text>René’s</text>"), "qml")


def test_what_xml_editors_add_for_themselves_is_ignored():
    schema = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="quest.xsd"'
    edited = qml('<text xml:lang="en" xml:space="default">a</text>').replace("<quest>", f"<quest {schema}>")
    assert model(edited, "qml") == model(qml("<text>a</text>"), "qml")


def test_a_namespace_is_refused_with_the_cure():
    [(_, _, message)] = faults(qml("").replace("<quest>", '<quest xmlns="urn:quest">'), "qml")
    assert "delete xmlns" in message
