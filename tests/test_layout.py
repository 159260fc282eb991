"""The package stays easy to find one's way in."""

import re
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "questml"
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def test_no_folder_but_that_of_the_commands_has_more_than_18_modules():
    sizes = Counter(module.parent.as_posix() for module in MODULES)
    assert [folder for folder, size in sizes.items() if size > 18] == ["cli"]


def test_hardly_a_class_name_is_defined_twice():
    texts = [(PACKAGE / module).read_text(encoding="utf-8") for module in MODULES if module.parts[0] != "gamemaster"]
    names = Counter(re.findall(r"(?m)^class (\w+)", "\n".join(texts)))
    repeated = [name for name, count in names.items() if count > 1]
    assert len(repeated) <= 6, repeated
