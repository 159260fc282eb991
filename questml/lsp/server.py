"""Ties the protocol's methods to their answers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from questml import __version__
from questml.diagnostics import Diagnostic, QuestError, counted
from questml.editing.workspace import Workspace
from questml.files.names import QUEST_EXTENSIONS, RULES, WALK
from questml.lsp.documents import OpenDocuments
from questml.lsp.publishing import Publisher
from questml.lsp.requests import ANSWERS, UNASKED, EditorRequest, code_lenses

_WARNINGS_SHOWN = 5
_WATCHED = f"**/*.{{{','.join(each[1:] for each in (*QUEST_EXTENSIONS, RULES, WALK))}}}"


def make_server() -> LanguageServer:
    # Whole texts are sent, as pygls would apply a change by other line ends than editors count.
    server = LanguageServer("questml", __version__, types.TextDocumentSyncKind.Full)
    workspace = Workspace()
    publisher = Publisher(server, workspace)
    # With one thread for each sort, a request that a later key has cancelled is dropped before it starts.
    awaited, in_background = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def serve(method: str, answer: Callable[[EditorRequest], object], options: object = None) -> None:
        @server.feature(method, options)
        async def handle(params: Any) -> object:
            request = EditorRequest(workspace, OpenDocuments(server.workspace), params)
            if method in UNASKED:
                await publisher.first_findings.wait()
            try:
                thread = in_background if method in UNASKED else awaited
                result = await request.documents.run(thread, partial(answer, request))
            except QuestError as error:
                raise JsonRpcException(str(error.diagnostics[0]), types.LSPErrorCodes.RequestFailed) from None
            _show_warnings(server, request.warnings)
            return result

    for method, (answer, options) in ANSWERS.items():
        serve(method, answer, options)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        # Only an editor that has the command can use them.
        if isinstance(options := params.initialization_options, dict) and options.get("codeLenses"):
            serve(types.TEXT_DOCUMENT_CODE_LENS, code_lenses)

    @server.feature(types.INITIALIZED)
    async def watch_files(_: types.InitializedParams) -> None:
        client = server.client_capabilities.workspace
        if client and client.did_change_watched_files and client.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            with suppress(JsonRpcException):  # Then a change on disk shows with the next key.
                await server.client_register_capability_async(types.RegistrationParams([watch]))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def typed(params: Any) -> None:
        publisher.changed(OpenDocuments(server.workspace).path(params.text_document.uri))

    def files_changed(params: Any) -> None:
        publisher.may_have_moved = True
        typed(params) if hasattr(params, "text_document") else publisher.changed()

    for method in (
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    ):
        server.feature(method)(files_changed)
    return server


def _show_warnings(server: LanguageServer, warnings: list[Diagnostic]) -> None:
    if lines := [f"{each.location}: {each.message}" for each in warnings]:
        if (more := len(lines) - _WARNINGS_SHOWN) > 0:
            lines[_WARNINGS_SHOWN:] = [f"and {counted(more, 'other place')}"]
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, "\n".join(lines)))
