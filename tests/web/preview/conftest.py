import asyncio
import threading
from contextlib import suppress

import pytest

from questml.web.mapping.layout import graphviz
from questml.web.preview import following
from questml.web.preview.server import PreviewServer, listen


@pytest.fixture
def preview(monkeypatch):
    """Serves a quest from a thread, and gives its address. `test` and `verify` run only with `searches`."""
    running = []
    monkeypatch.setattr(graphviz, "is_installed", lambda: False)

    def start(path, *, searches=False, **options):
        if not searches:
            monkeypatch.setattr(following, "_SEARCHES", ())
        listener, server, loop = listen(0), PreviewServer(path, **options), asyncio.new_event_loop()
        task = loop.create_task(server.serve(listener))

        def run():
            with listener, suppress(asyncio.CancelledError):
                loop.run_until_complete(task)

        running.append((loop, task, thread := threading.Thread(target=run)))
        url = server.url_at(listener)
        thread.start()
        return url

    yield start
    for loop, task, thread in running:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()
