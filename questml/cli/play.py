"""`questml play`. Piped play must start fast, so all that it does not need is imported only when asked for."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from questml.cli.arguments import above_zero, any_whole_number
from questml.cli.language_flag import add_language_flag, in_chosen_language
from questml.cli.output import Status, print_json, report, say
from questml.diagnostics import MoveError, QuestError, TurnError
from questml.engine.game import Game
from questml.engine.scene import Scene
from questml.loading import collector_paused, load
from questml.terminal.lines import choices_text, make_move, move_text, parse_move, screen_asked_for, title_text

_EXAMPLES = """examples:
  questml play                        pick one of the quests that come with questml
  questml play cave.ql                play full screen; ? shows the keys
  questml play cave.ql --plain        play line by line, as with a screen reader
  questml play cave.ql --watch        keep playing while you edit
  questml play cave.ql --debug --start shop --set gold=50 --set "has key"
  questml play cave.ql --record cave.walks/win.walk
  questml play cave.ql --load cave-Ann-notes.json --transcript ann.txt
  questml play cave.ql --moves 2,1 --move "1 unicorn" --rolls 4,6

Without a terminal, or with --json, each line of stdin is a move: the number of a
choice, or the number of an input, a space and the text. The line "screen Stats"
shows that screen, and is no move.

