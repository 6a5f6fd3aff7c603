"""`metal_kernel`, with the rules of `mlx.core.fast.metal_kernel`."""

from __future__ import annotations

import functools
import os
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from galvan import _core, _dtypes
from galvan._commands import record_fill
from galvan._compat.bundles import compile_or_load
from galvan._compat.repeats import SMALLEST_IN_DEVICE_SPACE, Repeat, kind_of_input
from galvan._creation import from_python
from galvan._device import Device
from galvan._interop import rehearsing
from galvan._interop.describe import contiguous, describe
from galvan._interop.exchange import home_of
from galvan._interop.peers import NUMPY, is_array, peer_of
from galvan._interop.uses import rehearsal, untraced
from galvan._interop.view import View, row_major
from galvan._launch import THREADS, Compiled, Launch, in_three, read_extents
from galvan._library import MATH_MODES, Math
from galvan._loaded import Shared
from galvan._packages import find_in_package
from galvan._results import Result, maker_for
from galvan._shapes import Shape, read_shape
from galvan._values import Packed

_TYPE_NAMES = {
    "bool": "bool",
    "float32": "float",
    **{name: f"{name}_t" for name in ("float16", "bfloat16", "complex64")},
    **{f"{u}int{bits}": f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)},
}

# The inputs that a kernel gets by naming them.
_BUILT_INS = {
    **dict.fromkeys(
        (
            *("thread_position_in_grid", "thread_position_in_threadgroup"),
            *("threadgroup_position_in_grid", "threads_per_grid", "threads_per_threadgroup"),
            *("threadgroups_per_grid", "dispatch_threads_per_threadgroup"),
            *("grid_origin", "grid_size"),
        ),
        "uint3",
    ),
    **dict.fromkeys(
        (
            *(f"thread_index_in_{unit}" for unit in ("threadgroup", "simdgroup", "quadgroup")),
            *(f"{unit}_index_in_threadgroup" for unit in ("simdgroup", "quadgroup")),
            *(f"{unit}s_per_threadgroup" for unit in ("simdgroup", "quadgroup")),
            *(f"dispatch_{unit}s_per_threadgroup" for unit in ("simdgroup", "quadgroup")),
            *("threads_per_simdgroup", "thread_execution_width"),
        ),
        "uint",
    ),
}
_LAYOUT_TYPES = {"shape": "int*", "strides": "int64_t*", "ndim": "int&"}

_MOST_KEPT = 256  # Kernels, and kinds of call for each.
_MLX_PRELUDE = "mlx/backend/metal/kernels/utils.h"


class _Variant(NamedTuple):
    """All that the generated text depends on, apart from the arguments of `metal_kernel`."""

    inputs: tuple[tuple[str, str], ...]  # A type, and "s" for a scalar or "c" for constant space.
    outputs: tuple[str, ...]
    template: tuple[tuple[str, str, str], ...]  # A parameter's kind, its name and its value.


@functools.cache
def _prelude() -> tuple[str, list[str]]:
    """The header that comes before a kernel, and where its includes are."""
    if find_in_package("mlx", "include", _MLX_PRELUDE):
        return _MLX_PRELUDE, [str(find_in_package("mlx", "include"))]
    return "mlx_prelude.metal", [os.path.dirname(__file__)]


def _type_name(dtype: _dtypes.DType, label: str) -> str:
    name = _dtypes.name_of(dtype)
    if name not in _TYPE_NAMES:
        hint = "; convert it to float32" if name == "float64" else ""
        raise ValueError(f"{label} is {name}, which does not exist in Metal{hint}")
    return _TYPE_NAMES[name]


def _identifier(name: object, label: str) -> str:
    if not (isinstance(name, str) and name.isidentifier()):
        raise ValueError(f"{label} {name!r} is not an identifier")
    return name


def _template_parameter(name: str, value: Any) -> tuple[str, str, str]:
    label = f"template argument '{_identifier(name, 'the template name')}'"
    if isinstance(value, bool | np.bool_):
        return "bool", name, str(int(value))
    if isinstance(value, int | np.integer):
        if not -(2**31) <= value < 2**31:
            raise OverflowError(f"{label}: {value} does not fit in int")
        return "int", name, str(value)
    try:
        if isinstance(value, str | float | np.generic):
            raise TypeError(value)
        return "typename", name, _type_name(_dtypes.resolve(value), label)
    except TypeError:
        raise ValueError(f"{label} must be a dtype, an int or a bool, not {value!r}") from None


