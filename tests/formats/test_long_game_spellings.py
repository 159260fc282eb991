import pytest

from questml.diagnostics import ReadError, WriteError
from questml.expressions.variations import plain_braces
from questml.files.source import source_from_text
from questml.model import build_chapter
from questml.model.mentions import locate_name, mentions_in
from questml.model.steps import Alternative, Menu, Variation, walk
from tests.formats.helpers import convert, model, ql, qml, read

A, B, P = "<text>a</text>", "<text>b</text>", "<paragraph/>"
X = '<state name="x"/>'


@pytest.mark.parametrize(
    ("steps", "meant"),
    [
        ("a\n// note\nb", "<text>a b</text>"),
        ("a\n\n// note\nb", A + P + B),
        ("a\n\n-// note\n  more\n_ x\n=\nb", f"{A}{P}{X}<mark/>{B}"),
        ("a\n\n---\n  b", A + B),
        ("a\n\n_ x\n--> y\nb", f'{A}{X}<choice station="y"/>{B}'),
        ("a\n\n? true\n  b", f'{A}{P}<if check="true">{B}</if>'),
        ("? true\n  a\n\n// note\n...\n  b", f'<if check="true">{A}</if><else>{P}{B}</else>'),
        ("+\n\n*\n\na", f'<option/><option once="true"/>{P}{A}'),
        ("a <>\nb\n<> c<>", "<text>a <glue/>b<glue/> c<glue/></text>"),
        (r"\<> a \<>", "<text>&lt;> a &lt;></text>"),
        ("\\→ a", "<text>→ a</text>"),
        ("—\n  a", A),
        ("_x\n%n=1", X + '<number name="n" value="1"/>'),
        ("(a.png)", '<image source="media/a.png"/>'),
        ("<display>a</display> b", "<text><display>a</display> b</text>"),
        ("* *a* ? true", '<option once="true" check="true"><label><emphasis>a</emphasis></label></option>'),
        ("+ Qui\xa0? Moi ?", "<option><label>Qui\xa0? Moi ?</label></option>"),
        (r"+ {any a \? b|c} ? true", '<option check="true"><label>{any a ? b|c}</label></option>'),
        ("<-> y ? true\n  _ x", f'<call station="y" check="true">{X}</call>'),
        ("<- ? true\n<- y\n=== ? true", '<return check="true"/><return station="y"/><end check="true"/>'),
        ("% n+=1\n% n -= 2 + 3", '<number name="n" value="[n] + 1"/><number name="n" value="[n] - (2 + 3)"/>'),
        ("{cycle a||*b*}||c", "<text>{cycle a||<emphasis>b</emphasis>}<break/>c</text>"),
        ("{cycle *a|b*}", "<text>{cycle *a|b*}</text>"),
        ("*{if [x]: it's|b}*", "<text><emphasis>{if [x]: it's|b}</emphasis></text>"),
        (r"{any a\|b|c}", "<text>{any a{= '|'}b|c}</text>"),
        ("{list of *names*}", "<text>{{list of <emphasis>names</emphasis>}</text>"),
    ],
)
def test_a_spelling_means_this(steps, meant):
    assert model(ql(steps), "ql") == model(qml(meant), "qml")


@pytest.mark.parametrize(
    "line",
    [
        "— Oui.",
        "-- Oui.",
        "...and",
        "… so",
        "(aside)",
        "(see p.5)",
        "$5",
        "%age",
        "_Never_ again",
        "* * *",
        "+5",
        "???",
    ],
)
def test_what_writers_start_lines_with_is_prose(line):
    assert model(ql(line), "ql") == model(qml(f"<text>{line}</text>"), "qml")


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        (ql("->door"), 2, "-> door"),
        (ql("- Go\n  Far"), 3, 'an option starts with "+"'),
        (ql("a\n@ once = true"), 3, "stands first below"),
        (ql("= a ? true"), 2, "takes no check"),
        (ql("= a\n+ b\n  @ id = A"), 3, "already has a mark"),
        (ql("<-> a\n  Go"), 3, "only setters"),
        (ql("<--> a"), 2, 'a call is written "<->"'),
        (ql("+ Quoi ? Vous ici !"), 2, "to show it"),
        (ql("=== Fin ? Pas encore"), 2, "to show it"),
        (ql("+ Pay ? [gold] >"), 2, "a value is missing"),
        (ql("_ a\n  @ label = b"), 2, "only a declaration"),
        (ql("a\n{if true: a|b|c}"), 3, "two parts at most"),
        (ql("a\n{if [a] +: a}"), 3, "a value is missing"),
        (ql("$ s = {if true: a|b}"), 2, "{if check, 'a', 'b'}"),
        (ql("{any a|" * 500 + "}" * 500), 2, "limit"),
        ('"T", A\n  % a = {random 1, 2}\nstart', 2, "constant"),
        ('"T", A\n  % a += 1\nstart', 2, "constant"),
        ('"T", A\n  _ a\n  % A = 1\nstart', 3, "already declared"),
        ("  _ a\nstart", 1, "a title line"),
    ],
)
def test_a_mistake_is_told_its_cure(text, line, cure):
    with pytest.raises(ReadError) as caught:
        model(text, "ql")
    [fault] = caught.value.diagnostics
    assert fault.location.line == line
    assert cure in fault.message


