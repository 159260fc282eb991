from pathlib import Path

import pytest

from tests.web.publishing.twins import Runtime


@pytest.fixture(scope="session")
def runtime(node, tmp_path_factory):
    runtime = Runtime(node, tmp_path_factory.mktemp("runtime"))
    yield runtime
    runtime.close()


@pytest.fixture
def publish(cli, write):
    """Publish these stations, or a quest's file, and give the page's path."""

    def publish(stations, *flags, head="", about="", attributes=""):
        quest = stations
        if isinstance(stations, str):
            about = f"<about><title>Trial</title><author>The questml contributors</author>{about}</about>"
            quest = write("story.qml", f"<quest {attributes}>{about}{head}{stations}</quest>")
        result = cli("publish", quest, "--to", "story.html", *flags)
        assert result.status == 0, result.err
        publish.messages = result.err
        return Path("story.html").resolve()

    return publish
