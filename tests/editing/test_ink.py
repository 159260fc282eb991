import pytest

from questml.editing.completion import complete
from questml.editing.describing import describe
from questml.editing.findings import QuickChecker, check_fully
from questml.editing.fixes import fixes
from questml.editing.outline import headings
from questml.editing.workspace import Workspace
from questml.files.source import unsaved_texts
from tests.editing.test_renaming import differences, text

STORY = """\
INCLUDE parts/cellar.ink
VAR gold = 2
VAR Gold = 7
-> inn

=== inn ===
The inn has gold. // -> inn
- (talk) You have {gold} and {Gold}.
* (paid) {gold > 0} [Pay]
    ~ gold--
    -> talk
* [Drink] -> bar
* [Down] -> cellar.stairs(gold)

= bar
~ temp left = double(gold)
{paid: Cheers|Hm}, {left}.
-> END
"""
CELLAR = """\
=== cellar ===
= stairs(left)
/*
=== hidden ===
*/
{left} {inn.paid} {inn.bar}
-> END

=== function double(n) ===
~ return n * 2
"""


@pytest.fixture
def story(write):
    write("parts/cellar.ink", CELLAR)
    write("story.rules", "always [gold] >= 0\nreach inn.bar\n")
    return write("story.ink", STORY).resolve()


def after(words):
    return STORY.index(words) + len(words)


def test_outline(story):
    found = [(each.name, each.words, [mark.name for mark in each.marks]) for each in headings(Workspace().file(story))]
    assert found == [("gold", 0, []), ("Gold", 0, []), ("inn", 10, ["talk", "paid"]), ("inn.bar", 2, [])]


def test_hover_and_definition_across_files(story):
    workspace = Workspace()
    index = workspace.index(story.parent / "parts/cellar.ink")
    assert index.first == story
    assert describe(index, index.at(story, after("have {go")), workspace.last_opened(story).quest) == [
        "gold: a number up to 2",
        "Set in: the top, inn",
        "Read in: inn, inn.bar, story.rules",
    ]
    [stairs] = index.definitions(index.at(story, after("cellar.st")).symbol)
    assert (stairs.file.path.name, stairs.location.line) == ("cellar.ink", 2)


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("[Drink] -> b", {"bar", "talk", "cellar.stairs", "END"}, {"gold", "stairs", "hidden"}),
        ("Hm}, {le", {"left", "gold", "double", "RANDOM"}, {"n", "END"}),
        ("{paid: Che", set(), {"gold"}),
    ],
)
def test_completion(story, typed, offered, withheld):
    workspace = Workspace()
    _, found = complete(workspace.index(story), workspace.file(story), after(typed))
    assert {each.text for each in found} & (offered | withheld) == offered


@pytest.mark.parametrize(("meant", "slip"), [("-> talk", "-> tallk"), ("~ gold--", "~ gols--"), ("{left}", "{lefft}")])
def test_a_slip_is_found_at_once_and_mended(story, meant, slip):
    workspace = Workspace()
    last = check_fully(workspace, story)
    with unsaved_texts({story: STORY.replace(meant, slip)}):
        file, index = workspace.file(story), workspace.index(story)
        for problems in (QuickChecker(workspace).check(last), check_fully(workspace, story).problems):
            error = next(each for each in problems[file] if each.severity == "error")
            fix = next(fixes(index, file, *error[:3], error.code))
            assert file.edited(fix.edits) == STORY


def test_an_unsaved_include_is_checked(story):
    workspace, cellar = Workspace(), story.parent / "parts/cellar.ink"
    check_fully(workspace, story)
    with unsaved_texts({cellar: CELLAR.replace("-> END", "-> vault")}):
        file = workspace.file(cellar)
        [error] = [each for each in check_fully(workspace, story).problems[file] if each.severity == "error"]
        [fix] = fixes(workspace.index(cellar), file, *error[:3], error.code)
    assert file.edited(fix.edits).endswith("* 2\n\n=== vault ===\n-> END\n")


def test_an_included_file_is_not_checked_as_a_story(story, cli):
    assert cli("check", ".").status == cli("check", "parts/cellar.ink").status == 0


@pytest.mark.parametrize(
    ("old", "places"),
    [("gold", 7), ("Gold", 2), ("inn", 5), ("bar", 4), ("paid", 3), ("inn.bar.left", 2)],
)
def test_rename(story, write, cli, old, places):
    write("old/story.ink", STORY)
    write("old/parts/cellar.ink", CELLAR)
    result = cli("rename", "story.ink", old, "fresh")
    assert f"{places} places" in result.out
    assert "saved games lose" in result.err
    assert "The inn has gold. // -> inn" in text("story.ink")
    assert not differences(cli, "story.ink", "old/story.ink")


@pytest.mark.parametrize(("old", "new"), [("bar", "talk"), ("gold", "left"), ("inn", "the inn"), ("inn", "END")])
def test_refusals(story, cli, old, new):
    assert (cli("rename", "story.ink", old, new).status, text("story.ink")) == (2, STORY)


def test_the_item_of_a_list_is_printed_by_its_name(write, cli):
    write("a.ink", "LIST mood = (calm), cross\n{mood} {mood == mood.calm}\n")
    assert "shown by its name" in cli("rename", "a.ink", "calm", "still").err
    assert text("a.ink") == "LIST mood = (still), cross\n{mood} {mood == mood.still}\n"
