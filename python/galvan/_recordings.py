"""Repeats an operation from C: once a kind of call has come twice, it is recorded with slots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from galvan import _core
from galvan._device import Device
from galvan._interop.view import View
from galvan._launch import Attempt, Planned, arm

_MOST_KEPT = 512
_ALL_SCALARS = 2**32 - 1


class _Recording(NamedTuple):
    attempt: Any
    make_target: Callable[[], Any] | None


_recordings: dict[object, _Recording | None] = {}  # None for a kind that has come once.


def _kind_of(array: Any) -> object:
    strides = getattr(array, "strides", None) or getattr(array, "stride", tuple)()
    return type(array), array.dtype, array.shape, strides


def _can_repeat(view: View) -> bool:
    """A view that is read-only can be of a copy, with other strides than its source's."""
    return view.is_contiguous or not (view.storage or view.low or view.read_only)


class Call:
    """One call of an operation. `target` is None if the operation makes it, and a source can be
    `slice(None)`. `settings` are all else that decides what is recorded.
    """

    __slots__ = ("_kind", "_sources", "_target")

    def __init__(self, settings: object, target: Any, *sources: Any) -> None:
        self._target = target
        self._sources = [each for each in sources if type(each) is not slice]
        try:
            self._kind: object = (
                settings,
                target is None or _kind_of(target),
                *[(x.start, x.stop, x.step) if type(x) is slice else _kind_of(x) for x in sources],
            )
        except (AttributeError, RuntimeError):  # Such as a sparse tensor's.
            self._kind = None

    def repeat(self) -> Any:
        """Gives the target, or None if the call needs Python."""
        try:
            recording = _recordings.get(self._kind)
        except TypeError:
            recording = self._kind = None
        if recording is None:
            return None
        attempt, make_target = recording
        target = make_target() if make_target else self._target
        return target if attempt(target, *self._sources) is None else None

    def remember(
        self,
        device: Device,
        views: Sequence[View],
        record: Callable[[_core.Handle], None],
        make_target: Callable[[], Any] | None,
        can_fail: bool,
    ) -> None:
        """`views` are the target's and the sources', which `record` gives a slot each."""
        is_plain = all(_can_repeat(view) and view.place == device._place for view in views)
        is_as_given = all(
            view.source is x for view, x in zip(views[1:], self._sources, strict=True)
        )
        if not (
            self._kind and is_plain and is_as_given and (make_target or self._target is not None)
        ):
            return
        if self._kind not in _recordings:
            if len(_recordings) >= _MOST_KEPT:
                _recordings.clear()
            _recordings[self._kind] = None
            return
        known = _recordings.get(self._kind)
        if known and known.attempt.device is device:
            return
        commands, attempt = _core.commands_create(device._handle), _Replay(device)
        record(commands)
        plan = [
            Planned(
                label="",
                array_scalars=_ALL_SCALARS,
                takes_dtype=lambda _: True,
                is_written=not i,
                takes_strides=not view.is_contiguous,
            )
            for i, view in enumerate(views)
        ]
        arm(attempt, commands, device, plan, can_fail=can_fail, follows_arrays=True)
        _recordings[self._kind] = _Recording(attempt, make_target)


class _Replay(Attempt):
    def __init__(self, device: Device) -> None:
        self.device = device
