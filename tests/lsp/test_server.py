"""One server answers all of these, each about files of its own."""

import asyncio
import sys

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")

CAVE = """\
"Cave", A. Writer
    % gold = 2
        @ max = 9

start
    🦇🦇 You have [gold] gold.
    -> hall ? [gold] < 3
    -> deep:pit.ledge ? [gold] > 2

// The hall
hall
    = topics
    * Ask
        % gold += 1
        -> topics
    + Leave
        -> deep:pit
"""
DEEP = "pit\n    It is dark.\n    = ledge\n    --> cave:hall ? [gold] > 2\n        Up\n    --> cave:start\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client():
    client = await ClientServerConfig([sys.executable, "-m", "questml", "lsp"]).start()
    capabilities = client_capabilities("visual-studio-code")
    client.registered = []
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: client.registered.extend(params.registrations))
    await client.initialize_session(types.InitializeParams(capabilities, initialization_options={"codeLenses": True}))
    yield client
    await client.shutdown_session()
    await client.stop()


class Buffer:
    """A document in the editor."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.id = types.TextDocumentIdentifier(uri)
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "ql", 1, text)))

    def replace(self, old, new):
        assert old in self.text
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        version = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(self.text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))

    def after(self, words):
        lines = self.text[: self.text.index(words) + len(words)].split("\n")
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    async def ask(self, method, after=None, **more):
        more |= {"position": self.after(after)} if after else {}
        params = types.METHOD_TO_TYPES[method := f"textDocument/{method}"][2](text_document=self.id, **more)
        return await self.client.protocol.send_request_async(method, params)

    async def findings(self, *codes):
        """Waits until it has just these."""
        for _ in range(1000):
            found = self.client.diagnostics.get(self.uri, ())
            if [each.code for each in found] == list(codes):
                return found
            await asyncio.sleep(0.01)
        pytest.fail(f"the findings stay {found}")

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))


@pytest_asyncio.fixture(loop_scope="module")
async def edit(client, tmp_path):
    for name, text in {"cave.ql": CAVE, "deep.ql": DEEP, "cave.rules": "always [gold] >= 0\n"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    buffers = []

    def edit(name, text=None):
        uri = name if ":" in name else (tmp_path / name).as_uri()
        buffers.append(Buffer(client, uri, (tmp_path / name).read_text("utf-8") if text is None else text))
        return buffers[-1]

    yield edit
    for each in buffers:
        each.close()
    assert not client.log_messages


def cut(text, where):
    line = text.replace("\r", "").split("\n")[where.start.line].encode("utf-16-le")
    return line[2 * where.start.character : 2 * where.end.character].decode("utf-16-le")


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for each in reversed(edits):
        line, start, end = lines[each.range.start.line], each.range.start, each.range.end
        lines[start.line] = line[: 2 * start.character] + each.new_text.encode("utf-16-le") + line[2 * end.character :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


async def fixes(buffer, finding):
    actions = await buffer.ask("codeAction", range=finding.range, context=types.CodeActionContext([finding]))
    return {each.title: each.edit.changes for each in actions}


async def test_a_slip_is_underlined_after_wide_characters_and_mended(edit):
    cave = edit("cave.ql", CAVE.replace("\n", "\r\n"))
    cave.replace("[gold]", "[glod]")
    [finding] = await cave.findings("never-set")
    assert cut(cave.text, finding.range) == "glod"
    changes = (await fixes(cave, finding))['Change to "gold"']
    cave.replace(cave.text, applied(cave.text, changes[cave.uri]))
    assert cave.text == CAVE.replace("\n", "\r\n")
    await cave.findings()


async def test_a_chapter_is_checked_with_its_quest_and_its_unsaved_neighbours(edit):
    deep, cave = edit("deep.ql"), edit("cave.ql")
    deep.replace("cave:start", "cave:attic")
    [finding] = await deep.findings("missing-station")
    changes = (await fixes(deep, finding))['Create the station "attic"']
    cave.replace(cave.text, applied(cave.text, changes[cave.uri]))
    assert cave.text == f"{CAVE}\nattic\n"
    await deep.findings()


async def test_a_chapter_that_changes_on_disk(edit, client, tmp_path):
    cave = edit("cave.ql", CAVE + "    + Dig\n        -> deep:well\n")
    await cave.findings("missing-station")
    assert [each.method for each in client.registered] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    (tmp_path / "deep.ql").write_text(DEEP + "well\n")
    change = types.FileEvent((tmp_path / "deep.ql").as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    await cave.findings()


async def test_a_new_chapter_joins_its_quest_when_a_link_to_it_is_saved(edit, client, tmp_path):
    (tmp_path / "attic.ql").write_text("top\n    [gold]\n")
    attic, cave = edit("attic.ql"), edit("cave.ql")
    await attic.findings("missing-start", "never-set")
    cave.replace("-> deep:pit\n", "-> deep:pit\n    + Climb\n        -> attic:top\n")
    client.text_document_did_save(types.DidSaveTextDocumentParams(cave.id))
    await attic.findings()


async def test_rules(edit):
    rules = edit("cave.rules", "always [gould] >= 0\nreach deep:\n")
    finding, _ = await rules.findings("syntax", "syntax")
    assert 'Change to "gold"' in await fixes(rules, finding)
    assert "deep:pit" in [each.label for each in (await rules.ask("completion", "reach deep:")).items]


async def test_a_document_without_a_file(edit):
    new = edit("untitled:Untitled-1", "start\n    --> end\n")
    await new.findings("missing-station")
    assert [each.name for each in await new.ask("documentSymbol")] == ["start"]
    new.replace(new.text, "")
    await new.findings("syntax")


async def test_completion_in_broken_text(edit):
    cave = edit("cave.ql", CAVE + "    % \n    -> deep:p")
    items = (await cave.ask("completion", "% \n    -> deep:p")).items
    assert [each.label for each in items] == [
        "topics",
        "back",
        "start",
        "hall",
        "hall.topics",
        "deep:pit",
        "deep:pit.ledge",
    ]
    assert cut(cave.text, items[0].text_edit.range) == "deep:p"


async def test_of_very_many_targets_those_that_fit_are_offered(edit):
    many = edit("many.ql", "start\n    --> m 29\n" + "".join(f"room {n}\n" for n in range(300)))
    found = await many.ask("completion", "--> m 29")
    assert found.is_incomplete
    assert [each.label for each in found.items[:2]] == ["room 29", "room 290"]


async def test_hover(edit):
    cave = edit("cave.ql")
    assert (await cave.ask("hover", "[go")).contents.value.split("\n\n") == [
        "[gold]: a number from 0 up to 9",
        "Set in: the declarations, hall",
        "Read in: start, deep:pit, cave.rules",
    ]
    assert "deep:pit, 4 words\n\nIt is dark. Up" in (await cave.ask("hover", "deep:pi")).contents.value
    assert await cave.ask("hover", "You h") is None


async def test_definition_and_references_across_chapters(edit):
    cave = edit("cave.ql")
    [mark] = await cave.ask("definition", "pit.le")
    assert mark.uri.endswith("deep.ql")
    assert (mark.range.start.line, cut(DEEP, mark.range)) == (2, "ledge")
    found = await cave.ask("references", "\nha", context=types.ReferenceContext(include_declaration=False))
    assert [(each.uri[-7:], each.range.start.line) for each in found] == [("cave.ql", 6), ("deep.ql", 3)]
    lit = await cave.ask("documentHighlight", "= top")
    assert [(each.range.start.line, each.kind.name) for each in lit] == [(11, "Write"), (14, "Read")]


async def test_the_shape_of_a_file(edit, client):
    cave = edit("cave.ql")
    gold, start, hall = await cave.ask("documentSymbol")
    assert (gold.name, start.detail, start.range.end.line, hall.children[0].name) == ("gold", "4 words", 7, "topics")
    folds = [(each.start_line, each.end_line) for each in await cave.ask("foldingRange")]
    assert folds == [(0, 2), (1, 2), (4, 7), (10, 16), (12, 14), (15, 16)]
    assert [each.name for each in await client.workspace_symbol_async(types.WorkspaceSymbolParams("ldg"))] == ["ledge"]
    hints = await cave.ask("inlayHint", range=types.Range(types.Position(0, 0), types.Position(5, 0)))
    assert [each.label for each in hints] == [" (file: 6 words, quest: 10)", "4 words"]


async def test_colours(edit):
    buffer = edit("a.ql", "start\n    // Hi\n    🦇 {random 1, [n]}\n    -> start\n")
    assert list((await buffer.ask("semanticTokens/full")).data) == [
        *(0, 0, 5, 1, 1), *(1, 4, 5, 8, 0), *(1, 8, 6, 5, 0), *(0, 11, 1, 3, 0), *(1, 4, 2, 6, 0), *(0, 3, 5, 1, 0),
    ]  # fmt: skip


async def test_play_from_here(edit, client, tmp_path):
    deep = edit("deep.ql")
    [lens] = await deep.ask("codeLens")
    assert lens.command.command == "questml.playFromHere"
    assert list(lens.command.arguments) == [str(tmp_path / "cave.ql"), "deep:pit", str(tmp_path / "deep.ql"), 1]
    assert await client.protocol.send_request_async("questml/firstFile", {"uri": deep.uri}) == str(tmp_path / "cave.ql")


async def test_rename_of_unsaved_text(edit, tmp_path):
    cave = edit("cave.ql", CAVE.replace("gold.", "gold, [gold]."))
    assert (await cave.ask("prepareRename", "[go")).placeholder == "gold"
    changes = (await cave.ask("rename", "[go", new_name="coins")).changes
    expected = cave.text.replace("[gold]", "[coins]").replace("% gold", "% coins")
    assert applied(cave.text, changes[cave.uri]) == expected.replace("= 2\n", "= 2\n        @ was = gold\n")
    assert applied(DEEP, changes[(tmp_path / "deep.ql").as_uri()]) == DEEP.replace("gold", "coins")
    assert (tmp_path / "deep.ql").read_text() == DEEP
    with pytest.raises(JsonRpcException, match="is taken"):
        await cave.ask("rename", "\nha", new_name="start")


async def test_a_long_quest_gets_the_edited_station_first(edit):
    rooms = "".join(f"room {n}\n    {'Dust. ' * 100}\n    --> room {n + 1}\n" for n in range(60))
    long = edit("long.ql", f"start\n    --> room 0\n{rooms}room 60\n    _ lost\n")
    await long.findings("never-read")
    long.replace("--> room 60", "--> nowhere")
    await long.findings("missing-station", "never-read")
    await long.findings("missing-station", "unreachable-station", "never-read")
