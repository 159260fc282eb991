"""One open page: what it asks for, and what it is sent. The messages are in page/messages.d.ts."""

import asyncio
import json
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from aiohttp import WSMsgType, web

from questml.diagnostics import QuestError
from questml.files.belonging import walks_folder
from questml.walks.saving import save_game
from questml.walks.witness import Move, Witness
from questml.web.preview.background import run_for_json
from questml.web.preview.draft import Draft, Message, line_data
from questml.web.preview.following import FollowedQuest
from questml.web.preview.game import PreviewGame
from questml.web.preview.lines import line_of_sentence


class Tab:
    """Each has a game of its own. One that comes back after a reload begins by asking for the way that it had.

    An editor saves and asks for a way in one go, so a search for one begins anew after each save.
    """

    def __init__(self, followed: FollowedQuest, socket: web.WebSocketResponse) -> None:
        self._followed = followed
        self._socket = socket
        self._outbox = asyncio.Queue[Message]()
        self._game = PreviewGame()
        self._draft: Draft | None = None
        self._first_way = Witness()
        self._goal: tuple[str, int] | None = None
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
            self._look_for(None)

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
            earlier, self._draft = self._draft, draft
            if earlier is None:
                self._game.play(draft.quest, self._first_way)
            else:
                self._game.follow(draft.quest)
            self._send(draft.as_message(earlier))
            self._send(self._game.as_message())
            if self._goal:
                self._look_for(self._goal)
        self._send(self._followed.problems)

    def _receive(self, text: str) -> None:
        try:
            match request := json.loads(text):
                case {"type": "hello"}:
                    self._first_way = _witness(request.get("way"))
                    self._followed.listeners.add(self._catch_up)
                    self._catch_up()
                case {"type": "playFrom", "file": str(file), "line": int(line)}:
                    self._look_for((file, line))
                case {"type": "cancel"}:
                    self._look_for(None)
                    self._say("")
                case _ if self._draft:
                    self._obey(request, self._draft)
        except QuestError as error:
            self._say(error.message)
        except (ValueError, LookupError, TypeError, AttributeError):
            self._say("The preview did not understand this page; load it again.")

    def _obey(self, request: Any, draft: Draft) -> None:
        game = self._game.game
        match request:
            case {"type": "choose", "number": int(number), "typed": str(typed), "at": int(at)}:
                if at == self._game.at:  # A second click may come before the next scene does.
                    self._game.choose(Move(number, typed))
                    self._moved()
            case {"type": "step", "at": int(at)}:
                self._game.step_to(at)
                self._moved()
            case {"type": "play"}:
                self._game.play(draft.quest, _witness(request.get("way")))
                self._moved()
            case {"type": "cursor", "file": str(file), "line": int(line)}:
                self._point_at(file, line, draft)
            case {"type": "sentence", "text": str(sentence), "screen": str(screen)}:
                scene = game and (game.screen(screen) if screen else game.scene)
                if scene and (found := line_of_sentence(scene, sentence, draft.catalog)):
                    self._send({"type": "line", **line_data(found), "open": True})
            case {"type": "keep"}:
                self._keep_as_walk(draft)
            case _:
                raise ValueError(request)

    def _point_at(self, file: str, line: int, draft: Draft) -> None:
        if source := draft.source_of(file):
            self._send({"type": "line", "file": source.name, "line": line, "open": False})

    def _moved(self) -> None:
        self._look_for(None)
        self._say("")
        self._send(self._game.as_message())

    def _keep_as_walk(self, draft: Draft) -> None:
        if self._game.game is None:
            raise QuestError("There is no game to keep, as the quest fails at its start.")
        if not draft.holds(folder := walks_folder(self._followed.path)):
            raise QuestError(f'"{folder.name}" leads out of the folder of the quest, where the preview writes nothing.')
        path = save_game(self._game.game.snapshot(), folder)
        self._say(f"Kept as {folder.name}/{path.name}, which every test replays.")

    def _look_for(self, goal: tuple[str, int] | None) -> None:
        self._goal = goal
        if self._solving:
            self._solving.cancel()
        if goal and self._draft and self._followed.is_readable:
            self._solving = asyncio.create_task(self._play_from(*goal, self._draft))
        elif goal:
            self._say("The search for a way begins when the error is mended.", busy=True)

    async def _play_from(self, file: str, line: int, draft: Draft) -> None:
        there = f"line {line} of {PurePath(file).name}"
        try:
            if not (goal := draft.line_in_quest(file, line)):
                raise QuestError(f"No scene shows {there}; pick a line of the story.")
            self._say(f"Looking for a way to {there}…", busy=True)
            arguments = str(self._followed.path), goal.file, str(goal.line)
            found = await run_for_json("questml.web.preview.way_to_line", *arguments, urgent=True)
        except QuestError as error:
            outcome = error.message
        else:
            outcome = _outcome(found, f"line {found['line']} of {PurePath(goal.file).name}")
            if found["way"]:
                self._game.play(draft.quest, _witness(found["way"]))
                self._send(self._game.as_message())
                self._point_at(file, line, draft)
        self._goal = None
        self._say(outcome)


def _outcome(found: dict[str, Any], there: str) -> str:
    if found["way"]:
        return f"This is {'the shortest' if found['proved'] else 'a'} way to {there}."
    if found["proved"]:
        return f"There is no way to {there}, however the game is played."
    return f"No way to {there} was found, but not all could be searched."


def _witness(way: Any) -> Witness:
    """From what `Witness.as_json` gives."""
    if way is None:
        return Witness()
    moves = (Move(int(number), typed) for number, _, typed in (move.partition(" ") for move in way["moves"]))
    return Witness(tuple(moves), tuple(map(int, way["rolls"])), str(way.get("screen", "")))
