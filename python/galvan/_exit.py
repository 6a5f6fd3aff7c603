"""Lets queued work end before Python does, and makes a failure that nobody saw the process's."""

from __future__ import annotations

import atexit
import os
import sys
import time
import traceback

from galvan import _core
from galvan._semaphore import nanoseconds

# An endless kernel must not keep the process for ever.
_PATIENCE_SECONDS = 10.0

_devices: list[tuple[_core.Handle, str]] = []


def _has_crashed() -> bool:
    return hasattr(sys, "last_value") and not hasattr(sys, "ps1")


def _finish_work() -> bool:
    """Prints what went wrong, and says whether anything did."""
    deadline = time.monotonic() + (0 if _has_crashed() else _PATIENCE_SECONDS)
    has_failed = False
    for handle, uri in () if _core.is_forked() else _devices:
        try:
            _core.device_finish(handle, nanoseconds(max(deadline - time.monotonic(), 0)))
        except BaseException as error:
            has_failed = True
            cause = "".join(traceback.format_exception_only(error))
            print(
                f"galvan: work on {uri} that nothing waited for did not end well; "
                f"call synchronize() before exiting\n{cause}",
                end="",
                file=sys.stderr,
                flush=True,
            )
    return has_failed


def _at_exit() -> None:
    try:
        if _finish_work():
            _core.fail_at_exit()
    finally:
        _core.prepare_exit()


def _at_worker_exit() -> None:
    if _finish_work():
        sys.stdout.flush()
        os._exit(1)


def watch(handle: _core.Handle, uri: str) -> None:
    """A forked worker of `multiprocessing` ends without running `atexit`'s functions."""
    multiprocessing = sys.modules.get("multiprocessing")
    if not _devices and multiprocessing and multiprocessing.parent_process():
        multiprocessing.util.Finalize(None, _at_worker_exit, exitpriority=-100)
    _devices.append((handle, uri))


atexit.register(_at_exit)
