"""The examples in the docs are true."""

import doctest
import re
from pathlib import Path

import pytest

import questml
from questml import limits
from questml.cli import COMMANDS, build_parser
from questml.files.source import source_from_text
from questml.loading import open_quest
from tests.playing import ql

PROJECT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]}
QUEST = re.compile(r"^```(ql|qml|plot|gamebook)\n((?:(?!^```).)*)^```\n(?:\n```text scene\n(.*?)\n```)?", re.M | re.S)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def page_text(name):
    return PAGES[PROJECT / "docs" / name]


@pytest.mark.parametrize(
    ("format", "source", "scene"),
    [
        pytest.param(*found.groups(), id=f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}")
        for page, text in PAGES.items()
        if page.name != "check.md"  # Its examples are wrong on purpose, and the tests of `check` run them.
        for found in QUEST.finditer(text)
    ],
)
def test_quest(format, source, scene):
    quest = open_quest(source_from_text(source), format)
    assert quest.main.stations
    if scene is not None:
        assert questml.Game(quest, seed=1).scene.text == scene


def test_each_game_in_the_tutorial_goes_as_shown():
    games = re.findall(r"^```ql\n([^`]*)```\n\n```text play\n((?:> .*\n)+)([^`]*)\n```", page_text("tutorial.md"), re.M)
    assert len(games) == page_text("tutorial.md").count("```text play") > 0
    for source, moves, shown in games:
        game = questml.Game(questml.loads(source), seed=1)
        for move in moves.splitlines():
            game.choose([choice.label for choice in game.scene.choices].index(move.removeprefix("> ")) + 1)
        assert game.scene.text == shown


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
    assert [each.name for each in every if f"| `{each.name}` | {each.most:,} |" not in page_text("limits.md")] == []


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_docs(command, capsys):
    with pytest.raises(SystemExit):
        build_parser([command]).parse_args([command, "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert [flag for flag in re.findall(r"--[a-z-]+", usage) if not any(flag in text for text in PAGES.values())] == []
