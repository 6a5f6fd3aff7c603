"""Programs compiled by IREE for Metal, run from its MSL and from its SPIR-V, against NumPy.

The buffers, bindings and grids are read from IREE's own schedule for each program.
"""

import re
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
FLAGS = [
    "--iree-hal-target-device=metal",
    "--iree-metal-compile-to-metallib=false",
    "--iree-hal-dump-executable-files-to=.",
    "--iree-hal-indirect-command-buffers=false",
    "--compile-to=hal",
]
DTYPES = {"f32": np.float32, "f16": np.float16, "i8": np.int8, "i32": np.int32}
PROFILES = [*(f"apple{number}" for number in range(1, 11)), "mac2", "metal3", "metal4"]


def softmax(x):
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def convolve(image, weights):
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3), axis=(1, 2))
    return np.einsum("nhwcij,ijcf->nhwf", windows, weights)


MODELS = {
    "elementwise": lambda a, b: abs(a * b) + np.exp(a),
    "reduction": lambda a: a.sum(axis=1),
    "softmax": softmax,
    "matmul_f32": np.matmul,
    "matmul_f16": np.matmul,
    "matmul_int8": np.matmul,
    "convolution": convolve,
    "network": lambda x, w1, w2: softmax(np.maximum(np.maximum(x @ w1, 0) @ w2, 0)),
}


def random_tensors(source):
    """One array for each argument of the program, and then one for its result."""
    rng = np.random.default_rng(1)
    for shape, name in re.findall(r"tensor<([\dx]+)x(\w+)>", re.search(r"@main.*", source)[0]):
        values = rng.integers(-128, 128, [int(extent) for extent in shape.split("x")])
        yield (values if name[0] == "i" else values / 256).astype(DTYPES[name])


def numbers(text):
    """IREE names each constant after its value."""
    return [int(value) for value in re.findall(r"%c(-?\d+)", text)]


def plan(folder, form, inputs):
    """The buffers, the steps for replay.c, and where the result lies."""
    main = (folder / "schedule.mlir").read_text().split("util.func public @main")[1]
    commands = set(re.findall(r"hal\.command_buffer\.(\w+)", main))
    assert commands <= {"create", "dispatch", "execution_barrier", "finalize"}
    buffers = {
        name: inputs[int(index)]
        for name, index in re.findall(r"(%\w+) = hal.buffer_view.buffer<%arg(\d+)", main)
    }
    for name, size in re.findall(r"(%\w+) = hal.device.queue.alloca.*\{%c(\d+)\}", main):
        buffers[name] = np.full(int(size), 0xFF, np.uint8)
    functions = {
        name: rest
        for name, *rest in re.findall(
            r"(%\w+) = hal.executable.lookup.*\(@(\w+)::@\w+::@(\w+)", main
        )
    }

    steps = []
    dispatch = r"\[(%\w+)\] workgroups\((.*?)\)(.*?) bindings\(\[(.*?)\n +\]\)"
    for function, groups, constants, bindings in re.findall(dispatch, main, re.DOTALL):
        executable, entry = functions[function]
        stem = folder / f"module_{executable}_metal_msl_fb"
        ranges = re.findall(r"\((%\w+) : !hal.buffer\)\[(.*?)\]", bindings)
        if form == "spirv":
            steps.append(("module", f"{stem}.spv"))
        else:
            size = re.search(r'"LocalSize", (\d+), (\d+), (\d+)', Path(f"{stem}.mlir").read_text())
            steps.append(("executable", f"{stem}0.metal", *size.groups(), len(ranges)))
        for index, (buffer, extent) in enumerate(ranges):
            steps.append(("bind", index, list(buffers).index(buffer), *numbers(extent)))
        if constants:
            steps.append(("push", np.int32(numbers(constants))))
        steps.append(("dispatch", entry, *numbers(groups)))
    result, extent = re.search(r"buffer_view.create buffer\((%\w+).*?\[(.*?)\]", main).groups()
    return list(buffers.values()), steps, (list(buffers).index(result), *numbers(extent))


@pytest.mark.parametrize("form", ["msl", "spirv"])
@pytest.mark.parametrize("name", MODELS)
def test_programs(tools, replay, name, form):
    path = "examples/iree" if name == "softmax" else "tests/spirv/programs"
    source = (ROOT / path / f"{name}.mlir").read_text()
    command = ["iree-compile", "program.mlir", *FLAGS, "-o", "schedule.mlir"]
    folder = tools.generate(command, {"program.mlir": source.encode()})
    *inputs, like = random_tensors(source)
    buffers, steps, (index, offset, length) = plan(folder, form, inputs)
    if name == "network":
        assert [step[0] for step in steps].count("dispatch") == 3
        assert "push" in [step[0] for step in steps]
    result = replay(buffers, *steps)[index][offset : offset + length].view(like.dtype)
    expected = MODELS[name](*(array.astype(float) for array in inputs))
    tolerance = {np.float32: 1e-5, np.float16: 2e-3, np.int32: 0}[like.dtype.type]
    np.testing.assert_allclose(result.reshape(like.shape), expected, tolerance, tolerance)


def test_the_example_does_what_its_comment_says(galvan, tools):
    source = (ROOT / "examples/iree/softmax.mlir").read_text()
    compiling, running = re.findall(r"//   (\w.*)", source.replace("\n//       ", " "))
    folder = tools.generate(compiling.split(), {"softmax.mlir": source.encode()})
    printed = galvan(*running.split()[1:], cwd=folder).stdout.split()
    expected = softmax(np.array([[0, 1, 2], [5, 5, 5]])).ravel()
    np.testing.assert_allclose(np.float64(printed), expected, 1e-5)


def test_iree_parses_every_environment(galvan, tools):
    targets = [*(("--profile", profile) for profile in PROFILES), ("cpu",)]
    text = "".join(
        f"module attributes {{spirv.target_env = {galvan('target-env', *target).stdout}}} {{}}\n"
        for target in targets
    )
    folder = tools.generate(["iree-opt", "in.mlir", "-o", "out.mlir"], {"in.mlir": text.encode()})
    parsed = re.findall(r"#spirv.target_env<.*", (folder / "out.mlir").read_text())
    assert len(parsed) == len(targets)
    metal3 = parsed[PROFILES.index("metal3")]
    assert "api=Metal, Apple:IntegratedGPU" in metal3
    assert "max_compute_shared_memory_size = 32768" in metal3