@pytest.mark.parametrize("text", ['"T", A\n  _ a\nb', "b\n  +++\n    @ scope = quest\n    *"])
def test_what_only_the_first_file_holds(text):
    with pytest.raises(ReadError, match="first file"):
        build_chapter(read(text, "ql"), "chapter")


@pytest.mark.parametrize("steps", ["You shrug<>\n, twice.", "You shrug<>\n<>, twice.", "You shrug\n<>, twice."])
def test_glue_at_the_end_of_a_line_comes_back_from_qml_as_it_was(steps):
    assert convert(convert(ql(steps), "ql", "qml"), "qml", "ql").split() == ql(steps).split()


def test_a_menu_is_a_run_of_steps_that_only_offer():
    steps = model(ql("--> a\n? true\n  + b\n-// note\n+> c\n=\n--> d\n? true\n  e\n  + f"), "ql").stations[0].steps
    assert [type(each).__name__ for each in steps] == ["Menu", "Mark", "Choice", "Chain"]
    assert [len(each.steps) for each in walk(steps) if isinstance(each, Menu)] == [3, 1]


def test_each_part_of_a_variation_has_its_own_place_and_finds_its_names():
    nodes = walk(model(ql("a || {first b|\n{any c|[d]}}"), "ql").stations)
    places = [each.location for each in nodes if isinstance(each, Variation | Alternative)]
    assert [each[1:] for each in places] == [(2, 10), (2, 11), (2, 18), (3, 5), (3, 6), (3, 11)]
    assert locate_name(places[-1], "d", "variable")[1:3] == (3, 13)


WRITTEN_BY_HAND = """\
"T", A
    % coins = 3
        @ was = pence | money

start
    Rain <>

    = top
    {if [wet]: *Drip* [drops]|Dry}.
    * Ask [whom] ? ![asked]
        @ id = ask
        @ needs = [coins] > 1
        @ hint = {first [short]|No}
        % coins -= 1
        -> top
    +> pack
    ? [late]
        <-> start.ask
            $ foe = goose

    ...
        \\+ one
    === End of [day]
"""


def test_the_converter_writes_what_a_writer_would():
    assert convert(convert(WRITTEN_BY_HAND, "ql", "qml"), "qml", "ql") == WRITTEN_BY_HAND
    assert convert(WRITTEN_BY_HAND, "ql", "ql") == WRITTEN_BY_HAND


def test_a_paragraph_after_an_empty_branch_stays_outside_it():
    text = "start\n    ? true\n    ...\n\n    a\n"
    assert convert(convert(text, "ql", "qml"), "qml", "ql") == text


def test_every_name_is_mentioned_with_its_range():
    found = list(mentions_in(source_from_text(WRITTEN_BY_HAND)))
    assert all(each.exact and each.range.text == each.name for each in found)
    assert [(each.role, each.name, each.station) for each in found if each.kind == "mark"] == [
        ("defines", "top", "start"),
        ("defines", "ask", "start"),
        ("leads to", "top", "start"),
        ("leads to", "ask", "start"),
    ]
    assert [each.name for each in found if each.role == "was"] == ["pence", "money"]
    read_names = " ".join(each.name for each in found if each.role == "reads")
    assert read_names == "wet drops whom asked coins short late day"


def test_braces_that_stay_plain_are_found():
    text = "{first of all} {any a|{min of it}} {= 1} {= =} {{list x} {count 'has'}"
    assert [text[slice(*span)] for span in plain_braces(text)] == ["{first", "{min", "{="]


@pytest.mark.parametrize("format", ["plot", "gamebook"])
@pytest.mark.parametrize("steps", ["+ a", "{any a|*b*}", "{= 1}", "a <>", "===", "--> start\n  @ once = true"])
def test_plain_formats_refuse_what_they_cannot_hold(steps, format):
    with pytest.raises(WriteError, match="cannot hold"):
        convert(ql(steps), "ql", format)


def test_a_paragraph_below_empty_branches_stays_in_its_own():
    branches = '<if check="[a]"><text>a</text></if><if check="[b]"/><if check="[c]"><paragraph/><text>c</text></if>'
    source = f'<quest><about/><station id="start">{A}{branches}</station></quest>'
    assert model(convert(source, "qml", "ql"), "ql") == model(source, "qml")
