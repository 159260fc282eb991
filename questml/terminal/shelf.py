"""The quests that come with questml."""

from pathlib import Path

from questml.folders import bundled

_EXTENSIONS = (".ql", ".qml", ".plot", ".gamebook")


def bundled_quests() -> dict[str, Path]:
    """Their first files by their names, the largest quest first."""
    folder = bundled("quests")
    sizes = {path: path.stat().st_size for path in folder.glob("*") if path.suffix in _EXTENSIONS}
    for path in folder.glob("*/*.ql"):
        if path.stem == path.parent.name:
            sizes[path] = sum(each.stat().st_size for each in path.parent.rglob("*") if each.suffix in _EXTENSIONS)
    return {path.stem: path for path in sorted(sizes, key=lambda path: (-sizes[path], path))}
