"""Runs one kernel from Apple's AIR and from its source, on the same inputs, and compares them.

Nothing here knows what a kernel computes. Its sizes and strides are guessed from their names, and
its buffers are far larger than any guess needs.
"""

import re

import numpy as np

import galvan

ELEMENTS = 1 << 19
GUESSES = [
    (r"swizzle|_rem$|off(set)?$|causal|flip|pad|^axis$|_axis$(?<!sorted_axis)|(^|_)ax$", 0),
    (r"ndim|dims?$|tiles|factor|groups|dil|^str$|split_k_partitions|^[BH]$", 1),
    (r"iterations|^N[QK]|shape", 2),
    (r"stride", 4),
]


def parameters_of(kernel):
    return [parameter for parameter in kernel._compiled.parameters if not parameter.is_absent]


def layout(type_):
    """What the two must agree on: each scalar's type and place."""
    if type_.subdtype:
        return layout(type_.subdtype[0]), type_.itemsize
    if type_.names:
        return [
            (name, type_.fields[name][1], layout(type_[name])) for name in type_.names
        ], type_.itemsize
    return type_.str


def fill(values, name, is_setting, size, rng):
    if values.dtype.names:
        for member in values.dtype.names:
            fill(values[member], member, is_setting, size, rng)
    elif values.dtype.kind not in "iub":
        values[...] = rng.uniform(0.1, 0.9, values.shape)
    elif values.dtype.kind == "b" and not is_setting:
        values[...] = rng.integers(0, 2, values.shape)
    elif is_setting:
        values[...] = next((guess for words, guess in GUESSES if re.search(words, name)), size)
    else:
        values[...] = rng.integers(0, 4 if re.search("ind|idx|off", name) else 100, values.shape)


def arguments_for(kernel, size):
    rng, arguments = np.random.default_rng(0), {}
    for parameter in parameters_of(kernel):
        if parameter.is_threadgroup:
            arguments[parameter.name] = 4096
            continue
        is_setting = not parameter.is_device
        count = 1 if parameter.is_reference else 64 if is_setting else ELEMENTS
        values = np.zeros(count, parameter.type.dtype)
        fill(values, parameter.name, is_setting, size, rng)
        arguments[parameter.name] = values
    return arguments


def call_for(kernel, size):
    """The arrays as they are on the host, and the arguments."""
    given = arguments_for(kernel, size)
    arrays = {name: x for name, x in given.items() if isinstance(x, np.ndarray)}
    for name, x in arrays.items():
        copy = x.copy()  # The cpu device would work on `x` itself.
        given[name] = galvan.asarray(
            copy.view(np.uint8) if x.dtype.names else copy, device=kernel.device
        )
    return arrays, {p.name: given.get(p.name) for p in kernel._compiled.parameters}


def launch(kernel, size, group):
    """Each buffer, before and after."""
    before, arguments = call_for(kernel, size)
    kernel(*arguments.values(), groups=1, group_size=group)
    return [(x, arguments[name].numpy().view(x.dtype)) for name, x in before.items()]


def are_close(first, second):
    if first.dtype.names:
        return all(are_close(first[name], second[name]) for name in first.dtype.names)
    if first.dtype.kind in "iub":
        return np.array_equal(first, second)
    tolerance = 1e-4 if first.dtype.itemsize == 4 else 2e-2
    return np.allclose(first.astype(float), second.astype(float), tolerance, tolerance, True)


def kernel_of(library, name):
    """With each function constant that it needs: 0 for those that turn something on, or else 1."""
    constants = {}
    while True:
        try:
            return library.kernel(name, constants)
        except galvan.CompileError as error:
            needs = re.findall(r"needs a value for the function constant '(\w+)'", str(error))
            if not needs:
                raise
            constants |= {need: int(not re.match("has|use|do|save|.*mask", need)) for need in needs}


def group_for(kernel):
    threads = kernel.max_threads_per_threadgroup
    return (32, min(2, threads // 32), threads // 64 or 1) if threads < 1024 else (32, 2, 2)


def compare(compiled, source, size=64, group=None):
    """Raises if they differ. Returns whether the kernel changed anything."""
    for theirs, ours in zip(parameters_of(compiled), parameters_of(source), strict=True):
        for fact in ("name", "index", "is_device", "is_threadgroup", "is_reference"):
            assert getattr(theirs, fact) == getattr(ours, fact), (ours.name, fact)
        assert layout(theirs.type.dtype) == layout(ours.type.dtype), ours.name
    results = [launch(kernel, size, group or group_for(source)) for kernel in (compiled, source)]
    for (_, theirs), (_, ours) in zip(*results, strict=True):
        assert are_close(theirs, ours)
    return any(before.tobytes() != after.tobytes() for before, after in results[0])
