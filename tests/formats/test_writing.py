import shutil
import subprocess

import pytest

from questml.files.folders import bundled
from questml.files.source import read_source
from questml.formats import quest_files, read_document, write_document
from questml.model import build_chapter
from tests.formats.helpers import convert, model, ql, qml

TIDY = """\
// Draft two
"The Ford", The questml contributors
    @ intro = A river to cross.
    @ language = german

start
    @ states = reset
    -// The water rises.
    % depth = {random 1, 3}

    --- calm ? ![wet]
        It is *cold*, **very** cold. ||
        2 * 3 \\[sic]

    ? [depth] >= 2
        ( wave.png )
    ...
        <--

    // --> bridge -- not yet
    --> why? ? [depth] <> 1
        Wade
        _ wet
"""


def test_ql_comes_back_from_qml_as_it_was_written():
    assert convert(convert(TIDY, "ql", "qml"), "qml", "ql") == TIDY


def test_the_formatter_keeps_comments_operators_line_ends_and_blank_lines():
    messy = "start\n\t%a=1\n\n\n\t_ b\n\t— ? not [b]\n\t  x || y\n// why\n\t  z\nend"
    tidy = "start\n    % a = 1\n\n    _ b\n    --- ? not [b]\n        x || y\n        // why\n"
    assert convert(messy, "ql", "ql") == tidy + "        z\n\nend\n"


@pytest.mark.parametrize("text", ["start\n", "// The coast\npier\n    <--\n", '"Untitled", Ann\n\nstart\n'])
def test_a_round_trip_adds_no_title(text):
    assert convert(convert(text, "ql", "qml"), "qml", "ql") == text


@pytest.mark.parametrize("below", ["", "    @ language = german\n"])
def test_the_formatter_keeps_a_title_that_was_written(below):
    text = f'"Untitled", Anonymous\n{below}\nstart\n'
    assert convert(text, "ql", "ql") == text


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("![a]<1 and!([b]>=2)", "not [a] lower 1 and not ([b] greater = 2)"),
        ("[a<b!] != 'c>!'", "[a&lt;b!] &lt;> 'c>!'"),
        ("<random 1, 6> > {lower 1}", "{random 1, 6} greater {lower 1}"),
    ],
)
def test_qml_has_words_for_operators_and_braces_for_calls(check, words):
    assert f'<if check="{words}"/>' in convert(ql(f"? {check}"), "ql", "qml")


def test_long_lines_are_wrapped_but_not_inside_a_placeholder():
    lines = convert(qml(f"<text>{'a [long name] ' * 30}</text>"), "qml", "ql").splitlines()[2:]
    assert len(lines) > 3
    assert all(len(line) <= 96 and line.count("[") == line.count("]") for line in lines)


@pytest.mark.parametrize(
    "steps",
    [
        '<string name="a" value="b "/><string name="c = d" value="&#10;"/><number name="a +" value="1"/>',
        '<image source="top.png"/><embed source="media/a.png"/><music source="media/a ? b.mid"/><choose station=""/>',
        "<text>[a <emphasis>b</emphasis>] <strong> c</strong><strong>d</strong><strong>e</strong></text>",
        "<text>a<!-- b -->c</text><text>&#160;d</text><text><poem>// e\n\n&#160;f</poem></text>",
        "<text>[ a [[ b ] {{</text>",
    ],
)
def test_what_ql_cannot_spell_is_written_as_xml(steps):
    assert model(convert(qml(steps), "qml", "ql"), "ql") == model(qml(steps), "qml")


def assert_survives(paths):
    assert paths
    for path in paths:
        document = read_document(read_source(path))
        for output in ("ql", "qml"):
            assert model(write_document(document, output).text, output) == build_chapter(document), path


def test_our_quests_survive_conversion():
    assert_survives(quest_files(bundled("quests")))


def test_real_quests_survive_conversion(shared):
    assert_survives(quest_files(shared / "corpus"))


@pytest.mark.skipif(not shutil.which("xmllint"), reason="xmllint is not installed")
def test_xmllint_accepts_what_is_written(write):
    path = write("ford.qml", convert(TIDY, "ql", "qml"))
    command = ["xmllint", "--noout", "--nonet", "--dtdvalid", bundled("dtd") / "quest.dtd", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0
    assert "determinist" not in result.stderr


def test_a_poem_with_stanzas_stays_in_a_ql_text():
    written = convert(qml("<text>It *reads*:<poem>a\n  \n  b</poem></text>"), "qml", "ql")
    assert written.endswith(
        "    ---\n        It \\*reads\\*:\n        <poem>\n            a\n\n            b\n        </poem>\n"
    )


def test_a_second_author_is_kept():
    both = qml("").replace("<about/>", "<about><title>T</title><author>Ann</author><author>Bo</author></about>")
    back = convert(convert(both, "qml", "ql"), "ql", "qml")
    assert "Ann" in back
    assert "Bo" in back


@pytest.mark.parametrize("output", ["ql", "qml"])
def test_calls_get_braces_in_every_template(output):
    roll = "&lt;random 1, 2>"
    style = f'<style><class name="c" style="top: {roll}px"/></style>'
    image = f'<image source="die {roll}.png" text="side {roll}" class="c{roll}"/>'
    source = f'<quest><about/>{style}<station id="start">{image}</station></quest>'
    written = convert(source, "qml", output)
    assert written.count("{random 1, 2}") == 4
    assert model(written, output) == model(source, "qml")
