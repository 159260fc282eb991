"""Whom the server answers, what it hands out, and how it keeps up with files."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import aiohttp
import pytest

from questml.cli import main
from questml.web.preview import following
from tests.web.preview.samples import FAIR


def fetch(url, **headers):
    try:
        return build_opener(ProxyHandler({})).open(Request(url, headers=headers))
    except HTTPError as error:
        return error


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.send = socket.send_json

    async def until(self, kind, words=""):
        """The next message of this type that has these words."""
        while True:
            message = await self.socket.receive_json(timeout=30)
            if message["type"] == kind and words in json.dumps(message):
                return message


@asynccontextmanager
async def connected(url):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{url}socket") as socket:
        await socket.send_json({"type": "hello"})
        yield Client(socket)


def test_it_answers_only_its_own_page(preview, write):
    url = preview(write("a.ql", FAIR))
    address = urlsplit(url)
    assert address.hostname == "127.0.0.1"
    assert fetch(url).headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    assert fetch(url, Host=f"localhost:{address.port}").status == 200
    for name in ("", "game", "map", "socket"):
        assert fetch(f"http://{address.netloc}/wrong/{name}").status == 403
        assert fetch(url + name, Host=f"other.invalid:{address.port}").status == 403
        assert {fetch(url + name, Origin=each).status for each in ("http://other.invalid", "null")} == {403}
    assert fetch(f"http://{address.netloc}/").status == 403


def test_it_hands_out_no_file_but_the_media_of_the_quest(preview, write, tmp_path):
    picture = b"\x89PNG" + bytes(200_000)
    (tmp_path / "game").mkdir()
    for name in ("game/big.png", "game/unused.png", "secret.png"):
        (tmp_path / name).write_bytes(picture)
    stations = '<station id="start"><image source="big.png"/><image source="../secret.png"/></station>'
    url = preview(write("game/a.qml", f"<quest><about/>{stations}</quest>"), embed=True)

    async def files():
        async with connected(url) as client:
            return dict((await client.until("draft"))["story"]["files"])

    found = asyncio.run(files())
    assert list(found) == ["big.png"]
    answer = fetch(url + found["big.png"]["url"])
    assert (answer.read(), answer.headers["Content-Security-Policy"]) == (picture, "sandbox")
    assert "Content-Security-Policy" not in fetch(url).headers
    for name in ("a.qml", "media/unused.png", "media/..%2F..%2Fsecret.png"):
        assert fetch(url + name).status in (403, 404)


def test_no_walk_is_written_through_a_link_out_of_the_folder(preview, write, tmp_path):
    for name in ("game", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "game/a.walks").symlink_to(tmp_path / "elsewhere")
    url = preview(write("game/a.ql", FAIR))

    async def keep():
        async with connected(url) as client:
            await client.until("game")
            await client.send({"type": "keep"})
            await client.until("status", "leads out of the folder")

    asyncio.run(keep())
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_files_may_vanish_and_come_back(preview, write, tmp_path):
    folder, source = tmp_path / "game", "start\n    + Down\n        -> deep/cellar:stairs\n"

    def save(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "saving.tmp").write_text(text)
        (folder / "saving.tmp").replace(folder / name)

    async def edit():
        async with connected(url) as client:
            await client.until("problems", "unreadable")
            save("a.ql", source)
            await client.until("game")
            await client.send({"type": "choose", "number": 1, "typed": "", "at": 0})
            await client.until("game", '"failed": "Down"')
            save("deep/cellar.ql", "stairs\n    Dark.\n")
            await client.until("game", "Dark.")
            shutil.rmtree(folder)
            await client.until("problems", "unreadable")
            save("a.ql", source)
            await client.until("game", "replayed 0 of 1 move")
            save("deep/cellar.ql", "stairs\n    Darker.\n")
            assert (await client.until("game", "Darker."))["at"] == 1

    save("a.ql", "")
    url = preview(folder / "a.ql")
    asyncio.run(edit())


def test_a_save_cancels_the_search_and_no_move_waits_for_it(preview, write, monkeypatch):
    processes, start = [], asyncio.create_subprocess_exec

    async def idle(*_, **options):
        processes.append(await start(sys.executable, "-S", "-c", "import time; time.sleep(60)", **options))
        return processes[-1]

    async def edit():
        async with connected(url) as client, asyncio.timeout(30):
            while not processes:
                await asyncio.sleep(0.02)
            await client.send({"type": "choose", "number": 1, "typed": "", "at": 0})
            await client.until("game", "You score")
            assert processes[0].returncode is None
            write("a.ql", FAIR.replace("Canvas", "Sailcloth"))
            while processes[0].returncode is None or len(processes) < 2:
                await asyncio.sleep(0.02)

    monkeypatch.setattr(asyncio, "create_subprocess_exec", idle)
    url = preview(write("a.ql", FAIR), searches=True)
    asyncio.run(edit())


def test_neither_a_bad_message_nor_a_bug_of_ours_stops_it(preview, write, monkeypatch):
    async def edit():
        async with connected(url) as client:
            await client.until("problems", "questml has a bug")
            for message in ({"type": "hello", "way": {"moves": [1]}}, {"type": "step"}, [], {"type": "play", "way": 3}):
                await client.send(message)
                await client.until("status", "did not understand")
            write("a.ql", FAIR.replace("gates", "doors"))
            await client.until("game", "The doors")

    monkeypatch.setattr(following, "check_quest", lambda quest: 1 / 0)
    url = preview(write("a.ql", FAIR))
    asyncio.run(edit())


def test_a_port_in_use_and_a_missing_file_are_refused(write, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert main(["preview", str(write("a.ql", FAIR)), "--no-open", "--port", str(port)]) == 2
    assert f"cannot listen on port {port}: address already in use; leave out --port" in capsys.readouterr().err
    assert main(["preview", "no such.ql", "--no-open"]) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_command_prints_its_address_and_stops_quietly(write):
    write("a.ql", '"Upstairs", Anonymous\n\nstart\n    -> cellar:stairs\n')
    command = [sys.executable, "-m", "questml", "preview", write("cellar.ql", "stairs\n"), "--json", "--no-open"]

    async def title(url):
        async with connected(url) as client:
            return (await client.until("draft"))["story"]["heading"]

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert asyncio.run(title(json.loads(process.stdout.readline())["url"])) == "Upstairs"
        finally:
            process.terminate()
        assert process.communicate(timeout=20) == (b"", b"")
        assert process.returncode == 0
