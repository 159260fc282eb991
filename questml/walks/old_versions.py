"""Finding the old version of a quest: a file, a file of the same name in a folder, or a revision in git."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from questml.diagnostics import ReadError
from questml.files.folders import Root
from questml.files.names import extension_of
from questml.files.source import read_source
from questml.formats import CHAPTER_EXTENSIONS
from questml.loading import open_quest, require_start
from questml.model.quest import Quest

GIT = "git:"


class NoOldVersion(ReadError):
    """The old folder or revision is there, and this quest is not in it."""


class OldFile(NamedTuple):
    """Where it is, and what messages call it."""

    path: Path
    name: str


def load_old(old: OldFile) -> Quest:
    return require_start(open_quest(read_source(old.path, old.name)))


@contextmanager
def old_file(reference: str, quest_path: Path, top: Path | None = None) -> Iterator[OldFile]:
    """Raises ReadError. A revision is copied, with its chapters, to a scratch folder that goes with the `with`.

    In an old folder, the quest is looked for where it lies in the folder `top`.
    """
    if not reference.startswith(GIT):
        path = Path(reference)
        if path.is_dir() and not (path := path / (quest_path.relative_to(top) if top else quest_path.name)).is_file():
            raise NoOldVersion(f'there is no old version "{path}"')
        yield OldFile(path, str(path))
        return
    revision, root = reference.removeprefix(GIT) or "HEAD", Root(quest_path).path
    main = (quest_path.parent.resolve() / quest_path.name).relative_to(root)
    with tempfile.TemporaryDirectory(prefix="questml-") as scratch:
        copy = Path(scratch, root.name or "root")
        _copy_revision(root, revision, main, copy)
        if not (copy / main).is_file():
            raise NoOldVersion(f'git has no "{quest_path}" in {revision}; commit it, or name a later revision')
        yield OldFile(copy / main, f"{GIT}{revision}:{quest_path}")


def _copy_revision(root: Path, revision: str, main: Path, copy: Path) -> None:
    files = {}
    for entry in filter(None, _git(root, revision, "ls-tree", "-r", "-z", "--end-of-options", revision).split(b"\0")):
        facts, _, name = entry.partition(b"\t")
        mode, _, blob = facts.split()
        path = Path(os.fsdecode(name))
        is_wanted = path == main or extension_of(path) in CHAPTER_EXTENSIONS
        if is_wanted and mode.startswith(b"100") and (copy / path).resolve().is_relative_to(copy.resolve()):
            files[path] = blob
    contents, at = _git(root, revision, "cat-file", "--batch", given=b"".join(b + b"\n" for b in files.values())), 0
    for path in files:
        start = contents.index(b"\n", at) + 1
        end = start + int(contents[at:start].split()[-1])
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        (copy / path).write_bytes(contents[start:end])
        at = end + 1


def _git(folder: Path, revision: str, *arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=given, capture_output=True, check=False)
    except FileNotFoundError:
        raise ReadError("git is not installed; name a copy of the old file instead") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ").partition("\n")[0]
        raise ReadError(f'git cannot give the revision "{revision}": {reason}')
    return done.stdout
