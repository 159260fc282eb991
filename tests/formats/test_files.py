from pathlib import Path

import pytest

from questml import QuestError, load
from questml.diagnostics import Source
from questml.formats import format_of, quest_files
from tests.formats.helpers import faults, model, read

SAMPLES = {
    "ql": '"T", A\nstart\n    ---\n        Café.\n    ? false\n    ...\n        --> end\n            Go\nend\n',
    "qml": '<quest>\n    <about/>\n    <station id="start">\n        <text>Café.</text>\n    </station>\n</quest>\n',
    "plot": "Café.\n? Go\n    Gone.\n    ? On\n        End.\n",
    "gamebook": "1. Café.\n    A(2). Go\n2. Gone.\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "cr": lambda text: text.replace("\n", "\r").rstrip(),
    "spaces": lambda text: "\n \n" + text.replace("\n", " \t\n"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "narrow": lambda text: text.replace("    ", " "),
    "no-break": lambda text: text.replace("    ", "\xa0 \xa0 "),
    "dos": lambda text: text + "\x0c\n\x1a",
    "word": lambda text: text.replace("-->", "–>").replace("---", "—").replace("...", "…").replace('"T"', "“T”"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("format", SAMPLES)
def test_a_file_saved_another_way_is_the_same_quest(write, format, way):
    assert load(write("story.text", SAVED[way](SAMPLES[format]))).main == model(SAMPLES[format], format)


@pytest.mark.parametrize(
    ("name", "format"), [("a.QL", "ql"), ("a.Xml", "qml"), ("a.plot.txt", "plot"), ("a.gamebook", "gamebook")]
)
def test_the_extension_comes_before_the_content(name, format):
    assert format_of(Source("1. A\n[b]", name)) == format


@pytest.mark.parametrize("format", SAMPLES)
def test_empty_and_binary_files(format):
    assert "empty" in faults(" \n", format)[0][2]
    assert faults("a\nb\x1b", format)[0][:2] == (2, 2)


def test_an_unknown_format():
    with pytest.raises(QuestError, match='did you mean "plot"'):
        read("a", "plott")


def test_the_quests_of_a_folder(write):
    quests = {"a.QL": "", "b/c.xml": SAMPLES["qml"], "book.txt": SAMPLES["gamebook"], "d.ql.txt": ""}
    others = {".git/e.ql": "", "table.xml": "<table/>", "todo.txt": "1. Buy milk", "a.png": ""}
    for name, text in (quests | others).items():
        write(name, text)
    assert quest_files(Path()) == list(map(Path, quests))
    assert quest_files(Path("todo.txt")) == [Path("todo.txt")]


def test_a_quest_is_found_behind_a_long_preamble(write):
    assert quest_files(write("saga/a.xml", f"<!--{' licence' * 5000} -->{SAMPLES['qml']}").parent)


@pytest.mark.parametrize(
    ("name", "text", "cure"),
    [("map.html", "<!doctype html>\n<p>a & b<br>", "browser"), ("hi.gm", "Turn 1\n  a\n  b", "questml game-master")],
)
def test_a_file_of_another_kind_is_refused_in_one_message(write, name, text, cure):
    with pytest.raises(QuestError, match=cure) as caught:
        load(write(name, text))
    assert len(caught.value.diagnostics) == 1


def test_a_folder_is_not_suggested_for_a_missing_file(write):
    write("caves/a.ql", "start")
    with pytest.raises(QuestError, match=r'there is no file "cave.ql"$'):
        load("cave.ql")


@pytest.mark.parametrize("root", ["<about/>", '<station id="start"/>'])
def test_only_quest_can_be_the_root(root):
    ((_, _, message),) = faults(root, "qml")
    assert "starts with <quest>" in message
