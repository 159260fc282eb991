"""The package stays easy to find one's way in."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PACKAGE = Path(__file__).resolve().parents[1] / "questml"
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def test_no_folder_but_that_of_the_commands_has_more_than_18_modules():
    scripts = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.js")]
    sizes = Counter(module.parent.as_posix() for module in MODULES + scripts)
    assert [folder for folder, size in sizes.items() if size > 18] == ["cli"]


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("questml", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # Raises CycleError, which names the circle.
    assert order.index("questml.diagnostics") < order.index("questml.cli.check")


def test_hardly_a_class_name_is_defined_twice():
    texts = [(PACKAGE / module).read_text(encoding="utf-8") for module in MODULES if module.parts[0] != "gamemaster"]
    names = Counter(re.findall(r"(?m)^class (\w+)", "\n".join(texts)))
    repeated = [name for name, count in names.items() if count > 1]
    assert len(repeated) <= 6, repeated
