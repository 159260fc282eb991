from pathlib import Path

import pytest

from questml import languages
from questml.languages import language_named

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
