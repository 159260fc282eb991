"""A published page in Chromium: its directions, its transcript, and a tester's notes."""

import json
from pathlib import Path

from tests.cli.test_sent_files import SAMPLES
from tests.web.publishing.samples import LOOP, press, text_of
from tests.web.publishing.test_saving import BLOCKED


def say(page, text):
    page.get_by_label("Say").fill(text)
    page.keyboard.press("Enter")


def note(page, text):
    press(page, "Note")
    page.get_by_label("Your note on this scene").fill(text)
    page.keyboard.press("Escape")


def downloaded(page):
    press(page, "Note")
    page.get_by_label("Your name").fill("Ann")
    with page.expect_download() as download:
        page.locator("dialog").get_by_text("Download the file for the author").click()
    download.value.save_as(path := Path("sent", download.value.suggested_filename))
    return path


def test_a_tester_sends_all_games_and_notes_in_one_file(publish, visitor, write, axe):
    quest = write("gate.ql", (SAMPLES / "gate.ql").read_text("utf-8"))
    page = visitor.open(publish(quest, "--beta").as_uri() + "?seed=5")
    press(page, "Start", "Climb")
    note(page, "Too many <b>dogs</b>.\nReally.")
    page.reload()
    press(page, "Continue", "Run", "Undo", "Note")
    assert page.get_by_label("Your note on this scene").input_value() == "Too many <b>dogs</b>.\nReally."
    assert axe(page) == []
    press(page, "Close", "Wait")
    say(page, "sesame")
    press(page, "Try on", "Restart")
    say(page, "open")
    note(page, "Easy!")
    path = downloaded(page)
    assert path.name == "gate-Ann-notes.json"
    sent, sample = (json.loads(each.read_text("utf-8")) | {"seconds": 0} for each in (path, SAMPLES / path.name))
    assert sent == sample
    assert len(visitor.requests) == 2


def test_notes_can_be_sent_where_the_browser_keeps_nothing(publish, visitor):
    page = visitor.open(publish(LOOP, "--beta"), before=BLOCKED)
    press(page, "Start")
    page.locator(".scene p").select_text()
    press(page, "Note")
    page.keyboard.type("Why 0?")
    assert "cannot keep your notes" in page.locator("dialog").inner_text()
    press(page, "Close", "Again")
    log = json.loads(downloaded(page).read_text("utf-8"))["beta"]["log"]
    assert [each.get("note") for each in log] == ["“Visit 0”\nWhy 0?", None]


def test_only_a_beta_page_holds_the_notes(publish):
    for mark in ("note-form", "notes.json", "This is a test version"):
        assert mark in publish(LOOP, "--beta").read_text("utf-8")
        assert mark not in publish(LOOP).read_text("utf-8")


def test_the_transcript_has_the_whole_game_also_after_a_reload(publish, visitor, axe):
    page = visitor.open(publish(SAMPLES / "gate.ql"))
    press(page, "Start", "Climb")
    yard = text_of(page)
    press(page, "Run", "Undo", "Wait")
    say(page, "open")
    page.reload()
    press(page, "Continue", "Transcript")
    assert axe(page) == []
    press(page, "Copy")
    assert "Copied." in page.locator("dialog").inner_text()
    page.evaluate("document.querySelector('dialog').appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+V")
    assert page.locator("textarea").input_value().strip().split("\n\n") == [
        *("The Gate", "A gate.", "> Climb", yard, "> Wait", "They bark.", "A gate."),
        *("> Say: open", "It opens.", "The End: Inside"),
    ]


def test_each_paragraph_and_choice_runs_its_own_way(publish, visitor):
    steps = "<text>Tom אמר שלום!</text><paragraph/><text>Keep out!</text>"
    steps += "<choice station='start'>OK לחזור!</choice><choice station='start'>Run!</choice>"
    directions = "(all) => all.map((each) => getComputedStyle(each).direction)"
    for language, whole in (("he", "rtl"), ("english", "ltr")):
        page = visitor.open(publish(f"<station id='start'>{steps}</station>", attributes=f"language='{language}'"))
        page.locator(".actions button").first.click()
        assert page.evaluate("[document.documentElement.lang, document.dir]") == [language[:2], whole]
        assert page.locator(".scene p, .label").evaluate_all(directions) == ["rtl", "ltr", "rtl", "ltr"]


def test_a_note_stays_when_the_reader_switches_language(publish, visitor, write):
    write("a.fr.po", 'msgctxt "start"\nmsgid "Again"\nmsgstr "Encore"\n')
    page = visitor.open(publish(write("a.ql", "start\n    --> start\n        Again\n"), "--beta"))
    press(page, "Start", "Again")
    note(page, "Why?")
    page.get_by_label("Language").select_option("fr")
    press(page, "Note")
    assert page.get_by_label("Votre note").input_value() == "Why?"
