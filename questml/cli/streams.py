"""Makes the standard streams and the arguments behave alike in every locale and on every system."""

import errno
import io
import os
import sys


def prepare_streams() -> None:
    """Pipes and files are UTF-8, a terminal keeps its encoding, and a stream that is closed counts as empty."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123 (it stays to the end)
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def restart_if_ascii() -> None:
    """In an ASCII locale Python can neither read the argument `café` nor name a file so, unless in its UTF-8 mode.

    That mode can only be chosen as Python starts. It is the default there, so this is seldom needed.
    """
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.environ.setdefault("PYTHONIOENCODING", "ascii")  # A terminal may really have no more.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def drop_unwritable_output() -> None:
    """Python flushes these once more as it exits, and would complain if a pipe is closed or a disk is full."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
