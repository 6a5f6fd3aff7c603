"""Keeps PyTorch from being silently wrong about work that it cannot see.

Work may not write a tensor that autograd is recording. What it writes gets a new version and, if it
read a tensor that is recorded, a backward step that raises. Tracers would miss the work altogether.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._C import _increment_version, _is_tracing
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling
from torch.utils._python_dispatch import is_in_torch_dispatch_mode

from galvan._interop.uses import untraced

_AS_AN_OPERATOR = "wrap the call in galvan.torch.custom_op"
_AS_A_FUNCTION = "call it in a torch.autograd.Function"


def _is_in_function() -> bool:
    """torch.jit.trace records an autograd.Function whole, and calls it again on each run."""
    return not torch._C._is_fwd_grad_enabled() and not torch.is_inference_mode_enabled()


def _is_making_graph() -> bool:
    from torch.fx.experimental.proxy_tensor import get_proxy_mode

    is_fake = torch._C._get_dispatch_mode(torch._C._TorchDispatchModeKey.FAKE) is not None
    return is_fake or get_proxy_mode() is not None


def _refuse_tracing() -> None:
    if _is_tracing() and not _is_in_function():
        raise ValueError(f"torch.jit.trace cannot record Galvan's work; {_AS_AN_OPERATOR}")
    if is_in_torch_dispatch_mode() and _is_making_graph():
        raise ValueError(f"PyTorch's tracing cannot record Galvan's work; {_AS_AN_OPERATOR}")


def _refuse_tangents(tensors: Sequence[Any]) -> None:
    if any(forward_ad.unpack_dual(tensor).tangent is not None for tensor in tensors):
        raise ValueError(f"Galvan's work has no forward gradient; {_AS_A_FUNCTION} with a jvp")


def check(tensor: Any) -> None:
    """Refuses a tensor that stands for another in a trace or a transformation."""
    if not isinstance(tensor, torch.Tensor):
        raise ValueError(f"PyTorch's tracing cannot record Galvan's work; {_AS_AN_OPERATOR}")
    _refuse_tracing()
    if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        raise ValueError(
            f"torch.func cannot transform Galvan's work; {_AS_A_FUNCTION} with a setup_context "
            "and the rule that the transformation needs"
        )


class _NoGradient(torch.autograd.Function):  # type: ignore[misc]
    """Marks `target` as changed in place by a function of `sources` that has no derivative."""

    @staticmethod
    def forward(ctx: Any, target: Any, *sources: Any) -> Any:
        ctx.mark_dirty(target)
        return target

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        raise RuntimeError(
            f"a tensor that Galvan wrote has no gradient; {_AS_A_FUNCTION} with a backward, or "
            "detach() the inputs or the result if it is meant to be a constant"
        )


def _base(tensor: Any) -> Any:
    return tensor if tensor._base is None else tensor._base


def is_recorded(tensor: Any) -> bool:
    """Whether a write to it would spoil a gradient that could otherwise be computed."""
    is_live = torch.is_grad_enabled() and tensor.requires_grad
    return is_live and not hasattr(_base(tensor).grad_fn, "galvan_sources")


def _ancestors(tensor: Any) -> dict[int, Any]:
    """What a step must lead to so as to stand for the tensor, held to keep each `id` its own."""
    node = tensor.grad_fn or tensor
    if hasattr(node, "galvan_sources"):
        return {**node.galvan_sources, id(tensor): None}
    return {id(node): node}


def _deny_gradient(target: Any, sources: list[Any]) -> None:
    """A loop that reuses its tensors stops adding steps to the graph."""
    if not (target.is_floating_point() or target.is_complex()) or target.is_inference():
        return
    target, known = _base(target), getattr(_base(target).grad_fn, "galvan_sources", {})
    needed = {key: node for source in sources for key, node in _ancestors(_base(source)).items()}
    if needed.keys() - known.keys() - {id(target)}:
        _NoGradient.apply(target, *sources)
        target.grad_fn.galvan_sources = known | needed


def note(reads: Sequence[Any], writes: Sequence[Any], labels: Sequence[str] = ()) -> None:
    """Prepares for work that reads and writes these tensors. `labels` name the written ones."""
    _refuse_tracing()
    if forward_ad._current_level >= 0:
        _refuse_tangents([*reads, *writes])
    if torch.is_grad_enabled():
        for i, tensor in enumerate(writes):
            if tensor.requires_grad and is_recorded(tensor):
                raise ValueError(
                    f"{labels[i] if labels else 'it'} may be written, but autograd is recording "
                    "it; call this in an autograd.Function or under torch.no_grad(), or pass its "
                    ".data if it is only read"
                )
        if sources := [tensor for tensor in (*reads, *writes) if tensor.requires_grad]:
            for tensor in writes:
                _deny_gradient(tensor, sources)
    for tensor in writes:
        torch.autograd.graph.increment_version(tensor)


def _needs_watching(tensor: Any) -> bool:
    return tensor.requires_grad and torch.is_grad_enabled() and _base(tensor).grad_fn is not None


def _watch(tensor: Any) -> Callable[[], None]:
    before = tensor.detach().clone()

    def compare() -> None:
        is_same = torch.isclose(before, tensor.detach(), 0, 0, equal_nan=True).all()

        def refuse_if_changed(_: Any) -> None:
            if not is_same:
                raise RuntimeError(
                    f"a kernel changed a tensor that autograd was recording; {_AS_A_FUNCTION}"
                )

        _base(tensor).register_hook(refuse_if_changed)

    return compare


def note_shader(writes: Sequence[Any]) -> list[Callable[[], None]]:
    """As `note` for `compile_shader`, whose kernels often leave out `const` where they only read.

    Gives the steps to take after the work, which see whether it did write.
    """
    _refuse_tracing()
    return [_watch(tensor) for tensor in writes if _needs_watching(tensor)]


def note_quickly(reads: tuple[Any, ...], writes: tuple[Any, ...], is_shader: bool) -> bool:
    """For the fast path, which leaves the call to Python if this gives False or raises."""
    if is_dynamo_compiling():
        return _note_untraced(reads, writes, is_shader)
    is_followed = is_in_torch_dispatch_mode() or _is_tracing() or forward_ad._current_level >= 0
    for tensor in reads + writes:
        if tensor.is_neg():  # DLPack leaves the sign out.
            return False
        is_followed = is_followed or tensor.requires_grad
    if not is_followed:
        if not is_shader:
            _increment_version(writes)
        return True
    if not is_shader:
        note(reads, writes)
        return True
    _refuse_tracing()
    return not any(map(_needs_watching, writes))


_note_untraced = untraced(note_quickly)
