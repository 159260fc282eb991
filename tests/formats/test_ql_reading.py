import pytest
from lxml import etree

from questml import ReadError, limits
from questml.files.source import source_from_text
from questml.formats import read_leniently
from tests.formats.helpers import faults, model, ql, qml, read


@pytest.mark.parametrize(
    ("steps", "xml"),
    [
        ("_ lit = [a] > 1", '<state name="lit" value="[a] > 1"/>'),
        ("% [a = b] c = 1\n  @ max = 5", '<number name="[a = b] c" value="1" max="5"/>'),
        ("$ s = a = *b* ? c\n$ t =", '<string name="s" value="a = *b* ? c"/><string name="t" value=""/>'),
        ("--> why? ? [a]\n  Go\n  _ b\n  on", '<choice station="why?" check="[a]">Go <state name="b"/> on</choice>'),
        ("--> a \\? b\n  $5\n  \\_ c", '<choice station="a ? b">$5 _ c</choice>'),
        ("<-- ? [a]", '<choice station="back" check="[a]"/>'),
        ("==> a\n  @ name = n\n  _ Say", '<input station="a" name="n">_ Say</input>'),
        ("->> \\[a] ? [b]", '<choose station="[[a]" check="[b]"/>'),
        ("? [a]\n  _ b\n-// why\n...\n  _ c", '<if check="[a]"><state name="b"/></if><else><state name="c"/></else>'),
        ("+++ ? [a]\n  b* ? [c]", '<include check="[a]"><in station="b*" check="[c]"/></include>'),
        (
            "( a.PNG )\n( b.ogg )\n( c.html )",
            '<image source="media/a.PNG"/><music source="media/b.ogg"/><embed source="c.html"/>',
        ),
        ("( https://example.org/a.png?b )", '<image source="https://example.org/a.png?b"/>'),
        (
            "<table>\n// c\n<tr><td>*a*</td></tr></table> <state name='a'/>",
            '<table><tr><td>*a*</td></tr></table><state name="a"/>',
        ),
    ],
)
def test_steps(steps, xml):
    assert model(ql(steps), "ql") == model(qml(xml), "qml")


@pytest.mark.parametrize(
    ("text", "xml"),
    [
        ("***a*** *b **c** d*", "<emphasis><strong>a</strong></emphasis> <emphasis>b <strong>c</strong> d</emphasis>"),
        ("*a**b**c*", "<emphasis>a<strong>b</strong>c</emphasis>"),
        ("**a* 2 * 3", "*<emphasis>a</emphasis> 2 * 3"),
        ("a|b|||c||||d", 'a|b<break/>|c<break type="strong"/>d'),
        ("[a*b*] {upper '||'}", "[a*b*] {upper '||'}"),
        (
            r"\[*a*] \{upper} \<random> \<poem> C:\x",
            "[[<emphasis>a</emphasis>] {{upper} &lt;&lt;random> &lt;poem> C:\\x",
        ),
        (r"[a\]", "[[a]"),
        ("<in the well> & <b>", "&lt;in the well> &amp; &lt;b>"),
        ("*a <display>*b*</display>*", "<emphasis>a <display>*b*</display></emphasis>"),
        ("<poem>a\n\nb\n    // c\n</poem> *d*", "<poem>a\n\nb</poem><emphasis>d</emphasis>"),
        ("@home", "@home"),
    ],
)
def test_text(text, xml):
    assert model(f"start\n  ---\n    {text}", "ql") == model(qml(f"<text>{xml}</text>"), "qml")


@pytest.mark.parametrize(
    ("line", "title", "author"),
    [('"A, "B"", C, Jr.', 'A, "B"', "C, Jr."), ("„A“ by B", "A", "B"), ('"A"', "A", "Anonymous")],
)
def test_title_line(line, title, author):
    about = model(f"{line}\n  @ intro = One\n    two.\n  @ cover = a.png\nstart", "ql").about
    assert (about.title, about.author, about.intro, about.cover) == (title, author, "One two.", "a.png")


