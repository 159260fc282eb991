"""The full-screen player, driven through prompt_toolkit's pipe input."""

import re

import pytest

from questml.terminal.watching import Watcher

UP, DOWN, LEFT, PAGE_UP, HOME, END, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[D", "\x1b[5~", "\x1b[H", "\x1b[F", "\x1b"


def die(player):
    return re.search(r"shows (\d+)", player.text)[1]


def begun(player):
    return player.shows("Begin").press("\r").shows("? help", without="Begin")


def test_title_page_then_story_then_ending(screen, cave):
    player = screen(cave).shows("The Cave", "by A. Writer", "Mind your head.", "? help")
    player.press("\r").shows("A cave mouth", "▸ 1 Go in", "2 Go home")
    player.press(f"{DOWN}\r").shows("› Go home", "Tea.", "The End", "first ending", "Undo", "Restart", "Quit")
    player.press("r").shows("A cave mouth").press("12hi\r").shows("It echoes: hi!", "A new ending: you have found 2.")
    assert player.press("q").ended() == 0


def test_endings_are_remembered(screen, cave):
    begun(screen(cave)).press("2").shows("first ending").press("q").ended()
    screen(cave).shows("new game").press("22").shows("You have found 1 ending so far.")


def test_enter_after_a_number_does_not_choose_again(screen, cave):
    begun(screen(cave)).press("1\r2\rho\r").shows("It echoes: ho!").press("u").shows("Gold: 4.")


def test_numbers_past_nine(screen, write):
    choices = "".join(f"    --> end\n        Door {n}\n        % door = {n}\n" for n in range(1, 26))
    write("doors.ql", f"start\n{choices}end\n    ---\n        Behind [door].\n")
    player = begun(screen("doors.ql", columns=40, rows=12))
    player.press("12").shows("Behind 12.").press("u3").shows("Behind 3.").press("u2").shows("Enter take 2")
    player.press("\r").shows("Behind 2.").press("u29\r25").shows("Behind 25.")
    player.press("u" + DOWN * 19).shows("▸ 20 Door 20").press("\r").shows("Behind 20.")


def test_mouse_takes_listed_and_inline_choices(screen, write):
    write("a.ql", 'start\n ---\n  See <choice station="b">the well</choice> there.\n --> b\n  Leave\nb\n ---\n  B.\n')
    player = begun(screen("a.ql")).shows("See the well[1] there.")
    player.mouse("Leave").shows("› Leave").press("u").shows("See the").mouse("well[1]").shows("› the well")
    player.mouse("B.", button=64).shows("See the well")


def test_input_has_line_editing_and_letters_are_no_commands(screen, write):
    write("a.ql", "start\n ==> b\n  Name\nb\n ---\n  Hello, [qmlInput].\n")
    player = screen("a.ql").shows("Begin").press("\r").shows("Enter done")
    player.press(f"1 qurx\x7fk{LEFT}{LEFT}i\r").shows("Hello, 1 quirk.")
    player.press("u").shows("Enter done").press(ESCAPE).shows("q quit")
    assert player.press("q").ended() == 0


def test_undo_does_not_roll_anew(screen, cave):
    player = begun(screen(cave)).press("1").shows("Gold: 4")
    first = die(player)
    player.press("1" * 30).shows("Gold: 34").press("u" * 31).shows("A cave mouth").press("u").shows("no move to undo")
    assert die(player.press("1").shows("Gold: 4")) == first


def test_long_scene_opens_at_its_top_and_enter_reads_on(screen, write):
    words = " ".join(f"word{n}" for n in range(120))
    write("a.ql", f"start\n ---\n  First.\n --> b\n  Onward\nb\n ---\n  {words}\n --> start\n  Again\n")
    player = begun(screen("a.ql", columns=40, rows=12)).press("\r").shows("word0 ", "more", without="Again")
    assert all(re.fullmatch(r"( word\d+)*", line) for line in player.lines[3:-1])
    player.press("\r").shows("word", without="word0 ").press(END).shows("word119", "▸ 1 Again")
    player.press(HOME).shows("First.", "› Onward")
    player.press(END).resize(100, 30).shows("word0 ", "word119", "Again")


def test_failed_turn_leaves_the_scene(screen, cave):
    player = begun(screen(cave)).press("3").shows("A cave mouth", "cave.ql:12:5: error", '"nowhere"')
    player.press("1").shows("A hall", without="error")


def test_failed_first_turn_ends_with_its_message(screen, write, capsys):
    write("a.ql", "start\n ->> nowhere\n")
    assert screen("a.ql").shows("Begin").press("\r").ended() == 1
    assert "a.ql:2" in capsys.readouterr().err


def test_help_and_restart(screen, cave):
    player = begun(screen(cave)).press("1?").shows("undo, as often").press(ESCAPE).shows("A hall")
    player.press("r").shows("Begin again").press("n").shows("A hall").press("ry").shows("A cave mouth")


def test_continue_and_named_saves(screen, cave):
    player = begun(screen(cave)).press("1").shows("Gold: 4")
    first = die(player)
    player.press("sbefore/after\r").shows('Saved as "before/after"').press("11q").ended()
    player = screen(cave).shows("Continue 3 moves").press("\r").shows("Gold: 6").press("u").shows("Gold: 5")
    assert die(player.press("l").shows("2 before/after").press("2").shows("Gold: 4")) == first


def test_no_save_neither_reads_nor_writes(screen, cave, saves):
    begun(screen(cave, "--no-save")).press("2q").ended()
    assert not saves.exists()
    begun(screen(cave)).press("1q").ended()
    screen(cave, "--no-save").shows("Begin", without="Continue")


def test_styles(screen, write):
    classes = '<style><class name="alarm" style="color: red; font-weight: bold"/></style>'
    text = '*slanted* **heavy** <display>sign</display> <link to="http://example.org">linked</link>'
    write("a.ql", f'"T", A\n{classes}\nstart\n ( well.gif )\n ---\n  {text}\n --- alarm\n  Fire\n --> start\n')
    player = begun(screen("a.ql")).shows("[Image: well.gif]", "<http://example.org>")
    assert player.style_of("slanted").italic and player.style_of("heavy").bold
    assert player.style_of("sign").reverse and player.style_of("linked").underline
    assert player.style_of("Fire")[:3] == ("ff0000", "", True)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(screen, cave, monkeypatch, no_color):
    monkeypatch.setenv("NO_COLOR", no_color)
    player = begun(screen(cave))
    assert bool(re.search(r"\x1b\[(\d+;)*3[0-8][;m]", player.written.getvalue())) != bool(no_color)


def test_control_characters_never_reach_the_terminal(screen, write):
    write("a.ql", '"T\x9b5n", A\nstart\n ==> b\n  Say\x9d\nb\n ---\n  \u202e[qmlInput]\n --> start\n')
    player = screen("a.ql", "--debug", "--move", "1 \x1b]0;x\x07").shows("]0;x")
    player.press("\r").shows("Enter done").press("\x1b[200~\x1b]2;y\x07\x1b[201~").shows("]2;y").press("\r")
    player.shows("Continue", "]2;y")
    assert not re.search("\x1b\\][02];[xy]|[\x07\x9b\x9d\u202e]", player.written.getvalue())


def test_debug_panel(screen, cave):
    player = begun(screen(cave, "--debug")).shows("cave.ql:4", "Bribe the bat", "needs [gold] > 10", "gold = 3 (new)")
    player.press("e[gold] * 2\r").shows("[gold] * 2 is 6").press("e1 / 0\r").shows("zero")
    player.press("=gold = 50\r").shows("and 50 gold", "4 Bribe the bat", "(was 3)")
    player.press("gvlt").shows("vault").press("\t\r").shows("A vault with 50 gold")
    player.press("ghal\r").shows('did you mean "hall"').press("ghall\r").shows("Rolls", "of 1 to 1000000")
    player.press("d").shows("A hall", without="Rolls").press("uuu").shows("and 3 gold")


def test_a_quest_only_offers_the_panel_and_a_small_screen_shows_it_as_a_page(screen, write):
    write("a.ql", '"T", A\n @ debug = true\nstart\n % luck = 7\n --> start\n')
    begun(screen("a.ql")).shows("d debug", without="luck").press("d").shows("luck = 7").press("q").ended()
    begun(screen("a.ql", columns=40, rows=12)).press("d").shows("luck = 7", "Esc back")


def test_given_moves_hand_over_with_a_failed_turn_and_random_dice(screen, cave):
    screen(cave, "--moves", "3").shows("A cave mouth", "error").press("q").ended()
    screen(cave, "--moves", "1", "--rolls", "77").shows("shows 77.").press("1").shows("Gold: 5").press("u").shows("77.")


def test_watch(screen, cave):
    source = cave.read_text()
    player = screen(cave, "--watch").shows("A cave mouth").press("11").shows("Gold: 5")
    rolled = die(player)
    cave.write_text(source.replace("gold = 3", "gold = 30").replace("A hall", "A cavern"))
    assert die(player.shows("A cavern", "Gold: 32", "Reloaded")) == rolled
    cave.write_text(source.replace("gold = 3", "gold = (3"))
    player.shows("cave.ql:5", "Gold: 32")
    cave.write_text(source.replace("[gold] + 1", "1 / 0"))
    player.shows("A cave mouth", "replayed 0 of 2 moves", without="cave.ql:5")
    cave.write_text(source)
    assert die(player.shows("Gold: 5", without="error")) == rolled


def test_watch_waits_for_a_quest_that_cannot_be_read_yet(screen, write, monkeypatch):
    wait = Watcher.wait
    monkeypatch.setattr(Watcher, "wait", lambda self: (write("a.ql", "start\n ---\n  Mended.\n"), wait(self)))
    write("a.ql", "start\n % x = (\n")
    screen("a.ql", "--watch").shows("Mended.")


def test_menu_of_bundled_quests(screen):
    player = screen().shows("What would you like to play?", "▸ 1 Notice to the Sea")
    player.press("\r").shows("Begin", "Notice to the Sea")


SAFE = "start\n ==> b\n  Code\n --> start\n  Leave\nb\n % x = 1 / ([qmlInput] - 7)\n ---\n  Got [qmlInput].\n"


def test_digits_in_an_open_line_are_text(screen, write):
    player = begun(screen(write("a.ql", SAFE))).shows("Code (type)", without="Enter done")
    player.press("\r").shows("Enter done").press("2024\r").shows("Got 2024.")
    player.press("u11234\r").shows("Got 1234.")


def test_a_failed_turn_keeps_the_typed_text(screen, write):
    begun(screen(write("a.ql", SAFE))).press("17\r").shows("zero").press("5\r").shows("Got 75.")


def test_alt_keys_edit_the_line(screen, write):
    write("a.ql", "start\n ==> b\n  Name\nb\n ---\n  Hello, [qmlInput].\n")
    player = screen("a.ql").shows("Begin").press("\r").shows("Enter done")
    player.press(f"Ann Lee{ESCAPE}bB. \r").shows("Hello, Ann B. Lee.")


def test_a_message_that_is_cut_short_can_be_read_whole(screen, write):
    write("a.ql", f"start\n --> {'far ' * 30}away\n")
    player = begun(screen("a.ql", columns=40, rows=12)).press("1").shows("m shows all", without="correct the name")
    player.press("m").shows("correct the name").press(ESCAPE).shows("Continue")


def test_a_narrow_key_line_says_how_to_quit_before_how_to_save(screen, cave):
    begun(screen(cave, columns=50, rows=12)).press("1").shows("u undo", "q quit", "? help", without="l load")
