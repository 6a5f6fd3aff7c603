// Integer sequences, traits that see address spaces, and users' templates with a library name.
// RUN: sequences o=0,0 --threads 1 --expect o=10,3
// RUN: own_select o=1,2,3 --threads 1 --expect o=-1,2,3
// RUN: arrays o=1,2,3,4 table=5,6 --threads 1 --expect o=2,6,9,2
#include <metal_stdlib>
using namespace metal;

static_assert(is_same_v<remove_addrspace_t<device float>, float>, "");
static_assert(is_same_v<remove_addrspace_t<const threadgroup int>, const int>, "");
static_assert(is_same_v<remove_cv_t<remove_addrspace_t<constant half2>>, half2>, "");
static_assert(is_same_v<remove_pointer_t<device float*>, device float>, "");
static_assert(is_same_v<remove_reference_t<threadgroup int&>, threadgroup int>, "");
static_assert(is_same_v<remove_cv_t<const device int>, device int>, "");
static_assert(!is_convertible_v<device int*, thread int*>, "");
static_assert(is_convertible_v<device int*, const device int*>, "");

template <int... N>
int total(integer_sequence<int, N...>) {
  return (N + ... + 0);
}
kernel void sequences(device int* o) {
  o[0] = total(make_integer_sequence<int, 5>{});
  o[1] = index_sequence_for<int, half, bool>::size();
}

// The mask comes first, so none of the library's overloads fits.
template <class Mask>
float3 select(Mask keep, float3 yes, float3 no) {
  return metal::select(no, yes, bool3(keep));
}
kernel void own_select(device float3* o) { o[0] = select(o[0] > 1.0f, o[0], float3(-1)); }

kernel void arrays(device array<int, 4>& o, constant array<int, 2>& table) {
  threadgroup array<int, 2> shared;
  shared = table;
  o[0] = shared.size();
  o[1] = shared.back();
  o[2] = table[0] + o.back();
  o[3] = table.end() - table.begin();
}
