"""Keeps up with a quest's files: its latest good draft, what is wrong with it, and who is to be told."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, contextmanager, suppress
from pathlib import Path
from typing import Any

from questml.checking.checker import check_quest
from questml.diagnostics import QuestError, Source
from questml.files.belonging import rules_file, walk_files
from questml.files.source import read_source
from questml.loading import collector_paused
from questml.web.preview.background import run_for_json
from questml.web.preview.chapter_cache import ChapterCache
from questml.web.preview.draft import Draft, Message, file_data, finding_data, line_data
from questml.web.preview.lines import Unreached
from questml.web.preview.watching import saves

# The pages show their scenes first, and a writer who saves twice in a row starts one search.
_PAUSE_BEFORE_CHECK, _PAUSE_BEFORE_SEARCH = 0.1, 0.4
# With one seed, the same text gets the same report. The page shows no odds, and the writer needs some memory too.
_SEARCHES = (("test", "--seed", "1"), ("verify", "--games", "0", "--memory", "1000"))


class FollowedQuest:
    """`draft` is None until the quest has been readable once. `problems` is the latest message about them.

    Each of the `listeners` is called after a change, and sees for itself what is new.
    """

    def __init__(self, path: Path, language: str | None = None) -> None:
        self.path = path
        self._language = language
        self.draft: Draft | None = None
        self.problems: Message = {"type": "problems"}
        self.listeners: set[Callable[[], None]] = set()
        self._cache = ChapterCache()
        self._faulty: set[Path] = set()
        # A thread cannot be cancelled, but what waits for it can.
        self._checker = ThreadPoolExecutor(1)

    @property
    def is_readable(self) -> bool:
        return "unreadable" not in self.problems

    async def follow(self) -> None:
        """Until it is cancelled."""
        searches: set[asyncio.Task[None]] = set()
        try:
            async with aclosing(saves(self.path.resolve().parent, self._known)) as changes:
                async for _ in changes:
                    for search in searches:
                        search.cancel()
                    with self._reporting_own_faults(), collector_paused():
                        if draft := self.read():
                            searches.add(search := asyncio.create_task(self._find_problems(draft)))
                            search.add_done_callback(searches.discard)
                        await asyncio.sleep(0)  # The scenes go out before the collector runs.
        finally:
            for search in searches:
                search.cancel()
            await asyncio.gather(*searches, return_exceptions=True)

    def read(self) -> Draft | None:
        """None if the files cannot be read as they are."""
        try:
            self.draft = Draft(self.path, self._cache, self._language)
        except QuestError as error:
            sources = {each.location.source for each in error.diagnostics if each.location}
            self._faulty = {source.path.resolve() for source in sources if source.path}
            self.problems = {"type": "problems", "files": [file_data(source) for source in sources]}
            self._report(unreadable=[finding_data(each) for each in error.diagnostics])
            return None
        self.problems = {"type": "problems"}
        self._report()
        return self.draft

    def _known(self) -> set[Path]:
        return {self.path.resolve(), *self._faulty, *(self.draft.paths if self.draft else ())}

    def _report(self, **found: object) -> None:
        self.problems = self.problems | found
        for listener in self.listeners:
            listener()

    @contextmanager
    def _reporting_own_faults(self) -> Iterator[None]:
        """Otherwise the page would stop following the files, and not say so."""
        try:
            yield
        except Exception as error:
            logging.getLogger(__name__).exception("The preview failed on %s", self.path)
            self._report(unreadable=[{"message": f"questml has a bug, which this text brings out: {error!r}"}])

    async def _find_problems(self, draft: Draft) -> None:
        with self._reporting_own_faults():
            await asyncio.sleep(_PAUSE_BEFORE_CHECK)
            findings = await asyncio.wrap_future(self._checker.submit(check_quest, draft.quest.original))
            findings += [each for each in draft.media.findings if each.severity != "note"]
            others = {each.location.source for each in findings if each.location}.difference(draft.sources)
            files = [file_data(source) for source in others]
            self._report(check=[finding_data(each) for each in findings], files=files)
            await asyncio.sleep(_PAUSE_BEFORE_SEARCH)
            named: set[str] = set()
            for command, *flags in _SEARCHES:
                flags += [f"--language={self._language}"] if self._language else []
                try:
                    report = await run_for_json("questml", command, "--json", *flags, "--", str(self.path))
                except QuestError as error:
                    report = {"refusal": error.message}
                if "coverage" in report:
                    report["unreached"] = _unreached_data(draft, report["coverage"].pop("missed"))
                named |= {each["file"] for key in ("failures", "warnings") for each in report.get(key, ())}
                self._report(**{command: report}, files=[*files, *map(file_data, self._rules_and_walks(draft, named))])

    def _rules_and_walks(self, draft: Draft, named: Collection[str]) -> Iterator[Source]:
        """Only walks that a failure has `named`. If a file cannot be read, `test` says so."""
        with suppress(QuestError):
            walks = [path for path in walk_files(self.path) if str(path) in named]
            yield from map(read_source, filter(draft.holds, filter(None, [rules_file(self.path), *walks])))


def _unreached_data(draft: Draft, missed: list[dict[str, Any]]) -> Message:
    found = Unreached(draft.quest.original, ((each["kind"], each["file"], each["line"]) for each in missed))
    return {
        "items": [{"message": words, **line_data(at)} for words, at in found.outermost],
        "lines": [{"whole": is_whole, **line_data(at)} for at, is_whole in found.lines.items()],
        "stations": found.stations,
    }
