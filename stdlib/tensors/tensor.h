// A tensor is a view of memory. Its element type holds the address space.
#pragma once

namespace metal::__tensors {

struct tensor_handle {};
struct tensor_inline {};
struct tensor_offset {};

template <size_t Count>
struct execution_simdgroups {};
using execution_simdgroup = execution_simdgroups<1>;
struct execution_thread {};

template <class... Arguments>
struct [[galvan::unsupported("scales for blocks of a tensor")]] tensor_blockwise{};

template <class Element, class Extents, class Descriptor = tensor_handle, class... Tags>
struct [[galvan::metal4]] tensor {
  typedef Element element_type;
  typedef __galvan::plain<Element> value_type;
  typedef Extents extents_type;
  typedef typename Extents::index_type index_type;
  typedef typename Extents::size_type size_type;
  typedef size_t rank_type;
  typedef Element* data_handle_type;
  typedef Element& reference;

  static constexpr size_t get_rank() { return Extents::rank(); }
  static constexpr size_t get_static_extent(size_t r) { return Extents::static_extent(r); }

  Element* __data;
  Extents __extents;
  index_type __strides[get_rank() ? get_rank() : 1];

  tensor() = default;

  template <class Shape>
  tensor(Element* data, Shape shape) : __data(data), __extents(shape) {
    index_type stride = 1;
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); stride *= get_extent(r++)) __strides[r] = stride;
  }

  template <class Shape, class Stride = index_type>
  tensor(Element* data, Shape shape, array<Stride, get_rank()> strides)
      : __data(data), __extents(shape) {
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) __strides[r] = index_type(strides[r]);
  }

  template <class Other, class Shape, class... Rest>
  tensor(tensor<Other, Shape, Rest...> other) : __data(other.__data), __extents(other.__extents) {
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) __strides[r] = index_type(other.__strides[r]);
  }

  index_type get_extent(size_t r) const { return __extents.extent(r); }
  index_type get_stride(size_t r) const { return __strides[r]; }

  template <class Index>
  Element& operator[](array<Index, get_rank()> at) const {
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) __galvan::check_index(at[r], get_extent(r));
    return *__locate(at);
  }
  template <class Index, __galvan::require<__galvan::is_number<Index>> = 0>
  Element& operator[](Index at) const {
    static_assert(get_rank() == 1, "index a tensor with an array, or with get and set");
    return (*this)[array<Index, 1>{at}];
  }

  // An extent of 1 is broadcast, and all that is outside reads as zero.
  template <class Index>
  value_type get(array<Index, get_rank()> at) const {
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) at[r] = get_extent(r) == 1 ? 0 : at[r];
    return __holds(at) ? value_type(*__locate(at)) : value_type();
  }
  template <class... Index, __galvan::require<(__galvan::is_number<Index> && ...)> = 0>
  value_type get(Index... at) const {
    return get(array<long, get_rank()>{long(at)...});
  }

  template <class Index>
  void set(value_type value, array<Index, get_rank()> at) const {
    if (__holds(at)) *__locate(at) = value;
  }
  template <class... Index, __galvan::require<(__galvan::is_number<Index> && ...)> = 0>
  void set(value_type value, Index... at) const {
    set(value, array<long, get_rank()>{long(at)...});
  }

  // With no extents, or a dynamic one, a slice keeps the rest of that dimension.
  template <size_t... Extent, class... Index>
  auto slice(Index... origin) const {
    static_assert(sizeof...(Index) == get_rank(), "a slice needs an index for each dimension");
    typedef __galvan::choose<sizeof...(Extent) == 0, dextents<index_type, get_rank()>,
                             extents<index_type, Extent...>>
        Shape;
    const array<index_type, get_rank()> at = {index_type(origin)...};
    tensor<Element, Shape, Descriptor, Tags...> part;
    part.__data = __locate(at);
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) {
      part.__strides[r] = __strides[r];
      part.__extents.__sizes[r] = get_extent(r) - at[r];
      if (Shape::static_extent(r) == dynamic_extent) continue;
      __galvan::check_index(long(at[r]) + long(Shape::static_extent(r)) - 1, get_extent(r));
    }
    return part;
  }
  template <size_t... Extent, class... Index>
  auto static_slice(Index... origin) const {
    return slice<Extent...>(origin...);
  }

  template <class Index>
  bool __holds(array<Index, get_rank()> at) const {
    bool holds = true;
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) {
      holds &= (index_type(at[r]) == at[r]) & (at[r] >= 0) & (index_type(at[r]) < get_extent(r));
    }
    return holds;
  }

  template <class Index>
  Element* __locate(array<Index, get_rank()> at) const {
    Element* place = __data;
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) place += long(at[r]) * long(__strides[r]);
    return place;
  }
};

template <class Element, class Extents>
tensor(Element*, Extents) -> tensor<Element, Extents, tensor_inline>;
template <class Element, class Extents, class Strides>
tensor(Element*, Extents, Strides) -> tensor<Element, Extents, tensor_inline>;

}  // namespace metal::__tensors
