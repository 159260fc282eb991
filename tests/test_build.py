import os

from questml.engine import turn


def test_the_engine_under_test_is_compiled_only_if_that_was_asked_for(cli):
    """Otherwise a run that is meant for one build could pass on the other."""
    is_wanted = os.environ.get("QUESTML_COMPILE") == "always"
    assert turn.__file__.endswith(".py") != is_wanted
    assert cli("--version").out.endswith("(compiled)\n" if is_wanted else "(pure Python)\n")
