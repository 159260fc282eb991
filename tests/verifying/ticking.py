"""Time as the work done, so that a busy machine changes no result. A test module imports the fixture to have it."""

from itertools import count
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True, scope="module")
def ticking_clock():
    """Each look at the clock takes a tenth of a millisecond."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("questml.verifying.budget.time", SimpleNamespace(monotonic=count(step=1e-4).__next__))
        yield
