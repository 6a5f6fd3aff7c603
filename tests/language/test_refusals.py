"""Short sources that Apple's compiler refuses, by the chapters of the specification."""

import pytest

HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"
OURS = "__global", "__private", "__constant", "__galvan", "__bf16", "ext_vector", "stdlib/", "_Z"

# A word of the message, what comes before the kernel, and the kernel's body.
BODIES = [
    # 1.5.4: C++ that Metal lacks.
    ("virtual", "struct B {}; struct D : virtual B {};", ""),
    ("'new'", "", "new int;"),
    ("'delete'", "", "delete o;"),
    ("'try'", "", "try {} catch (...) {}"),
    ("'throw'", "", "throw 1;"),
    ("'noexcept'", "", "*o = noexcept(1);"),
    ("'noexcept'", "", "*o = 1 + noexcept(1);"),
    ("'typeid'", "", "typeid(int);"),
    ("'dynamic_cast'", "", "dynamic_cast<device int*>(o);"),
    ("'register'", "", "register int x;"),
    ("'thread_local'", "thread_local int x;", ""),
    ("labels", "", "here: *o = 1;"),
    ("'main'", "int main() { return 0; }", ""),
    ("'...'", "int f(...) { return 0; }", ""),
    ("'std'", "", "std::size_t x;"),
    ("'printf'", "", 'printf("a");'),
    ("not a constant", "", "int a[*o];"),
    ("'#pragma METAL fp' takes", "#pragma METAL fp (safe)\n", ""),
    # 2: types.
    ("no matching", "template <class T, int N> void f(vec<T, N>) {}", "f(1);"),
    ("'double'", "", "long double x;"),
    ("'float8'", "", "float8 v;"),
    ("vector", "", "float4 v; thread float* p = &v.x;"),
    ("vector", "", "float4 v; thread float& r = v[0];"),
    ("duplicate", "", "float4 v; v.xx = float2(1);"),
    ("component", "", "float2 v; *o = v.z;"),
    ("'int4'", "", "float4 v = int4(1);"),
    ("'half4'", "", "half4 h; float4 v = h;"),
    ("'bool4'", "", "float4 v; if (v > 0) *o = 1;"),
    ("'bfloat'", "", "half h = bfloat(1);"),
    ("components", "", "float4 v(1, 2, 3, 4, 5);"),
    # 4: address spaces.
    ("address space", "void f(volatile packed_float3& p) { float3 v = float3(p); }", ""),
    ("address space", "", "int x; int& r = x;"),
    ("address space", "struct S { int* p; };", ""),
    ("address space", "typedef int* P;", ""),
    ("address space", "void never_called() { int* p; }", ""),
    ("address space", "", "device int x;"),
    ("address space", "", "threadgroup int* p = (threadgroup int*)o;"),
    ("'device int *'", "", "reinterpret_cast<thread int*>(o);"),
    ("address space", "", "thread int& r = *o;"),
    ("address space", "struct S { int f() device { return 1; } };", "S s; s.f();"),
    ("'constant S'", "struct S { int f() const { return 1; } }; constant S s = {};", "s.f();"),
    ("'constant'", "const int g = 1;", ""),
    ("'constant'", "device int g;", ""),
    ("initialized", "constant int c;", ""),
    ("'c'", "constant int c = 1;", "c = 2;"),
    # 6: the library's overloads.
    ("ambiguous", "", "min(1u, 2);"),
    ("ambiguous", "", "max(1.0h, 0.0f);"),
    ("ambiguous", "", "sqrt(2);"),
    ("'simd_sum'", "", "simd_sum(1l);"),
    ("'dot'", "", "dot(int2(1), int2(1));"),
    ("'erf'", "", "erf(1.0f);"),
    ("'atomic_fetch_add_explicit'", "", "atomic_fetch_add_explicit(o, 1, memory_order_relaxed);"),
    ("'atomic_fetch_add'", "", "atomic_fetch_add((device atomic_int*)o, 1);"),
]

# 5.2: a kernel's parameters.
PARAMETERS = [
    ("thread_position_in_grid", "float i [[thread_position_in_grid]]"),
    ("thread_position_in_grid", "uint4 i [[thread_position_in_grid]]"),
    ("thread_index_in_threadgroup", "uint2 i [[thread_index_in_threadgroup]]"),
    ("twice", "uint a [[thread_position_in_grid]], uint b [[thread_position_in_grid]]"),
    ("address space", "thread int* o"),
    ("address space", "threadgroup int* o [[buffer(0)]]"),
    ("pointer or a reference", "uint i [[vertex_id]]"),
]

CASES = [
    *((word, f"{ahead} kernel void k(device int* o) {{ {body} }}") for word, ahead, body in BODIES),
    *((word, f"kernel void k({parameters}) {{}}") for word, parameters in PARAMETERS),
]


@pytest.mark.parametrize(("word", "source"), CASES, ids=range(len(CASES)))
def test_it_is_refused_at_its_line_in_metals_words(galvan, word, source):
    errors = galvan("compile", "-", stdin=HEAD + source, status=1).stderr
    assert any(
        line.startswith("<stdin>:3:") and word in line.partition(" error: ")[2]
        for line in errors.splitlines()
    ), errors
    assert not [each for each in OURS if each in errors]
