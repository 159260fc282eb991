import pytest

from questml.files.folders import bundled
from questml.formats import quest_files
from questml.testing.trial import Plan, Trial

QUESTS = [path for path in quest_files(bundled("quests")) if path.parent.name in ("quests", path.stem)]


@pytest.mark.parametrize("path", QUESTS, ids=lambda path: path.name)
def test_a_bundled_quest_has_rules_and_walks_and_keeps_to_them(path):
    trial = Trial(Plan(path, seed=1, runs=60))
    trial.replay_walks()
    assert trial.rules
    assert trial.walks
    assert trial.report([trial.search([walk.witness for walk in trial.walks])]).failures == []
