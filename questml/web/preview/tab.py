"""One open page: what it asks for, and what it is sent. The messages are in page/messages.d.ts."""

import asyncio
import json
from contextlib import suppress
from pathlib import PurePath

from aiohttp import WSMsgType, web

from questml.diagnostics import Location, QuestError
from questml.files.belonging import walks_folder
from questml.walks.saving import save_game
from questml.web.preview.background import run_for_json
from questml.web.preview.draft import Draft, Message, line_data
from questml.web.preview.following import FollowedQuest
from questml.web.preview.game import PreviewGame
from questml.web.preview.sentences import line_of_sentence


class Tab:
    """Each has a game of its own. One that comes back after a reload begins by asking for the way that it had."""

    def __init__(self, followed: FollowedQuest, socket: web.WebSocketResponse) -> None:
        self._followed = followed
        self._socket = socket
        self._outbox = asyncio.Queue[Message]()
        self._game = PreviewGame()
        self._draft: Draft | None = None
        self._way: dict[str, object] | None = None
        self._solving: asyncio.Task[None] | None = None

    async def serve(self) -> None:
        sending = asyncio.create_task(self._send_all())
        try:
            async for message in self._socket:
                if message.type is WSMsgType.TEXT:
                    self._receive(message.data)
        finally:
            self._followed.listeners.discard(self._catch_up)
            sending.cancel()
            self._stop_solving()

    async def _send_all(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._socket.send_json(await self._outbox.get())

    def _send(self, message: Message) -> None:
        self._outbox.put_nowait(message)

    def _say(self, text: str, *, busy: bool = False) -> None:
        self._send({"type": "status", "text": text, "busy": busy})

    def _catch_up(self) -> None:
        if (draft := self._followed.draft) and draft is not self._draft:
            self._stop_solving()
            if self._draft:
                self._game.follow(draft.quest)
            else:
                self._game.play(draft.quest, self._way)
            self._draft = draft
            self._send(draft.as_message())
            self._send(self._game.as_message())
        self._send(self._followed.problems)

    def _receive(self, text: str) -> None:
        try:
            request = json.loads(text)
            if request["type"] == "hello":
                self._way = request.get("way")
                self._followed.listeners.add(self._catch_up)
                self._catch_up()
            elif self._draft:
                self._obey(request, self._draft)
        except QuestError as error:
            self._say(error.message)
        except (ValueError, LookupError, TypeError, AttributeError):
            self._say("The preview did not understand this page; load it again.")

    def _obey(self, request: object, draft: Draft) -> None:
        game = self._game.game
        match request:
            case {"type": "choose", "number": int(number), "typed": str(typed), "at": int(at)}:
                if at == self._game.at:  # A second click may come before the next scene does.
                    self._game.choose(number, typed)
                self._moved()
            case {"type": "step", "at": int(at)}:
                self._game.step_to(at)
                self._moved()
            case {"type": "play"}:
                self._game.play(draft.quest, request.get("way"))
                self._moved()
            case {"type": "playFrom", "file": str(file), "line": int(line)}:
                self._stop_solving()
                if not (source := draft.source_of(file)):
                    raise QuestError(f'"{PurePath(file).name}" is no chapter of this quest.')
                self._solving = asyncio.create_task(self._play_from(Location(source, line), draft))
            case {"type": "cancel"}:
                self._stop_solving()
            case {"type": "cursor", "file": str(file), "line": int(line)}:
                if source := draft.source_of(file):
                    self._send({"type": "line", "file": source.name, "line": line, "open": False})
            case {"type": "sentence", "text": str(sentence)}:
                if game and (found := line_of_sentence(game.scene, sentence)):
                    self._send({"type": "line", **line_data(found), "open": True})
            case {"type": "keep"}:
                if game:
                    path = save_game(game.snapshot(), walks_folder(self._followed.path))
                    self._say(f"Kept as {path.parent.name}/{path.name}, which every test replays.")
            case _:
                raise ValueError(request)

    def _moved(self) -> None:
        self._stop_solving()
        self._send(self._game.as_message())

    def _stop_solving(self) -> None:
        if self._solving and self._solving.cancel():
            self._say("The search for a way was stopped.")

    async def _play_from(self, at: Location, draft: Draft) -> None:
        there = f"line {at.line} of {PurePath(at.file).name}"
        if "unreadable" in self._followed.problems:
            return self._say("Mend the error first.")
        self._say(f"Looking for a way to {there}…", busy=True)
        try:
            arguments = str(self._followed.path), at.file, str(at.line)
            found = await run_for_json("questml.web.preview.way_to_line", *arguments, urgent=True)
        except QuestError as error:
            return self._say(error.message)
        if found["way"] is None:
            return self._say(
                f"There is no way to {there}, however the game is played."
                if found["proved"]
                else f"No way to {there} was found, but not all could be searched."
            )
        self._game.play(draft.quest, found["way"])
        self._send(self._game.as_message())
        self._send({"type": "line", **line_data(at), "open": False})
        return self._say(f"This is {'the shortest' if found['proved'] else 'a'} way to {there}.")
