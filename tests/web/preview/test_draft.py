"""A draft that takes chapters over from the one before is the same as one that is read afresh."""

from questml.web.preview.chapter_cache import ChapterCache
from questml.web.preview.draft import Draft

MAIN = '"Deep", Anonymous\n    % gold = 1\n\nstart\n    -> cellar:stairs\n'
CELLAR = "stairs\n    Dark.\n    + Again\n        -> anew\nanew\n    @ states = reset\n    -> stairs\n"
VOICE = "voice\n    +++\n        @ scope = quest\n        *\n    A voice.\n"


def test_each_edit_reaches_the_chapters_that_depend_on_it(write):
    path, cache, drafts = write("a.ql", MAIN), ChapterCache(), []
    edits = [
        ("cellar.ql", CELLAR),
        ("a.ql", MAIN.replace("gold = 1", "gold = 2")),
        ("a.ql", MAIN + VOICE),
        ("a.ql", f"{MAIN}{VOICE}attic\n".replace("voice\n", "hall\nvoice\n")),
        ("cellar.ql", CELLAR.replace("Dark", "Damp")),
    ]
    for name, text in edits:
        write(name, text)
        drafts.append(Draft(path, cache))
        fresh = Draft(path, ChapterCache())
        assert drafts[-1].story == fresh.story
    assert len({str(each.story["chapters"][1]) for each in drafts}) == len(edits)
    message = drafts[-1].as_message(drafts[-2])
    assert [bool(each) for each in (*message["files"], *message["story"]["chapters"])] == [False, True, False, True]


def test_the_files_that_ink_includes_are_shown_and_read_again(write):
    path, cache = write("a.ink", "INCLUDE more.ink\n"), ChapterCache()
    for words in ("Old.", "New."):
        write("more.ink", words)
        draft = Draft(path, cache)
        assert words in str(draft.story) and draft.source_of("more.ink").text.strip() == words
