"""The extension's grammar, snippets and manifest agree with questml."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from questml import __version__
from questml.cli import COMMANDS
from questml.expressions.functions import CALLABLE
from questml.files.folders import bundled
from questml.files.names import FORMATS, RULES, WALK
from questml.files.source import read_source, source_from_text
from questml.formats import read_document
from questml.formats.ql.spelling import STEP_SIGNS
from questml.lsp.requests import PLAY_FROM_HERE
from questml.model.mentions import mentions_in
from tests.web.conftest import CHECKOUT, need

EXTENSION = CHECKOUT / "editors" / "vscode"


def read(name):
    return json.loads((EXTENSION / name).read_text("utf-8"))


MANIFEST = read("package.json")
CONTRIBUTED = MANIFEST["contributes"]


def run_node(*arguments, **options):
    command = [need(shutil.which("node"), "node is not on PATH"), *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout)


def coloured(text, scope="source.questml"):
    """For each line, its pieces that have a colour."""
    need((CHECKOUT / "node_modules" / "vscode-textmate").is_dir(), "vscode-textmate is missing; run `npm install`")
    lines = run_node(Path(__file__).with_name("scopes.js"), input=json.dumps({"scope": scope, "text": text}).encode())
    return [[(piece, own.removesuffix(".questml")) for piece, own in line if piece and own != scope] for line in lines]


def test_the_grammar_finds_the_stations_and_variables_of_a_long_game():
    source = read_source(bundled("quests") / "dead-letters" / "dead-letters.ql")
    lines, mentions = coloured(source.text), list(mentions_in(source))
    stations = [piece for line in lines for piece, scope in line if scope == "entity.name.type.station"]
    assert stations == [each.name for each in mentions if (each.kind, each.role) == ("station", "defines")]
    variables = [each for each in mentions if each.kind == "variable" and each.role != "was"]
    assert len(variables) > 20
    for each in variables:
        pieces = lines[each.range.line - 1]
        assert any(each.name in piece and scope == "variable.other" for piece, scope in pieces), pieces


def test_every_sign_and_function_has_a_colour():
    signs = [each for each in STEP_SIGNS if each not in ("(", "-//")]
    steps = "".join(f"    {each} ? [a]\n" for each in signs) + "".join(f"    {{{each} 1}}\n" for each in CALLABLE)
    expected = [(each, "keyword.control") for each in signs] + [(f"{{{f}", "entity.name.function") for f in CALLABLE]
    assert [line[0] for line in coloured(steps)[:-1]] == expected


def test_prose_stays_plain():
    prose = ["* * *", "— Oui.", "...and", "(aside)", "$5 or 2 * 3", "_word_", "{sic} [so on", "Who ? me", "<email me>"]
    text = "".join(f"    {each}\n" for each in prose) + "    ---\n\n        + 1\n    + 1"
    *lines, sign, _, below, option = coloured(text)
    assert lines == [[]] * len(prose)
    assert (sign, below, option) == ([("---", "keyword.control")], [], [("+", "keyword.control")])


def test_rules_and_walks():
    rule, shown = coloured("always [a] > 1\n  | always [a]", "source.questml.rules")
    assert [scope.split(".")[0] for _, scope in rule] == ["keyword", *["variable"] * 3, "keyword", "constant"]
    assert shown == [("| always [a]", "string.unquoted")]


@pytest.mark.parametrize("format", ["ql", "qml"])
def test_snippets_can_be_read(format):
    for snippet in read(f"snippets/{format}.json").values():
        text = re.sub(r"\$\{\d[:|]([^,}]*)[^}]*\}", r"\1", "\n".join(snippet["body"]))
        if snippet["prefix"] not in ("quest", "station"):
            text = f'<station id="a">{text}</station>' if format == "qml" else "a\n\t" + text.replace("\n", "\n\t")
        if format == "qml" and snippet["prefix"] != "quest":
            text = f"<quest><about><title>T</title></about>{text}</quest>"
        assert len(read_document(source_from_text(text), format).root.find("station"))


def test_the_manifest():
    assert MANIFEST["version"] == __version__
    languages = {each["id"]: each for each in CONTRIBUTED["languages"]}
    assert MANIFEST["activationEvents"] == [f"onLanguage:{each}" for each in languages]
    claimed = {extension for each in languages.values() for extension in each["extensions"]}
    assert claimed >= {RULES, WALK, *(own[0] for own in FORMATS.values())}
    assert all(each["language"] in languages for each in CONTRIBUTED["grammars"] + CONTRIBUTED["snippets"])
    assert all(read(name) for name in re.findall(r'"\./([^"]+\.json)"', json.dumps(CONTRIBUTED)))
    commands = {each["command"] for each in CONTRIBUTED["commands"]}
    assert commands >= {PLAY_FROM_HERE, *(each["command"] for menu in CONTRIBUTED["menus"].values() for each in menu)}
    code = "".join(each.read_text("utf-8") for each in EXTENSION.glob("src/*.js"))
    assert {"test", "publish"} <= set(re.findall(r'run\("(\w+)"\)', code)) <= set(COMMANDS)


@pytest.mark.skipif(os.name == "nt", reason="the program has another name there")
def test_a_program_that_came_with_a_quest_is_run_only_in_a_trusted_folder(write, tmp_path):
    for name in ("questml", ".venv/bin/questml", "home/.local/bin/questml"):
        write(name, "").chmod(0o755)
    calls = [["", []], ["", [str(tmp_path)]], ["./questml", []], ["~/.local/bin/questml", []], ["/no/questml", []]]
    script = (
        f"console.log(JSON.stringify({json.dumps(calls)}.map((each) => require(process.argv[1]).findProgram(...each))))"
    )
    found = run_node("-e", script, EXTENSION / "src/finding.js", env={"PATH": ".:", "HOME": str(tmp_path / "home")})
    own, folders = str(tmp_path / "home/.local/bin/questml"), str(tmp_path / ".venv/bin/questml")
    assert found == [own, folders, None, own, None]
