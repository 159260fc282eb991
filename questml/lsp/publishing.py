"""Sends diagnostics after each change: those of the changed stations at once, and all when typing pauses."""

import asyncio
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from questml.diagnostics import ReadError
from questml.editing.findings import FullCheck, Problem, Problems, QuickChecker, check_fully
from questml.editing.sections import SectionedText
from questml.editing.workspace import Workspace
from questml.lsp.documents import OpenDocuments

_BETWEEN_KEYS = 0.01
_PAUSE = 0.4
# In characters. A quest up to this size is checked whole in less time than is worth saving.
_SHORT = 8_000
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class Publisher:
    """Each kind of check has one thread, so a burst of keys starts no pile of them."""

    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        self._server = server
        self._workspace = workspace
        self._quick_checker = QuickChecker(workspace)
        self._quick, self._full = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._checks: dict[Path, FullCheck] = {}
        self._sent: dict[str, list[types.Diagnostic]] = {}
        self._stale: set[Path] = set()
        self._task: asyncio.Task[None] | None = None
        # It is clear from a change until the changed stations of long quests have been checked.
        self.first_findings = asyncio.Event()
        self.first_findings.set()
        # Whether a file may belong to another quest than it did.
        self.may_have_moved = False

    def changed(self, *paths: Path) -> None:
        """Without a path, any file may have."""
        self._stale.update(paths or self._checks)
        self.first_findings.clear()
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._check())
        self._task.add_done_callback(self._log_failure)

    def _log_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger(__name__).error("the check failed: %r", error)
            message = f"questml could not check this text, so its findings may be out of date: {error!r}"
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Error, message))

    async def _check(self) -> None:
        await asyncio.sleep(_BETWEEN_KEYS)
        documents, stale = OpenDocuments(self._server.workspace), set(self._stale)
        try:
            has_sent = [await self._check_quickly(each, documents, stale) for each in list(self._checks.values())]
        finally:
            if asyncio.current_task() is self._task:
                self.first_findings.set()
        await asyncio.sleep(_PAUSE * any(has_sent))
        checks = await documents.run(self._full, partial(self._check_fully, documents, stale))
        self._checks, self._stale = checks, set()
        # A chapter that two quests share gets the findings of the one that it is taken to belong to.
        by_path = {file.path: (file, own) for check in checks.values() for file, own in check.problems.items()}
        self._send(documents, dict(by_path.values()), stale)
        for uri in self._sent.keys() - {documents.uri(path) for path in by_path}:
            if self._sent.pop(uri):
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        # Finding the names of all chapters takes long the first time, so it is done before the writer asks.
        await documents.run(self._full, lambda: [self._workspace.index(first).variables for first in checks])

    async def _check_quickly(self, last: FullCheck, documents: OpenDocuments, stale: set[Path]) -> bool:
        if _is_long(last) and not stale.isdisjoint(last.chapters):
            with suppress(ReadError):  # The full check tells.
                problems = await documents.run(self._quick, partial(self._quick_checker.check, last))
                self._send(documents, problems, stale)
                return bool(problems)
        return False

    def _check_fully(self, documents: OpenDocuments, stale: set[Path]) -> dict[Path, FullCheck]:
        """Of each quest that has an open file."""
        if self.may_have_moved:
            self.may_have_moved = False
            self._workspace.find_first_files(documents.texts)
        checks = {}
        for first in dict.fromkeys(map(self._workspace.first_file, documents.texts)):
            last = self._checks.get(first)
            own = {path for path in documents.texts if self._workspace.first_file(path) == first}
            read = {file.path for file in last.problems} if last else set()
            is_current = own <= read and stale.isdisjoint({first, *read})
            checks[first] = last if last and is_current else check_fully(self._workspace, first)
        self._checks = self._checks | checks  # Even if a key has come since, the next quick check gains from these.
        return checks

    def _send(self, documents: OpenDocuments, problems: Problems, changed: set[Path]) -> None:
        for file, own in problems.items():
            found = [_diagnostic(documents, file, each) for each in own]
            uri = documents.uri(file.path)
            if file.path in changed or found != self._sent.get(uri, []):
                self._sent[uri] = found
                version = documents.versions.get(file.path)
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


def _diagnostic(documents: OpenDocuments, file: SectionedText, problem: Problem) -> types.Diagnostic:
    """It names other files as from this one's folder."""
    message = problem.message.replace(f" {file.path.parent}{os.sep}", " ").replace(f'"{file.path.parent}{os.sep}', '"')
    where = documents.range(file, problem.start, problem.end)
    return types.Diagnostic(where, message, _SEVERITIES[problem.severity], problem.code, source="questml")


def _is_long(check: FullCheck) -> bool:
    return sum(len(file.text) for file in check.problems) > _SHORT
