"""Makes a function that calls kernels into an operator of PyTorch's."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, Protocol, TypeVar, cast

import torch

from galvan import _core
from galvan._interop.uses import rehearsal

__all__ = ["custom_op"]

_P = ParamSpec("_P")
_R_co = TypeVar("_R_co", covariant=True)


class _Operator(Protocol[_P, _R_co]):
    register_autograd: Callable[..., None]
    register_vmap: Callable[..., Any]
    register_fake: Callable[..., Any]

    def __call__(self, *arguments: _P.args, **keywords: _P.kwargs) -> _R_co: ...


def custom_op(
    name: str, *, mutates_args: Iterable[str] = ()
) -> Callable[[Callable[_P, _R_co]], _Operator[_P, _R_co]]:
    """As `torch.library.custom_op`, with no need for `register_fake`.

    PyTorch learns the shapes of the results by running the function with its kernels left out.
    """

    def decorate(function: Callable[_P, _R_co]) -> _Operator[_P, _R_co]:
        operator = torch.library.custom_op(name, function, mutates_args=mutates_args)

        def rehearse(*arguments: _P.args, **keywords: _P.kwargs) -> _R_co:
            was_on, rehearsal.is_on = rehearsal.is_on, True
            _core.Launcher._rehearse(True)
            try:
                return function(*arguments, **keywords)
            finally:
                _core.Launcher._rehearse(False)
                rehearsal.is_on = was_on

        operator.register_fake(rehearse)

        @functools.wraps(function)  # Unlike the operator, a function can be copied and pickled.
        def call(*arguments: Any, **keywords: Any) -> Any:
            return operator(*arguments, **keywords)

        for method in ("register_autograd", "register_vmap", "register_fake"):
            setattr(call, method, getattr(operator, method))
        return cast(_Operator[_P, _R_co], call)

    return decorate
