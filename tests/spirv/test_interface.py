"""Target environments, refusals, and SPIR-V through the program, bundles and Python."""

import json

import numpy as np
import pytest

METAL3 = """Shader Int8 Int16 Int64 Float16 UniformAndStorageBuffer8BitAccess
StorageBuffer8BitAccess
StoragePushConstant8 StorageUniform16 StorageBuffer16BitAccess StoragePushConstant16 GroupNonUniform
GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
GroupNonUniformShuffleRelative GroupNonUniformQuad VariablePointers VariablePointersStorageBuffer
ImageQuery ImageGatherExtended Sampled1D Image1D SampledBuffer ImageBuffer SampledCubeArray
ImageCubeArray StorageImageExtendedFormats StorageImageReadWithoutFormat
StorageImageWriteWithoutFormat"""

SQUARES = """#version 450
layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const float offset = 0.0;
layout(binding = 0) buffer Values { float values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < values.length()) values[i] = values[i] * values[i] + offset;
}
"""


def env_of(galvan, *words):
    return json.loads(galvan("target-env", *words, "--format", "json").stdout)


def test_metal3(galvan):
    assert env_of(galvan, "--profile", "metal3") == {
        "version": "1.3",
        "capabilities": METAL3.split(),
        "extensions": [
            "SPV_KHR_16bit_storage",
            "SPV_KHR_8bit_storage",
            "SPV_KHR_storage_buffer_storage_class",
            "SPV_KHR_variable_pointers",
        ],
        "client_api": "Metal",
        "vendor": "Apple",
        "device_type": "IntegratedGPU",
        "max_shared_memory": 32768,
        "max_invocations": 1024,
        "max_workgroup_size": [1024, 1024, 1024],
        "subgroup_size": 32,
        "min_subgroup_size": 32,
        "max_subgroup_size": 32,
        "cooperative_matrices": [],
    }


def test_other_families_drop_what_they_lack(galvan):
    def dropped(family):
        return set(METAL3.split()) - set(env_of(galvan, "--profile", family)["capabilities"])

    assert dropped("apple7") == set()
    assert dropped("apple6") == {"GroupNonUniformArithmetic"}
    assert dropped("apple5") == {name for name in METAL3.split() if "Group" in name}
    assert dropped("mac2") == {"Int64"}
    apple3 = env_of(galvan, "--profile", "apple3")
    assert (apple3["max_shared_memory"], apple3["max_invocations"]) == (16384, 512)
    assert "no limits" in galvan("target-env", "--profile", "common3", status=1).stderr
    galvan("target-env", "cpu", "--profile", "metal3", status=2)
    galvan("target-env", "--format", "yaml", status=2)


def test_a_device_reports_itself(galvan, device):
    env = env_of(galvan, device)
    info = json.loads(galvan("devices", device, "--json").stdout)["devices"][0]
    assert env["max_shared_memory"] == info["limits"]["max_threadgroup_memory"]
    assert env["max_invocations"] == info["limits"]["max_threads_per_threadgroup"]
    assert (env["client_api"] == "Metal") == (info["driver"] == "metal")
    assert (env["vendor"] == "NVIDIA") == (info["driver"] == "cuda")
    assert (env["device_type"] == "CPU") == (info["driver"] == "cpu")


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("a.frag", "void main() {}", "'main' is of the Fragment stage"),
        ("a.comp", "shared double x; void main() { x = 1; }", "capability Float64"),
        ("a.comp", "shared vec4 x[4096]; void main() { x[0].x = 1; }", "65536 bytes of shared"),
        ("a.comp", "layout(local_size_x = 64, local_size_y = 32) in; void main() {}", "2048 invoc"),
        (
            "a.comp",
            "layout(binding = 2) uniform sampler2DMS x; void main() {}",
            "binding 2 needs multisampling",
        ),
        (
            "a.comp",
            "layout(r32ui, binding = 0) uniform uimage2D x;"
            "void main() { imageAtomicAdd(x, ivec2(0), 1u); }",
            "atomics on an image",
        ),
        (
            "a.comp",
            "layout(binding = 0) buffer B { float x; } b[30]; void main() {}",
            "limit of 29 buffers",
        ),
        (
            "a.comp",
            '#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT("x"); }',
            "extension SPV_KHR_non_semantic_info",
        ),
    ],
)
def test_refusals_name_the_reason(galvan, tools, name, body, message):
    module = tools.build(name, f"#version 450\n{body}\n")
    assert message in galvan("reflect", module, status=1).stderr


def test_other_refusals(galvan, tools, tmp_path):
    def error(*words, **options):
        return galvan(*words, status=1, **options).stderr

    module = tools.build("squares.comp", SQUARES)
    assert "SPIR-V 1.5" in error("reflect", tools.build("squares.comp", SQUARES, "vulkan1.2"))
    assert "GroupNonUniformArithmetic, which apple6 lacks" in error(
        "reflect", tools.build("subgroups.comp"), "--profile", "apple6"
    )
    assert "from 1 to 1024" in error("reflect", module, "main", "--constant", "0=2000")
    assert "no macros" in error("reflect", module, "-DX")
    assert "cannot read SPIR-V" in error(
        "reflect", module, env={"GALVAN_SPIRV_TOOLS": tmp_path / "x"}
    )
    for cut, message in [
        (2, "truncated"),
        (4, "invalid"),
        (len(module.read_bytes()) - 24, "truncated"),
    ]:
        (tmp_path / "cut").write_bytes(module.read_bytes()[:-cut])
        assert message in error("reflect", tmp_path / "cut")


def test_reflection(galvan, tools):
    module = tools.build("interface.comp")
    text = galvan("reflect", module, "main", "--constant", "4=20", "--json").stdout
    kernel = json.loads(text)["kernels"][0]
    parameters = {parameter["name"]: parameter["index"] for parameter in kernel["parameters"]}
    assert parameters == {"values": 0, "settings": 1, "target": 2, "push": 29}
    assert kernel["required_group_size"] == [20, 1, 1]
    assert '"gain"' in text


def test_the_program_and_bundles(galvan, tools, device, tmp_path):
    module, bundle = tools.build("squares.comp", SQUARES), tmp_path / "bundle"
    constants = ["--constant", "0=3", "--constant", "offset=0.5"]
    words = ["main", "values=iota:5", "--groups", 2, "--print", "values", *constants]
    assert galvan("run", module, *words, "--device", device).stdout == "0.5 1.5 4.5 9.5 16.5\n"

    galvan("compile", module, *constants, "--target", "cpu", "-o", bundle)
    bare = {
        "GALVAN_SPIRV_TOOLS": tmp_path / "x",
        "GALVAN_COMPILER": "x",
        "GALVAN_CACHE_DIR": tmp_path,
    }
    assert galvan("run", bundle, *words, "--device", "cpu", env=bare).stdout.startswith(
        "0.5 1.5 4.5"
    )


def test_python(tools, device):
    galvan = pytest.importorskip("galvan")
    library = galvan.compile(tools.build("squares.comp", SQUARES), device=device)
    values = np.arange(5, dtype=np.float32)
    library.main(values, groups=3)
    assert values.tolist() == [0, 1, 4, 9, 16]
