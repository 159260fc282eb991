"""What a file's name says about it. Letter case does not count, nor does a `.txt` that an editor added."""

import os
import unicodedata
from pathlib import PurePath

# Each format's extensions. Files are written with the first.
FORMATS = {
    "ql": (".ql",),
    "qml": (".qml", ".xml"),
    "plot": (".plot",),
    "gamebook": (".gamebook",),
    "ink": (".ink",),
}
WRITTEN_FORMATS = tuple(format for format in FORMATS if format != "ink")
QUEST_EXTENSIONS = tuple(extension for extensions in FORMATS.values() for extension in extensions)
# A link to another chapter tries these, in this order.
CHAPTER_EXTENSIONS = (*FORMATS["ql"], *FORMATS["qml"])
RULES = ".rules"
WALKS = ".walks"
WALK = ".walk"
WORDS = ".words.json"
CATALOG = ".po"
ADDED = ".txt"


def folded(name: str) -> str:
    """Names that are equal in this form are one name on Windows or macOS."""
    return unicodedata.normalize("NFC", name.lower())


def extension_of(path: str | os.PathLike[str]) -> str:
    """In lower case: `.ql` for `Cave.QL.txt`."""
    return _as_meant(path).suffix.lower()


def stem_of(path: str | os.PathLike[str]) -> str:
    """`Cave` for `Cave.QL.txt`."""
    return _as_meant(path).stem


def _as_meant(path: str | os.PathLike[str]) -> PurePath:
    whole = PurePath(path)
    inner = PurePath(whole.stem)
    is_added = whole.suffix.lower() == ADDED and inner.suffix.lower() in (*QUEST_EXTENSIONS, RULES, WALK, CATALOG)
    return inner if is_added else whole


def is_hidden(name: str) -> bool:
    """Also what programs leave beside a writer's files: Word's `~$ve.ql`, locks, backups, an archive's `__MACOSX`."""
    return name.startswith((".", "~$")) or name.endswith(("~", "#")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
