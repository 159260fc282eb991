"""Long searches, each in a process of its own, which ends when its task is cancelled."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

from questml.diagnostics import QuestError

_NICENESS = 10


async def run_for_json(module: str, *arguments: str, urgent: bool = False) -> dict[str, Any]:
    """What a module of ours prints. Raises QuestError with its complaint if that is no JSON."""
    flags = 0
    if sys.platform == "win32" and not urgent:
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    # With -P, no Python file in the quest's folder can be taken for a module.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-X", "utf8", "-m", module, *arguments),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=flags,
    )
    try:
        if sys.platform != "win32" and not urgent:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
        output, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    try:
        return dict(json.loads(output))
    except ValueError:
        raise QuestError(complaint.decode(errors="replace").strip() or "it was stopped from outside") from None