def _check_count(items: Sequence[Any], names: Sequence[str], label: str) -> None:
    if len(items) != len(names):
        expected = f"{len(names)} ({', '.join(names)})"
        raise ValueError(f"expected `{label}` to have size {expected} but got size {len(items)}")


def _check_stream(stream: object) -> None:
    if stream is not None and "cpu" in str(getattr(stream, "device", stream)):
        raise ValueError("metal_kernel only supports a GPU stream; it runs where its inputs are")


def _layout_bytes(view: View, part: str, label: str) -> bytes:
    if part == "strides":
        own = [stride // view.dtype.itemsize for stride in view.strides]
        strides = row_major(view.shape, 1) if view.is_contiguous else own
        return struct.pack(f"<{len(view.shape)}q", *strides)
    values = view.shape if part == "shape" else (len(view.shape),)
    if max(values) >= 2**31:
        raise OverflowError(f"{label}: the shape {view.shape} does not fit in int")
    return struct.pack(f"<{len(values)}i", *values)


def _initial_bytes(value: float, dtype: _dtypes.DType) -> bytes:
    number = np.float32(value)
    if dtype.kind in "iu" and not np.iinfo(dtype).min <= float(number) <= np.iinfo(dtype).max:
        raise OverflowError(f"init_value: {value} does not fit in {dtype}")
    return _dtypes.convert(np.asarray(number), dtype).tobytes()


class MetalKernel(Shared):
    """What `metal_kernel` returns. It is compiled for each new mix of types, and device."""

    def __init__(
        self,
        name: str,
        input_names: Sequence[str],
        output_names: Sequence[str],
        source: str,
        header: str,
        ensure_row_contiguous: bool,
        atomic_outputs: bool,
        math: Math,
    ) -> None:
        self._recipe = (
            name,
            input_names,
            output_names,
            source,
            header,
            ensure_row_contiguous,
            atomic_outputs,
            math,
        )
        self._name = "".join(c if c.isascii() and c.isalnum() else "_" for c in name)
        self._input_names = input_names
        self._output_names = output_names
        self._source = source
        self._header = header
        self._ensure_row_contiguous = ensure_row_contiguous
        self._atomic_outputs = atomic_outputs
        self._math = math
        self._layouts = [
            [part for part in _LAYOUT_TYPES if f"{name}_{part}" in source] for name in input_names
        ]
        self._compiled: dict[tuple[Device, _Variant], Compiled] = {}
        self._repeats: dict[object, Repeat] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return MetalKernel, self._recipe

    def _entry_name(self, variant: _Variant) -> str:
        values = [value.replace("-", "minus") for _, _, value in variant.template]
        types = [type_ + passing for type_, passing in variant.inputs]
        parts = [self._name, *([""] if values else []), *values, *types, *variant.outputs]
        return "custom_kernel_" + "_".join(parts)

    def _parameters(self, variant: _Variant) -> list[str]:
        buffers = []
        for name, layout, (type_, passing) in zip(
            self._input_names, self._layouts, variant.inputs, strict=True
        ):
            space = "constant" if passing else "device"
            buffers.append(f"const {space} {type_}{'&' if passing == 's' else '*'} {name}")
            if passing != "s":
                buffers += (f"const constant {_LAYOUT_TYPES[p]} {name}_{p}" for p in layout)
        for name, type_ in zip(self._output_names, variant.outputs, strict=True):
            buffers.append(
                f"device {f'atomic<{type_}>' if self._atomic_outputs else type_}* {name}"
            )
        return [f"{buffer} [[buffer({i})]]" for i, buffer in enumerate(buffers)] + [
            f"{type_} {name} [[{name}]]"
            for name, type_ in _BUILT_INS.items()
            if name in self._source
        ]

    def _text(self, variant: _Variant, header: str, body: str) -> str:
        name = self._entry_name(variant)
        parameters = ",\n".join(f"  {parameter}" for parameter in self._parameters(variant))
        function = f"[[kernel]] void {name}(\n{parameters}) {{\n{body}\n}}\n"
        if not variant.template:
            return f"{header}\n{function}"
        declared = ", ".join(f"{kind} {name}" for kind, name, _ in variant.template)
        instance = f"{name}<{', '.join(value for _, _, value in variant.template)}>"
        return (
            f"{header}\ntemplate <{declared}>\n{function}\n"
            f'template [[host_name("{name}")]] [[kernel]] decltype({instance}) {instance};\n'
        )

    def _compile(self, device: Device, variant: _Variant) -> Compiled:
        if (device, variant) not in self._compiled:
            # As files of their own, the user's two texts keep their line numbers in errors.
            header, body = f"{self._name}.header", f"{self._name}.source"
            prelude, folders = _prelude()
            includes = f'#include "{prelude}"\n#include "{header}"'
            library = compile_or_load(
                self._text(variant, includes, f'#include "{body}"'),
                device,
                self._math,
                folders,
                headers={header: self._header + "\n", body: self._source + "\n"},
                identity=self._text(variant, self._header, self._source),
                needed=self._entry_name(variant),
            )
            self._compiled[device, variant] = library.kernel(self._entry_name(variant))._compiled
        return self._compiled[device, variant]

    def _view(self, value: Any, label: str) -> View:
        if not is_array(value):
            if not isinstance(value, int | float | complex | np.generic):
                raise TypeError(f"{label} must be an array or a number, not {type(value).__name__}")
            if isinstance(value, int) and not -(2**63) <= value < 2**63:
                raise OverflowError(f"{label}: {value} does not fit in int64")
            value = from_python(float(value) if isinstance(value, float) else value)
        view = describe(value, label)
        is_plain = view.low == 0 and not any(s % view.dtype.itemsize for s in view.strides)
        return view if is_plain and not self._ensure_row_contiguous else contiguous(view, label)

    @untraced
    def __call__(
        self,
        *,
        inputs: Sequence[Any],
        output_shapes: Sequence[Shape],
        output_dtypes: Sequence[Any],
        grid: Sequence[int],
        threadgroup: Sequence[int],
        template: Iterable[tuple[str, Any]] | None = None,
        init_value: float | None = None,
        verbose: bool = False,
        stream: object = None,
    ) -> list[Any]:
        """Runs the kernel where the inputs are, and gives outputs of the inputs' library."""
        if rehearsal.is_on:
            wanted = zip(output_shapes, output_dtypes, strict=True)
            return [rehearsing.empty(inputs, shape, dtype) for shape, dtype in wanted]
        template = list(template or ())
        try:
            kind: object = (
                tuple(map(kind_of_input, inputs)),
                tuple(output_dtypes),
                tuple(threadgroup),
                init_value is None or float(init_value).hex(),
                stream,
                *[(name, value, type(value)) for name, value in template],
            )
            repeat = None if verbose else self._repeats.get(kind)
        except (AttributeError, TypeError, ValueError, OverflowError):
            kind = repeat = None
        if repeat and (made := repeat.run(inputs, output_shapes, grid, threadgroup)):
            return made

        _check_count(inputs, self._input_names, "inputs")
        _check_count(output_shapes, self._output_names, "output_shapes")
        _check_count(output_dtypes, self._output_names, "output_dtypes")
        _check_stream(stream)
        labels = [f"input '{name}'" for name in self._input_names]
        views = [self._view(value, label) for value, label in zip(inputs, labels, strict=True)]
        outputs = [
            (read_shape(shape), _dtypes.resolve(dtype), f"output '{name}'")
            for shape, dtype, name in zip(
                output_shapes, output_dtypes, self._output_names, strict=True
            )
        ]
        variant = _Variant(
            tuple(map(_input_variant, views, labels)),
            tuple(_type_name(dtype, label) for _, dtype, label in outputs),
            tuple(_template_parameter(name, value) for name, value in template),
        )
        if verbose:
            text = self._text(variant, self._header, self._source)
            print(f"Generated source code for `{self._name}`:\n```\n{text}\n```")

        device = home_of(zip(labels, views, strict=True), False, ValueError)
        compiled = self._compile(device, variant)
        extents = _read_grid(grid, threadgroup, compiled.max_threads)
        like = _model_for_outputs(inputs, views, output_dtypes[0])
        results = [Result(like, device, *output) for output in outputs]
        launch = self._bind(compiled, views, results)
        dispatch = launch.dispatch(THREADS, *extents)
        launch.exchange.uses.announce()
        if init_value is None:
            launch.run(dispatch)
        else:
            _fill_and_run(launch, dispatch, results, init_value)
        lender = (
            like.peer if like.is_foreign_host and like.peer and like.peer.lends_to_numpy else None
        )
        like = describe(np.empty(0), "the output") if lender else like
        makers = [maker_for(like, device, dtype, init_value) for _, dtype, _ in outputs]
        if kind and all(makers) and not (repeat and repeat.compiled is compiled):
            if len(self._repeats) >= _MOST_KEPT:
                self._repeats.clear()
            layouts = [
                parts if view.shape else []
                for view, parts in zip(views, self._layouts, strict=True)
            ]
            self._repeats[kind] = Repeat(
                compiled, layouts, list(filter(None, makers)), self._ensure_row_contiguous, lender
            )
        return [result.value(launch.exchange.uses) for result in results]

    def _bind(self, compiled: Compiled, views: list[View], results: list[Result]) -> Launch:
        launch = Launch(compiled)
        parameters = iter(compiled.parameters)
        for view, layout in zip(views, self._layouts, strict=True):
            parameter = next(parameters)
            if view.is_foreign_host and not view.shape:
                launch.bind_number(parameter, view, Packed(view.numpy().tobytes()))
                continue
            launch.bind_array(parameter, view, is_input=True)
            for part in layout if view.shape else ():
                data = _layout_bytes(view, part, parameter.label)
                launch.bind_value(next(parameters), Packed(data))
        for result in results:
            launch.bind_array(next(parameters), result.view)
        return launch


_make_kernel = functools.lru_cache(maxsize=_MOST_KEPT)(MetalKernel)


def _input_variant(view: View, label: str) -> tuple[str, str]:
    passing = "s" if not view.shape else "c" if view.size < SMALLEST_IN_DEVICE_SPACE else ""
    return _type_name(view.dtype, label), passing


def _read_grid(grid: Any, threadgroup: Any, most: int) -> tuple[_core.Size, _core.Size]:
    x, y, z = in_three(read_extents(grid, "grid"), "grid")
    width, height, depth = in_three(read_extents(threadgroup, "threadgroup"), "threadgroup")
    if (count := width * height * depth) > most:
        raise ValueError(f"a threadgroup of {count} threads exceeds the limit of {most}")
    if x * y * z == 0:
        return (x, y, z), (1, 1, 1)
    if count == 0:
        raise ValueError(f"the threadgroup {threadgroup} has no threads")
    return (x, y, z), (min(width, x), min(height, y), min(depth, z))


def _model_for_outputs(inputs: Sequence[Any], views: list[View], dtype: Any) -> View:
    """An array that decided the device, or else one from the library of `dtype`."""
    arrays = [view for value, view in zip(inputs, views, strict=True) if is_array(value)]
    placed = [view for view in arrays if view.shape or not view.is_foreign_host]
    if candidates := placed or arrays:  # MLX itself takes NumPy's arrays, and gives its own.
        return next((view for view in candidates if view.peer is not NUMPY), candidates[0])
    model = describe(np.empty(0), "the output")
    is_foreign = type(dtype).__module__.partition(".")[0] in ("torch", "mlx")
    model.peer = peer_of(dtype) if is_foreign else NUMPY
    return model


def _fill_and_run(
    launch: Launch, dispatch: _core.Dispatch, results: list[Result], value: float
) -> None:
    commands = _core.commands_create(launch.kernel.device._handle)
    arguments = {argument[0]: argument[1] for argument in dispatch[1] if len(argument) == 2}
    for parameter, result in zip(launch.kernel.parameters[-len(results) :], results, strict=True):
        target = arguments[parameter.index]
        assert isinstance(target, tuple)
        record_fill(commands, target, _initial_bytes(value, result.view.dtype))
    _core.commands_dispatch(commands, dispatch)
    launch.exchange.run(lambda queue, wait: _core.queue_submit(queue, commands, (), (), (), wait))


def metal_kernel(
    name: str,
    input_names: Sequence[str],
    output_names: Sequence[str],
    source: str,
    header: str = "",
    ensure_row_contiguous: bool = True,
    atomic_outputs: bool = False,
    compile_options: Mapping[str, Any] | None = None,
) -> MetalKernel:
    """As `mlx.core.fast.metal_kernel`, for any library's arrays on any device."""
    if not all(isinstance(text, str) for text in (name, source, header)):
        raise TypeError("name, source and header must be text")
    if isinstance(input_names, str) or isinstance(output_names, str):
        raise TypeError("input_names and output_names take lists of names")
    if not output_names:
        raise ValueError("metal_kernel needs at least one output")
    options = {} if compile_options is None else compile_options
    if not isinstance(options, Mapping):
        raise ValueError("expected `compile_options` to be a dict")
    for key in options.keys() - {"math_mode"}:
        raise ValueError(f"unknown compile option `{key}`; the only one is `math_mode`")
    math = options.get("math_mode", "safe")
    if math not in MATH_MODES:
        raise ValueError(f"expected math_mode to be 'safe', 'relaxed' or 'fast', not {math!r}")
    inputs = tuple(_identifier(each, "the input name") for each in input_names)
    outputs = tuple(_identifier(each, "the output name") for each in output_names)
    return _make_kernel(
        name,
        inputs,
        outputs,
        source,
        header,
        bool(ensure_row_contiguous),
        bool(atomic_outputs),
        math,
    )
