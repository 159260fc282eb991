import pytest

from questml import loads
from questml.engine.turn import Engine
from questml.verifying.proving import verify
from questml.verifying.search import version

QUEST = "start\n    --> start\n    --> end\nend\n"


@pytest.mark.parametrize(
    "remember",
    [
        lambda run: run.put(" taken", True),
        lambda run: run.get(" taken"),
        lambda run: run.put("taken", True),
    ],
    ids=["sets a hidden key", "reads a hidden key", "sets a name"],
)
def test_what_only_the_engine_remembers_stops_the_proof(monkeypatch, remember):
    class RememberingEngine:
        def __init__(self, *arguments, **options):
            self.engine = Engine(*arguments, **options)

        def __getattr__(self, name):
            return getattr(self.engine, name)

        def take(self, run, offer, typed):
            remember(run)
            return self.engine.take(run, offer, typed)

    assert verify(loads(QUEST, "ql")).complete
    monkeypatch.setattr(version, "Engine", RememberingEngine)
    verdict = verify(loads(QUEST, "ql"))
    assert not verdict.complete and not verdict.proved
    assert [each.code for each in verdict.notes if '"taken"' in each.message] == ["not-covered"]
