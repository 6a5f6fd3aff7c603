// The shape of a tensor. Dimension 0 is the innermost.
#pragma once

namespace metal::__tensors {

constexpr constant size_t dynamic_extent = ~0ul;

template <class Index, size_t... Extent>
struct extents {
  typedef Index index_type;
  typedef make_unsigned_t<Index> size_type;
  typedef size_t rank_type;

  Index __sizes[sizeof...(Extent) ? sizeof...(Extent) : 1];

  static constexpr size_t rank() { return sizeof...(Extent); }
  static constexpr size_t rank_dynamic() { return (0 + ... + (Extent == dynamic_extent)); }
  static constexpr size_t static_extent(size_t r) {
    size_t found = 0, at = 0;
    ((found = at++ == r ? Extent : found), ...);
    return found;
  }

  constexpr extents() : __sizes{Index(Extent == dynamic_extent ? 0 : Extent)...} {}

  // These take every extent, or only the dynamic ones.
  template <class Given, size_t Count,
            __galvan::require<Count == sizeof...(Extent) || Count == rank_dynamic()> = 0>
  constexpr extents(array<Given, Count> given) : extents() {
    size_t next = 0;
    __GALVAN_UNROLL
    for (size_t r = 0; r < rank(); r++) {
      if (Count == rank() || static_extent(r) == dynamic_extent) __sizes[r] = Index(given[next++]);
    }
  }
  template <class... Given, __galvan::require<(__galvan::is_number<Given> && ...)> = 0>
  constexpr explicit extents(Given... given)
      : extents(array<Index, sizeof...(Given)>{Index(given)...}) {}

  template <class Other, size_t... Its, __galvan::require<sizeof...(Its) == sizeof...(Extent)> = 0>
  constexpr extents(extents<Other, Its...> other) : extents() {
    __GALVAN_UNROLL
    for (size_t r = 0; r < rank(); r++) __sizes[r] = Index(other.extent(r));
  }

  constexpr Index extent(size_t r) const {
    return static_extent(r) == dynamic_extent ? __sizes[r] : Index(static_extent(r));
  }
};

}  // namespace metal::__tensors

namespace __galvan {

template <class Index, class Sequence>
struct all_dynamic;
template <class Index, size_t... R>
struct all_dynamic<Index, metal::index_sequence<R...>>
    : identity<tensors::extents<Index, (R | tensors::dynamic_extent)...>> {};

}  // namespace __galvan

namespace metal::__tensors {

template <class Index, size_t Rank>
using dextents = typename __galvan::all_dynamic<Index, make_index_sequence<Rank>>::type;

}  // namespace metal::__tensors
