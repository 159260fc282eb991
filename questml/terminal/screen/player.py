"""The full-screen player: its pages, and the commands that lead from one to another."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from prompt_toolkit.completion import FuzzyCompleter, WordCompleter

from questml.debugging import inspecting
from questml.diagnostics import Diagnostic, QuestError, printable
from questml.engine.layout import label_line
from questml.engine.parts import Box
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.model.quest import Chapter
from questml.model.screens import linked_chapters, screens_in
from questml.terminal.lines import ending_name, numbered_offers, own_word
from questml.terminal.screen.choosing import Command, Prompt
from questml.terminal.screen.frame import PageFrame
from questml.terminal.screen.page import GreyedLine, Page, PageOption
from questml.terminal.screen.rows import Piece, Row, centred, paragraph, restyled, shortened
from questml.terminal.screen.scenes import SceneArtist, report_rows
from questml.terminal.screen.texts import ALL_NOTICES_KEY, SCREENS_KEY, help_rows, notice_rows, record_rows, title_rows
from questml.terminal.session import Session
from questml.terminal.watching import INTERVAL_SECONDS, Watcher

_PAINT_SECONDS = 0.05
_SCREENS_HINT_WIDTH = 20


class Player(PageFrame):
    """`home` is the page of the current scene, or the title page until a game has begun. Others lead back to it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._panel_open = session.settings.debug
        self._report: dict[str, list[inspecting.Fact]] | None = None
        self._screens: list[str] = []  # Those found so far, for the key line.
        self._searched_from: Chapter | None = None
        self._home = self._scene_page() if session.begun else self._title_page()
        super().__init__(self._home)
        session.listeners.append(self._scene_changed)

    def run(self) -> None:
        """Raises TurnError if the first turn of the first game fails."""
        self.app.run(pre_run=self._start_tasks, set_exception_handler=False)

    def heading(self) -> tuple[str, str]:
        session = self.session
        if not session.begun:
            return "", ""
        modes = {"watching": session.watcher, "recording": session.keeper.walk_path}
        return session.quest.heading, ", ".join(mode for mode, is_on in modes.items() if is_on)

    def notices(self) -> Sequence[Diagnostic]:
        standing = self.session.file_faults if self.chooser.page is self._home else ()
        return [*standing, *self.session.notices]

    def before_action(self) -> None:
        self.session.take_notices()

    def panel(self, width: int, height: int) -> list[Row]:
        wanted = self._panel_open and self._can_debug and self.chooser.page is self._home
        return report_rows(self._debug_report(), width, height) if wanted else []

    def commands(self) -> Sequence[Command]:
        notices = self.notices()
        reading = (
            [Command(ALL_NOTICES_KEY, partial(self._show_aside, partial(notice_rows, notices)))] if notices else []
        )
        if self.chooser.page is not self._home:
            return [*reading, *(Command(key, self._go_home) for key in ("q", "?", SCREENS_KEY))]
        return [*reading, *self._home_commands(), Command("?", self._show_help, "help")]

    def _home_commands(self) -> list[Command]:
        """A narrow key line keeps the first of them."""
        session, leave = self.session, Command("q", self.quit, self._word("quit", "quit"))
        if not session.begun:
            return [leave, Command("l", self._list_saves)]
        undo = self._word("undo", "undo") if session.game.can_undo else ""
        return [
            Command("u", partial(session.attempt, session.undo), undo),
            leave,
            Command(SCREENS_KEY, self._pick_screen, shortened(", ".join(self._screens), _SCREENS_HINT_WIDTH)),
            *(self._authors_commands() if self._can_debug else ()),
            Command("s", self._ask_for_name, self._word("save", "save")),
            Command("l", self._list_saves, self._word("load", "load")),
            Command("r", self._confirm_restart),
        ]

    def _authors_commands(self) -> list[Command]:
        session, game = self.session, self.session.game

        def ask(question: str, action: Callable[[str], None], names: Iterable[str]) -> None:
            words = WordCompleter(list(map(printable, names)), sentence=True)
            completer = FuzzyCompleter(words, pattern=r"^[^\[=]*")
            self.chooser.ask(Prompt(lambda text: text and session.attempt(action, text), question, completer))

        asking = [
            Command("e", lambda: ask("Evaluate, as in [gold] > 3", session.evaluate, game.variables), "eval"),
            Command("=", lambda: ask("Set, as in gold = 5", session.assign, game.variables), "set"),
            Command("g", lambda: ask("Go to the station", session.go_to, inspecting.station_names(game)), "go"),
        ]
        if not self._panel_open:
            asking = [command._replace(hint="") for command in asking]
        return [Command("d", self._toggle_panel, "debug"), Command("v", self._show_report), *asking]

    @property
    def _can_debug(self) -> bool:
        return self.session.begun and self.session.can_debug

    def _word(self, key: str, in_full: str = "") -> str:
        return own_word(self.session.quest, key, in_full)

    def _title_page(self) -> Page:
        session = self.session
        latest = session.latest_autosave()
        options = [PageOption([Piece(self._word("newGame") if latest else self._word("start", "Begin"))], self._begin)]
        if latest:
            label = [Piece(self._word("resume")), Piece(f"  {latest[1]}", "class:faint")]
            options.insert(0, PageOption(label, partial(session.attempt, session.load, latest[0])))
        if session.keeper.offers_to_continue and any(slot.name for slot in session.keeper.folder.slots()):
            options.append(PageOption([Piece(self._word("load", "Load a save"))], self._list_saves))
        return Page(
            partial(title_rows, session.quest), options, below=partial(record_rows, session.record()), floats=True
        )

    def _begin(self) -> None:
        try:
            self.session.begin()
        except QuestError as error:
            self.app.exit(exception=error)

    def _scene_page(self) -> Page:
        session, now = self.session, self.session.game.snapshot()
        artist = SceneArtist(session.quest, now)
        if now.scene.ended:
            return self._ending_page(artist, now)
        options = []
        for number, offer in enumerate(now.scene.choices, 1):
            label = artist.pieces(label_line([Box("text", offer.classes or "qmlChoice", offer.content)]))
            move = partial(session.attempt, session.move, number)
            options.append(
                PageOption([*label, Piece(" (type)", "class:faint")], typed=move)
                if offer.input
                else PageOption(label, move)
            )
        return Page(artist.rows, options, greyed=_greyed(now.scene), earlier=partial(self._earlier_rows, now))

    def _ending_page(self, artist: SceneArtist, now: Snapshot) -> Page:
        session = self.session
        the_end = self._word("end")

        def rows(width: int) -> list[Row]:
            end = [[Piece("──  ", "class:accent"), Piece(the_end, "class:title"), Piece("  ──", "class:accent")]]
            end += [] if now.scene.ending is None else paragraph(ending_name(now.scene), width, "class:title")
            end += paragraph(session.keeper.endings_line, width, "class:faint")
            greyed = [row for line in _greyed(now.scene) for row in line.rows(width)]
            return [*artist.rows(width), *([[], *greyed] if greyed else ()), [], *centred(end, width)]

        options = [
            PageOption([Piece(self._word("undo", "Undo the last move"))], partial(session.attempt, session.undo), "u"),
            PageOption([Piece(self._word("restart"))], partial(session.attempt, session.begin), "r"),
            PageOption([Piece(self._word("quit"))], self.quit, "q"),
        ]
        return Page(rows, options if now.before else options[1:], earlier=partial(self._earlier_rows, now))

    def _earlier_rows(self, now: Snapshot, width: int) -> Iterator[list[Row]]:
        quest, snapshot = self.session.quest, now.before
        while snapshot:
            yield [*restyled(SceneArtist(quest, snapshot).rows(width), ""), []]
            snapshot = snapshot.before
        yield [*title_rows(quest, width), []]

    def _scene_changed(self, what: str) -> None:
        old, self._home, self._report = self._home, self._scene_page(), None
        if what == "reload":
            self._home.top = max(old.top, 0)
        self._go_home()
        self._look_for_screens()

    def _go_home(self) -> None:
        self.show(self._home)

    def _show_aside(self, body: Callable[[int], list[Row]], options: Sequence[PageOption] = ()) -> None:
        self.show(Page(body, options, back=self._go_home))

    def _show_help(self) -> None:
        self._show_aside(partial(help_rows, for_authors=self.session.can_debug))

    def _pick_screen(self) -> None:
        session = self.session
        options = [
            PageOption([Piece(name)], partial(session.attempt, self._show_screen, name))
            for name in session.game.screens
        ]
        if len(options) > 1:
            self._show_aside(partial(paragraph, "Look at which?", style="class:title"), options)
        elif options and options[0].take:
            options[0].take()
        else:
            session.note("this quest has no screens")

    def _show_screen(self, name: str) -> None:
        game = self.session.game
        artist = SceneArtist(game.quest, game.snapshot(), game.screen(name))
        self._show_aside(lambda width: [*paragraph(name, width, "class:title"), [], *artist.rows(width)])

    def _look_for_screens(self) -> None:
        if self.session.begun and self.app.is_running and self._searched_from is not self.session.game.chapter:
            self._searched_from = self.session.game.chapter
            self.app.create_background_task(self._search(self._searched_from))

    async def _search(self, here: Chapter) -> None:
        """A chapter at a time, so that the scene is painted first and keys are heard between them."""
        chapters = []
        for chapter in linked_chapters(self.session.quest, here):
            chapters.append(chapter)
            if chapter.screens:
                self._show_screens_of(chapters, whole=False)
            await asyncio.sleep(_PAINT_SECONDS)
            if self._searched_from is not here:
                return
        self._show_screens_of(chapters, whole=True)

    def _show_screens_of(self, chapters: list[Chapter], *, whole: bool) -> None:
        names = [found.station.screen for found in screens_in(chapters).values()]
        if whole or len(names) > len(self._screens):
            self._screens = names
            self.app.invalidate()

    def _ask_for_name(self) -> None:
        def save(name: str) -> None:
            self.session.attempt(self.session.save, name or default)

        default = self.session.game.scene.station[:40]
        self.chooser.ask(Prompt(save, f'Save under which name? Enter alone means "{default}".'))

    def _list_saves(self) -> None:
        session = self.session
        options = [
            PageOption(
                [Piece(slot.name or "Autosave"), Piece(f"  {slot.when}", "class:faint")],
                partial(session.attempt, session.load, slot),
            )
            for slot in session.keeper.folder.slots()
        ]
        if options:
            self._show_aside(partial(paragraph, "Load which game?", style="class:title"), options)
        else:
            session.note("there is no save yet")

    def _confirm_restart(self) -> None:
        options = [
            PageOption([Piece("Yes, restart")], partial(self.session.attempt, self.session.begin), "y"),
            PageOption([Piece("No, play on")], self._go_home, "n"),
        ]
        self._show_aside(partial(paragraph, "Begin again from the start?", style="class:title"), options)

    def _toggle_panel(self) -> None:
        if self.has_room_for_panel:
            self._panel_open = not self._panel_open
        else:
            self._show_report()

    def _show_report(self) -> None:
        self._show_aside(partial(report_rows, self._debug_report()))

    def _debug_report(self) -> dict[str, list[inspecting.Fact]]:
        self._report = self._report or inspecting.report(self.session.game)
        return self._report

    def _start_tasks(self) -> None:
        self._look_for_screens()
        if self.session.watcher:
            self.app.create_background_task(self._watch(self.session.watcher))

    async def _watch(self, watcher: Watcher) -> None:
        while True:
            await asyncio.sleep(INTERVAL_SECONDS)
            if watcher.changed():
                self.session.reload()
                self.app.invalidate()


def _greyed(scene: Scene) -> list[GreyedLine]:
    lines, after = [], 0
    for number, offer in numbered_offers(scene):
        after = number or after
        lines += [] if number else [GreyedLine(after, offer.label, offer.hint)]
    return lines
