// Operations on tensors. A kernel that reaches one is refused by name and line.
#pragma once

#include <metal_tensor>

namespace mpp {
namespace tensor_ops {

struct [[galvan::unsupported("tensors")]] matmul2d_descriptor {
  enum class mode { multiply, multiply_accumulate };
  __GALVAN_STUB_CONSTRUCTOR(matmul2d_descriptor)

  // C++17 takes no class as a template argument, so matmul2d gets this instead.
  constexpr operator int() const { return 0; }
  constexpr operator int() const constant { return 0; }
};

#define __GALVAN_STUB_TENSOR(name)       \
  template <class, class, class Element> \
  metal::cooperative_tensor<Element, void, void> name() const;

template <int Descriptor, class Scope>
struct [[galvan::unsupported("tensors")]] matmul2d{
    __GALVAN_STUB(void, run) __GALVAN_STUB_TENSOR(get_left_input_cooperative_tensor)
        __GALVAN_STUB_TENSOR(get_right_input_cooperative_tensor)
            __GALVAN_STUB_TENSOR(get_destination_cooperative_tensor)};

}  // namespace tensor_ops
}  // namespace mpp
