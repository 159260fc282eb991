import os

from questml.engine import turn


def test_the_engine_under_test_is_compiled_only_if_that_was_asked_for():
    """Otherwise a run that is meant for one build could pass on the other."""
    assert turn.__file__.endswith(".py") == (os.environ.get("QUESTML_COMPILE") != "always")
