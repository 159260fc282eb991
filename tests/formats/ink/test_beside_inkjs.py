"""Stories play as in inkjs, and so does the QL that they convert to."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import questml
from tests.formats.ink.comparing import ORACLE, as_ql, difference, played_by_inkjs
from tests.formats.ink.stories import outcomes

SAMPLES = Path(__file__).with_name("samples.txt").read_text("utf-8").split("\n####\n")


@pytest.fixture(scope="module", autouse=True)
def inkjs():
    finding = ["node", "-e", "require.resolve('inkjs/full')"]
    if not shutil.which("node") or subprocess.run(finding, cwd=ORACLE.parent, capture_output=True).returncode:
        pytest.skip("needs node and npm install")


@pytest.fixture(scope="module")
def recorded():
    return dict(zip(SAMPLES, played_by_inkjs(SAMPLES, walks=6), strict=True))


@pytest.mark.parametrize("source", SAMPLES, ids=lambda source: source[:30])
def test_sample(source, recorded):
    games = recorded[source]["games"]
    assert difference(questml.loads(source, "ink"), games) is None
    assert difference(questml.loads(as_ql(source), "ql"), games) is None
    assert questml.loads(as_ql(source), "ql").main.stations == questml.loads(source, "ink").main.stations


def test_a_difference_is_noticed():
    (theirs,) = played_by_inkjs(["* a\n  b"])
    assert "['a b']" in difference(questml.loads("* a\n  <> b", "ink"), theirs["games"])


def test_generated_stories():
    found = list(outcomes(range(8)))
    assert [detail for _, outcome, detail in found if outcome in ("different", "not ink")] == []
    assert Counter(outcome for _, outcome, _ in found)["same"] >= 6


@pytest.mark.parametrize("name", ["TheIntercept.ink", "Emoji.ink"])
def test_real_story(shared, name):
    source = (shared / "ink" / name).read_text("utf-8-sig").replace("{~", "{&")  # The dice differ.
    (theirs,) = played_by_inkjs([source], walks=10, turns=150)
    assert difference(questml.loads(source, "ink"), theirs["games"]) is None