exit status: 0 the game or the input has ended, 1 a turn failed, 2 a wrong move, call or file"""

_NEED_A_SESSION = ("load", "game", "note", "save", "debug", "start", "set", "walk", "record", "transcript")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.usage = "%(prog)s [QUEST] [options]"
    parser.add_argument("quest", metavar="QUEST", nargs="?", help="a file, or the name of a bundled quest")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--plain", action="store_true", help="play line by line, without moving the cursor")
    add("--json", action="store_true", help="print a line of JSON for each scene")
    add_language_flag(parser, "play a translation")
    add = parser.add_argument
    add("--seed", type=any_whole_number, metavar="N", help="the same seed and moves give the same game")
    add("--rolls", type=_numbers, metavar="3,1,6", help="the results of the dice, in order")
    add("--transcript", type=Path, metavar="FILE", help="write the game as text")
    add("--overwrite", "--force", action="store_true", help="replace the file of --transcript, --save-to or --record")

    saves = parser.add_argument_group("saves")
    saves.add_argument("--load", metavar="FILE", help="go on from a save: a file, or a name given in the game")
    add = saves.add_mutually_exclusive_group().add_argument
    add("--game", type=above_zero(int), metavar="N", help="of a tester's file, load this game")
    add("--note", type=above_zero(int), metavar="N", help="of a tester's file, load the scene of this note")
    add = saves.add_mutually_exclusive_group().add_argument
    add(
        "--save-to",
        "--save",
        dest="save",
        type=Path,
        metavar="FILE",
        help="keep the autosave in this file, also in a pipe",
    )
    add("--no-save", action="store_true", help="neither save automatically nor offer to continue")

    add = parser.add_argument_group("for authors").add_argument
    add("--debug", action="store_true", help="show variables, rolls and hidden choices")
    add("--watch", action="store_true", help="reload when the file is saved, and replay the moves")
    add("--start", metavar="STATION", help="go to this station or station.mark first")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="set a variable first; may be repeated")
    add("--moves", type=_choices, action="extend", default=[], metavar="2,1,3", help="make these choices first")
    add("--move", type=_move, action="append", dest="moves", metavar="MOVE", help='the same for one, as "1 unicorn"')
    add("--screen", metavar="NAME", help="print the game up to those moves, then this screen, and stop")
    add("--walk", metavar="FILE", help="replay a walk first")
    add("--record", type=Path, metavar="FILE", help="write the game as a walk, for questml test")


def _numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",") if number.strip()]
    except ValueError:
        raise argparse.ArgumentTypeError("give whole numbers with commas between them, as in 3,1,6") from None


def _choices(text: str) -> list[tuple[int, str]]:
    return [_move(move) for move in text.split(",") if move.strip()]


def _move(text: str) -> tuple[int, str]:
    try:
        return parse_move(text)
    except MoveError as error:
        raise argparse.ArgumentTypeError(error.message) from None


def run(options: argparse.Namespace) -> Status:
    on_terminal = not (options.json or options.screen) and sys.stdin.isatty() and sys.stdout.isatty()
    full_screen = on_terminal and not options.plain and os.environ.get("TERM") not in ("dumb", "unknown")
    if not (path := _quest_file(options, full_screen)):
        return Status.OK
    if on_terminal or (options.plain and not options.screen):
        from questml.cli.play_session import play_interactively

        play_interactively(path, options, full_screen=full_screen, on_terminal=on_terminal)
        return Status.OK
    if options.watch:
        raise QuestError("--watch needs a terminal, or --plain")
    try:
        _play_piped(path, options)
    except TurnError as error:
        if options.json:
            print_json({"error": {"message": error.message, "file": error.file, "line": error.line}})
        raise
    return Status.OK


def _quest_file(options: argparse.Namespace, full_screen: bool) -> str | None:
    name: str | None = options.quest
    if name is not None and os.path.isfile(name):  # noqa: PTH113 (Path raises for a name that is too long)
        return name
    from questml.cli.play_menu import find_bundled, pick_bundled
    from questml.terminal.shelf import bundled_quests

    if name is not None:
        return find_bundled(name) or name or os.curdir
    if options.json:
        raise QuestError(f"--json needs a quest: a file, or one of {', '.join(bundled_quests())}")
    return pick_bundled(full_screen=full_screen)


def _play_piped(path: str, options: argparse.Namespace) -> None:
    with collector_paused():
        quest = in_chosen_language(load(path), options)
        gc.freeze()  # The quest stays to the end, so the collector need never go through it.
    show: Callable[[Scene, str], None] = _show_json if options.json else _show_text
    show_screen = _show_screen_json if options.json else _show_screen_text
    if not options.json:
        say(f"{title_text(quest)}\n")
    if any(getattr(options, flag) for flag in _NEED_A_SESSION):
        from questml.cli.play_session import piped_session

        with piped_session(quest, options, show) as (session, first_moves):
            for move in _moves(
                session.game, first_moves, options.screen, show_screen, lambda: report(*session.take_notices())
            ):
                session.move(*move)
        return
    game = Game(quest, seed=options.seed, rolls=options.rolls)
    show(game.scene, "")
    for number, typed in _moves(game, options.moves, options.screen, show_screen, lambda: None):
        show(make_move(game, number, typed), move_text(game.snapshot().label, typed))


def _moves(
    game: Game,
    first: Iterable[tuple[int, str]],
    last_screen: str | None,
    show_screen: Callable[[Scene, str], None],
    before_reading: Callable[[], None],
) -> Iterator[tuple[int, str]]:
    yield from first
    before_reading()
    if last_screen:
        show_screen(game.screen(last_screen), last_screen)
        return
    while not game.scene.ended and (line := sys.stdin.readline()):
        if (name := screen_asked_for(line)) is None:
            yield parse_move(line)
        else:
            show_screen(game.screen(name), name)
        before_reading()


def _as_json(scene: Scene) -> dict[str, object]:
    return {
        "station": scene.station,
        "text": scene.text,
        "choices": [{"label": offer.label, "input": offer.input, **_tags(offer.tags)} for offer in scene.choices],
        "ended": scene.ended,
        "disabled": [{"label": offer.label, "hint": offer.hint} for offer in scene.disabled],
        **({} if scene.ending is None else {"ending": scene.ending}),
        **_tags(scene.tags),
    }


def _tags(tags: tuple[str, ...]) -> dict[str, object]:
    return {"tags": tags} if tags else {}


def _show_json(scene: Scene, move: str) -> None:
    print_json(_as_json(scene))


def _show_screen_json(screen: Scene, name: str) -> None:
    print_json(_as_json(screen) | {"ended": False})


def _show_screen_text(screen: Scene, name: str) -> None:
    say(f"> screen {name}\n\n{screen.text}\n")


def _show_text(scene: Scene, move: str) -> None:
    say("\n\n".join(filter(None, (move and f"> {move}", scene.text, choices_text(scene)))) + "\n")
