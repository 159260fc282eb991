"""The examples in the docs are true."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

import questml
from questml import limits
from questml.cli import COMMANDS, build_parser
from questml.files.source import source_from_text
from questml.loading import open_quest
from tests.playing import ql

PROJECT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*/*.md"))]}
QUEST = re.compile(
    r"^```(ql|qml|plot|gamebook)(?: \S+\.ql)?\n((?:(?!^```).)*)^```\n(?:\n```text scene\n(.*?)\n```)?", re.M | re.S
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(PROJECT).as_posix())


def page_text(name):
    return PAGES[PROJECT / "docs/reference" / name]


@pytest.mark.parametrize(
    ("format", "source", "scene"),
    [
        pytest.param(*found.groups(), id=f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}")
        for page, text in PAGES.items()
        for found in QUEST.finditer(text)
    ],
)
def test_quest(format, source, scene):
    quest = open_quest(source_from_text(source), format)
    assert quest.main.stations
    if scene is not None:
        assert questml.Game(quest, seed=1).scene.text == scene


def play_as_shown(source, block):
    game, lines = questml.Game(questml.loads(source), seed=1), block.splitlines()
    while lines[0].startswith("> "):
        game.choose([choice.label for choice in game.scene.choices].index(lines.pop(0).removeprefix("> ")) + 1)
    assert game.scene.text == "\n".join(lines)


def run_as_shown(cli, block):
    command, _, shown = block.partition("\n")
    result = cli(*shlex.split(command)[2:])
    printed = (result.out + result.err).replace("\\", "/")
    assert result.status != 2, printed
    pattern = ".*".join(re.escape(piece.strip("\n")) for piece in shown.split("…"))
    assert re.fullmatch(pattern, printed.strip("\n"), re.S), printed


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if re.search("```(console|text play)", text)], ids=lambda p: p.name
)
def test_a_reader_who_follows_the_page_sees_what_it_shows(cli, write, page):
    """A block with a file's name after its language is saved under that name. In a command's output, … is anything."""
    for language, name, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", PAGES[page], re.M | re.S):
        if language == "ql":
            source = block
        if "." in name:
            write(name, block)
        elif name == "play":
            play_as_shown(source, block)
        elif language == "console":
            run_as_shown(cli, block.replace(" quests/", f" {PROJECT.as_posix()}/quests/"))


def test_the_python_tests_in_the_reference_pass(write):
    write("fair.ql", QUEST.findall(PAGES[PROJECT / "docs/guide/testing.md"])[-1][1])
    names = {}
    exec(re.search(r"^```python\n(.*?)^```", page_text("library.md"), re.M | re.S)[1], names)
    names["test_money_never_grows"]()
    run_state_machine_as_test(names["Fair"], settings=settings(max_examples=5))


def test_the_walk_in_the_reference_passes(cli, write):
    write("fair.ql", QUEST.findall(PAGES[PROJECT / "docs/guide/testing.md"])[-1][1])
    write("fair.walks/a.walk", re.search(r"^questml walk 1\n[^`]*", page_text("rules-and-walks.md"), re.M)[0])
    report = json.loads(cli("test", "fair.ql", "--runs", 0, "--json").out)
    assert [walk["passed"] for walk in report["walks"]] == [True]


def test_the_docs_stay_short():
    words = {page: len(text.split()) for page, text in PAGES.items() if page.parent != PROJECT}
    assert sum(words.values()) < 26_000
    assert sum(count for page, count in words.items() if page.parent.name == "guide") < 8_000


def test_templates_and_expressions():
    page = page_text("expressions.md")
    start, results = QUEST.search(page)[2], {}
    for kind, rows in re.findall(r"^\| (Template|Expression) \|.*\n\|-.*\n((?:\|.*\n)+)", page, re.M):
        for source, shown in re.findall(r"^\| `(.*?)` \| `(.*?)` \|", rows, re.M):
            template = source if kind == "Template" else f"{{if true, {source}}}"
            results[source] = (ql(f"{start}    $ result = {template}").value("result"), shown)
    assert len(results) > 25
    assert {source: pair for source, pair in results.items() if pair[0] != pair[1]} == {}


def test_library():
    examples = doctest.DocTestParser().get_doctest(page_text("library.md"), {}, "library.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed
    assert [name for name in questml.__all__ if f"`{name}" not in page_text("library.md")] == []
    assert all(getattr(questml, name).__name__ == name for name in questml.__all__)


def test_limits():
    every = [each for each in vars(limits).values() if isinstance(each, limits.Limit)]
    assert [each.name for each in every if f"| `{each.name}` | {each.most:,} |" not in page_text("files.md")] == []


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[target], re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], file


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_docs(command, capsys):
    with pytest.raises(SystemExit):
        build_parser([command]).parse_args([command, "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert [flag for flag in re.findall(r"--[a-z-]+", usage) if not any(flag in text for text in PAGES.values())] == []
