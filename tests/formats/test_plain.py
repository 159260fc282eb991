import pytest

from questml import loads
from questml.diagnostics import WriteError
from questml.formats import write_document
from tests.formats.helpers import convert, faults, model, ql, read
from tests.generated import transcript


def ids(text, format):
    return [station.id for station in model(text, format).stations]


def test_a_plot_has_paragraphs_nested_scenes_and_plain_text():
    plot = "One\n[[1]] *a*.\n\n{upper 'b'}\n? Ask.\n\tWhy?\n\t? Go.\n\t\t<end>\n<end>\nLate.\n[end] Done."
    assert transcript(loads(plot, "plot"), [0, 0]) == [
        ("One [[1]] *a*.\n\n{upper 'b'} Late.", ["Ask.", "Continue"]),
        ("Why?", ["Go."]),
        ("Done.", []),
    ]


def test_start_and_back_are_ordinary_labels():
    plot = "[back] A\n<start> On\n[start] B\n<end> On\n[end] C\n<back> On"
    assert [text for text, _ in transcript(loads(plot, "plot"), [0, 0, 0])] == ["A", "B", "C", "A"]


def test_ids_come_from_parent_and_choice():
    plot = "A\n? Open it.\n  B\n  ? Run!\n    C\n? Open it.\n  D"
    assert ids(plot, "plot") == ["start", "start/open-it", "start/open-it/run", "start/open-it-2"]


def test_scenes_nest_to_any_depth_with_short_ids():
    found = ids("".join(f"{' ' * depth}? Deeper\n" for depth in range(1500)) + " " * 1500 + "End", "plot")
    assert len(set(found)) == 1501
    assert max(map(len, found)) <= 80


def test_a_gamebook_has_three_kinds_of_ending():
    book = "Title\nby Me\n\n05. A\nwraps.\nc (6) Six,\nwrapped.\nA(7).\nB(9). Nine\n6.\n7. B\nA(7). End."
    quest = loads(book, "gamebook")
    assert quest.main.about[:2] == ("Title", "Me")
    assert transcript(quest, []) == [("A wraps.", ["Six, wrapped.", "Continue", "Nine"])]
    assert [transcript(quest, [move])[1] for move in range(3)] == [("", []), ("B", []), ("", [])]
    assert [(each.code, each.location.line) for each in read(book, "gamebook").warnings] == [("missing-event", 9)]


@pytest.mark.parametrize(
    ("format", "text", "lines"),
    [
        ("plot", "A\n? One\n? Two\n  B\n? Three", [2, 5]),
        ("gamebook", "A(1). Early\n1. A\nA(2).\na(3).\nB(x). C\n1. Again\nA(0).", [1, 4, 5, 6, 7]),
        ("gamebook", "Only words", [1]),
    ],
)
def test_faults(format, text, lines):
    assert [line for line, _, _ in faults(text, format)] == lines


def test_a_gamebook_keeps_its_numbers_and_letters():
    assert convert("5. A\nC(7). Go\n7. B", "gamebook", "gamebook") == "5. A\nC(7). Go\n\n7. B\nA(7). End.\n"


def test_what_is_dropped_gets_a_note():
    document = read('"T", A\nend\n  ---\n    *B*\n// c\nstart\n  ---\n    A\n  --> via\nvia\n  ->> END', "ql")
    written = write_document(document, "gamebook")
    assert written.text == "1. A\nA(2).\n\n2. B\nA(2). End.\n"
    for note, word in zip(written.notes, ["title", "styles", "comments", "numbered"], strict=True):
        assert word in note.message


@pytest.mark.parametrize(
    ("format", "steps", "line", "words"),
    [
        ("plot", "---\n  A\n--> start ? [a]", 4, "a check"),
        ("plot", "---\n  [gold]", 2, "a variable"),
        ("plot", "--> start\n  _ a", 3, "a variable"),
        ("plot", "<--", 2, "back"),
        ("plot", "( a.png )", 2, "an image"),
        ("plot", "--> two:start", 2, "another chapter"),
        ("plot", "--> start", 1, "stepped over"),
        ("plot", "---\n  A |||| ? B", 1, "starts with"),
        ("gamebook", "--> start\n" * 27, 28, "more than 26"),
        ("gamebook", "--> start", 2, "leads to itself"),
        ("gamebook", "--> stat", 2, 'did you mean "start"'),
        ("gamebook", "->> start", 2, "endless"),
    ],
)
def test_what_does_not_fit_is_refused(format, steps, line, words):
    with pytest.raises(WriteError, match=words) as caught:
        convert(ql(steps), "ql", format)
    assert caught.value.line == line


def test_a_question_mark_before_punctuation_is_a_choice_only_above_a_scene():
    plot = 'A\n?!\n?"Hello"\n  B'
    assert transcript(loads(plot, "plot"), [0]) == [("A ?!", ['"Hello"']), ("B", [])]


@pytest.mark.parametrize(
    "plot",
    ["A\n<back> On\n[Back] Wrong\n[back] B", "[first] A\n<Start> On\n[start] B"],
)
def test_start_and_back_in_another_letter_case(plot):
    assert transcript(loads(plot, "plot"), [0]) == [("A", ["On"]), ("B", [])]


def test_wrapped_prose_is_no_event_and_no_choice():
    book = "1. You were born in\n1984. You own\na (3) legged dog.\nA(2): Walk\nB(2) - Run\n\n2. Home."
    assert transcript(loads(book, "gamebook"), [0]) == [
        ("You were born in 1984. You own a (3) legged dog.", ["Walk", "Run"]),
        ("Home.", []),
    ]


@pytest.mark.parametrize("gap", ["\n", "\nA(7). On\n\n"])
def test_an_event_may_follow_an_unfinished_sentence(gap):
    assert "7" in ids(f"1. You go on and on\n7. Here{gap}8. There", "gamebook")


def test_a_choice_in_square_brackets_is_not_taken_for_text():
    [(line, _, message)] = faults("1. A\nB[2]. On", "gamebook")
    assert line == 2
    assert "A(12)" in message
