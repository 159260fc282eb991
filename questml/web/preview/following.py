"""Keeps up with a quest's files: its latest good draft, what is wrong with it, and who is to be told."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from questml.checking.checker import check_quest
from questml.diagnostics import QuestError
from questml.files.belonging import rules_file, walk_files
from questml.files.source import read_source, warnings_to
from questml.web.preview.background import run_for_json
from questml.web.preview.draft import Draft, Message, file_data, finding_data
from questml.web.preview.watching import saves

# The pages show their scenes first, and a writer who saves twice in a row starts one search.
_PAUSE_BEFORE_CHECK, _PAUSE_BEFORE_SEARCH = 0.1, 0.4


class FollowedQuest:
    """`draft` is None until the quest has been readable once. `problems` is the latest message about them.

    Each of the `listeners` is called after a change, and sees for itself what is new.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.draft: Draft | None = None
        self.problems: Message = {"type": "problems"}
        self.listeners: set[Callable[[], None]] = set()
        self._faulty: set[Path] = set()

    async def follow(self) -> None:
        """Until it is cancelled."""
        async with asyncio.TaskGroup() as tasks:
            search = None
            async for _ in saves(self.path.absolute().parent, self._known):
                if search:
                    search.cancel()
                search = tasks.create_task(self._find_problems(draft)) if (draft := self.read()) else None

    def read(self) -> Draft | None:
        """None if the files cannot be read as they are."""
        try:
            with warnings_to(None):  # They are among the findings of `check`.
                self.draft = Draft(self.path)
        except QuestError as error:
            sources = {each.location.source for each in error.diagnostics if each.location}
            self._faulty = {source.path.absolute() for source in sources if source.path}
            self.problems = {"type": "problems", "files": [file_data(source) for source in sources]}
            self._report(unreadable=[finding_data(each) for each in error.diagnostics])
            return None
        self.problems = {"type": "problems"}
        self._report()
        return self.draft

    def _known(self) -> set[Path]:
        return {self.path.absolute(), *self._faulty, *(self.draft.paths if self.draft else ())}

    def _report(self, **found: object) -> None:
        self.problems = self.problems | found
        for listener in self.listeners:
            listener()

    async def _find_problems(self, draft: Draft) -> None:
        await asyncio.sleep(_PAUSE_BEFORE_CHECK)
        findings = await asyncio.to_thread(check_quest, draft.quest)
        findings += [each for each in draft.media.findings if each.severity != "note"]
        self._report(check=[finding_data(each) for each in findings], files=self._rules_and_walks())
        await asyncio.sleep(_PAUSE_BEFORE_SEARCH)
        # With one seed, the same text gets the same report.
        for command, *flags in (("test", "--seed", "1"), ("verify",)):
            try:
                report = await run_for_json("questml", command, "--json", *flags, "--", str(self.path))
            except QuestError as error:
                report = {"refusal": error.message}
            self._report(**{command: report})

    def _rules_and_walks(self) -> list[Message]:
        """A failure may stand in one. If one cannot be read, `test` says so."""
        files = []
        with suppress(QuestError), warnings_to(None):
            for path in filter(None, [rules_file(self.path), *walk_files(self.path)]):
                files.append(file_data(read_source(path)))
        return files
