"""Walks and rules files as tests for pytest. `questml.pytest_plugin` imports this when it is asked to collect."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import pytest

from questml.diagnostics import QuestError
from questml.files.belonging import is_walk, quests_of
from questml.testing.leftovers import Solver
from questml.testing.trial import Plan, Trial
from questml.walks.describing import describe
from questml.walks.witness import Failure

_TRIALS = pytest.StashKey[dict[Path, Trial]]()


class QuestFile(pytest.File):
    """A walk is replayed. A rules file has its quest searched for failures."""

    def __init__(self, *, solver: Solver, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.solver = solver

    def collect(self) -> Iterator[pytest.Item]:
        quests: Sequence[Path | None] = quests_of(self.path)
        for quest in quests or [None]:
            name = "walk" if is_walk(self.path) else "rules"
            yield QuestItem.from_parent(self, name=f"{name}[{quest.name}]" if quest else name, quest=quest)


class QuestItem(pytest.Item):
    def __init__(self, *, quest: Path | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.quest = quest

    def runtest(self) -> None:
        if self.quest is None:
            pytest.fail("no quest goes with this file: story.ql has story.rules and story.walks/", pytrace=False)
        try:
            trial = self._trial(self.quest)
            problems = [describe(trial.quest, failure) for failure in self._failures(trial) if not failure.is_warning]
        except QuestError as error:
            problems = [str(error)]
        if problems:
            pytest.fail("\n\n".join(problems), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"

    def _trial(self, quest: Path) -> Trial:
        trials, option = self.config.stash.setdefault(_TRIALS, {}), self.config.option
        if quest not in trials:
            shown = quest.relative_to(Path.cwd()) if quest.is_relative_to(Path.cwd()) else quest
            trials[quest] = Trial(
                Plan(shown, option.questml_seed, option.questml_runs, solver=cast(QuestFile, self.parent).solver)
            )
        return trials[quest]

    def _failures(self, trial: Trial) -> list[Failure]:
        if is_walk(self.path):
            failures = trial.replay(self.path).failures
            for stale in (each for each in failures if each.kind == "stale-walk"):
                self.warn(pytest.PytestWarning(describe(trial.quest, stale)))
            return failures
        trial.replay_walks()
        report = trial.report([trial.search(trial.known)])
        if report.interrupted:
            raise KeyboardInterrupt
        for goal in (each for each in report.failures if each.kind == "not-reached"):
            self.warn(pytest.PytestWarning(describe(trial.quest, goal)))
        return [failure for failure in report.failures if failure.kind != "walk"]
