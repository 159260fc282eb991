import os
import subprocess
import sys

from tests.walks.quests import MARKET


def run_pytest(*flags):
    command = [sys.executable, "-m", "pytest", "-p", "questml.pytest_plugin", "-p", "no:cacheprovider", "-rA", *flags]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    return done.stdout + done.stderr


def test_walks_and_rules_are_collected_when_asked_for(write):
    write("market.ql", MARKET)
    write("market.rules", "always [coins] >= 0\n")
    write("market.walks/good.walk", "choose Go home\nend\n")
    write("market.walks/old/bad.walk", "choose Fly\n")
    write("lost.walk", "choose Go home\n")
    write("._market.rules", "left by macOS\n")
    write("market.walks/._good.walk", "left by macOS\n")
    out = run_pytest("--questml", "--questml-runs", "10")
    assert "3 failed, 1 passed" in out
    assert "PASSED market.walks/good.walk::walk[market.ql]" in out
    assert "questml play market.ql --moves 1,1,1" in out
    assert 'there is no choice "Fly"' in out
    assert "no quest goes with this file" in out


def test_a_negative_effort_is_refused(write):
    write("market.ql", MARKET)
    assert "give a whole number, 0 or more" in run_pytest("--questml", "--questml-runs=-1")


def test_otherwise_nothing_is_collected_or_imported(write):
    write("market.rules", "nonsense\n")
    loaded = "sorted(name for name in sys.modules if name.startswith('questml'))"
    write("test_it.py", f"import sys\ndef test_it():\n    assert {loaded} == ['questml', 'questml.pytest_plugin']\n")
    assert " 1 passed in" in run_pytest()