@pytest.mark.parametrize(
    ("steps", "line", "words"),
    [
        ("--- You are in a field.", 2, "next line"),
        ("-// why\n  _ a", 3, "line it up"),
        ("_ a\n  text", 3, "holds no lines"),
        ("_ a\n@ states = reset", 3, "stands first"),
        ("? [a]\n    _ b\n  _ c\n  _ d", 4, "by 8 or by 4"),
        ("% gold", 2, "% gold = 1"),
        ("% gold *= 2", 2, "% gold = [gold] * 2"),
        ("-->\n  Go", 2, "leads nowhere"),
        ("<-- Return", 2, "line below"),
        ("? [a]\n... ? [b]\n...", 3, '"? check"'),
        ("_ a\n...", 3, "just before it"),
        ("+++", 2, 'below "+++"'),
        ("% a = 1\n  @ mix = 2\n", 3, 'no attribute "mix"'),
        ("--- ? [a]\n  @ check = [b]", 3, "twice"),
        ("---\n  @ the inn", 3, "\\@"),
        ("---\n  a <poem>b", 3, "</poem>"),
        ("---\n  <table/>", 3, "cannot stand in <text>"),
    ],
)
def test_each_mistake_gives_one_fault_with_its_cure(steps, line, words):
    [(found_line, _, message)] = faults(ql(steps), "ql")
    assert found_line == line
    assert words in message


def test_all_faults_come_in_one_run_and_the_rest_is_read():
    text = ql("% a\n_ b\n  @ nam = 1\n->door\n--> end")
    assert [line for line, _, _ in faults(text, "ql")] == [2, 4, 5]
    document, _ = read_leniently(source_from_text(text), "ql")
    assert [step.tag for step in document.root[-1]] == ["state", "choice"]


def test_reading_stops_after_a_hundred_faults():
    assert len(faults(ql("% a\n" * 5000), "ql")) == 101


def test_every_element_has_its_place():
    document = read("start\n\t---\n\t\tab *c*\n\t\td <display><break/></display>", "ql")
    places = {each.tag: document.locate(each)[1:] for each in document.root.iter("text", "emphasis", "break")}
    assert places == {"text": (2, 2), "emphasis": (3, 6), "break": (4, 14)}


def test_a_comment_goes_with_what_follows_unless_it_is_deeper():
    root = read("a\n  _ x\n// 1\n  _ y\n  // 2\n// 3\nb", "ql").root
    assert [comment.getparent().tag for comment in root.iter(etree.Comment)] == ["station", "station", "quest"]


@pytest.mark.parametrize(
    "text",
    [
        "start\n" + "".join(" " * depth + "? true\n" for depth in range(1, 2000)),
        ql("---\n  " + "*" * 9000 + "a" + "*" * 9000),
        ql("---\n  " + "<strong>" * limits.NESTING.most + "</strong>" * limits.NESTING.most),
    ],
    ids=["steps", "stars", "xml"],
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(ReadError, match="limit: nesting"):
        read(text, "ql")


def test_endless_attributes_are_refused():
    assert "this many" in faults(ql("\n".join(f"@ a{number} = 1" for number in range(5000))), "ql")[0][2]


def test_the_title_may_follow_the_style():
    assert model('<style/>\n"T", A\nstart', "ql").about.title == "T"


def test_qml_under_the_wrong_extension():
    assert ".qml" in faults(qml(""), "ql")[0][2]


def test_a_bare_tag_that_cannot_stand_in_text_is_prose():
    typed, meant = "Send the <date> to <email>", "<text>Send the &lt;date> to &lt;email></text>"
    assert model(ql(f"---\n  {typed}"), "ql") == model(qml(meant), "qml")


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        ('"A", B\n    Once upon a time\nstart', 2, "@ intro ="),
        ("start\n-// note\n    _ a", 3, 'indent the "-//"'),
        (ql("% gold++"), 2, "% gold += 1"),
        (ql("--> a\n  $ 5 for the lot"), 3, "\\$ if this is the label"),
        (ql("->> a\n  Go on"), 3, 'a choice starts with "-->"'),
    ],
)
def test_a_slip_is_told_its_own_cure(text, line, cure):
    [(found, _, message)] = faults(text, "ql")
    assert found == line
    assert cure in message
