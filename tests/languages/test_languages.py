from pathlib import Path

import pytest

from questml import ReadError, languages
from questml.languages import language_named
from tests.playing import ql

TAGS = sorted(path.stem for path in Path(languages.__file__).parent.glob("*.json"))


@pytest.mark.parametrize("tag", TAGS)
def test_a_language_has_every_word(tag):
    language = language_named(tag)
    assert language.data["words"].keys() == language_named("en").words.keys()
    assert tag == "en" or language.data["about"].startswith("Model-translated")
    assert language.words["savedIn"].count("…") == 1
    assert all([language.default_label, *language.words.values()])
    assert len(set(language.weekdays)) == 7


def test_the_names_of_qml_mean_tags():
    assert [language_named(name).tag for name in ("english", "german", "de")] == ["en", "de", "de"]


@pytest.mark.parametrize(
    ("tag", "direction", "text"),
    [
        ("fr-CA", "ltr", "a, b et c 1er 2e lundi"),
        ("ja", "ltr", "a、b、c 1番目 2番目 月曜日"),
        ("fi", "ltr", "a, b ja c 1 2 maanantai"),
        ("ur", "rtl", "a، b، اور c 1 2 پیر"),
        ("x-elvish", "ltr", "a, b and c 1 2 monday"),
    ],
)
def test_lists_ordinals_and_weekdays_follow_any_tag(tag, direction, text):
    steps = "_ x a\n    _ x b\n    _ x c\n    {list 'x'} {verbose 1} {verbose 2} [qmlDay]"
    assert ql(f'"T", A\n    @ language = {tag}\nstart\n    {steps}\n', rolls=[]).scene.text == text
    assert language_named(tag).direction == direction


def test_a_name_that_is_no_tag_gets_its_cure():
    with pytest.raises(ReadError, match='for French, write "fr"'):
        ql('"T", A\n    @ language = french\nstart\n')


def test_an_author_corrects_the_players_words(cli, write):
    shown = "T\npar A\n\n1. {0}\n\n> {0}\n\nVoilà.\n\n{1}\n\n"
    write("a.ql", '"T", A\n    @ language = fr\nstart\n    --> end\nend\n    Voilà.\n')
    assert cli("play", "a.ql", stdin="1\n").out == shown.format("Continuer", "Fin")
    assert cli("new", "a.ql", "--words", "fr").status == 0
    words = Path("a.fr.words.json").read_text("utf-8")
    write("a.fr.words.json", words.replace('"Continuer"', '"Suite"').replace('"Fin"', '"Rideau"'))
    assert cli("play", "a.ql", stdin="1\n").out == shown.format("Suite", "Rideau")
    assert cli("publish", "a.ql").status == 0
    assert "Rideau" in Path("a.html").read_text("utf-8")
    write("a.fr.words.json", '{"words": {\n"undu": "x"}}')
    for command in ("play", "check"):
        result = cli(command, "a.ql")
        assert result.status != 0
        assert 'a.fr.words.json:2:1: error: there is no "undu"' in result.out + result.err
