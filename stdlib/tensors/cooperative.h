// A cooperative tensor is spread over the threads of a scope. Its layout, from layouts.h, says how
// many elements a thread has room for, and where each lies in the tensor.
#pragma once

namespace __galvan {

template <class Value, class Layout>
struct cooperative_iterator {
  thread Value* __first;
  int __index;

  thread Value& operator*() const { return __first[__index]; }
  thread cooperative_iterator& operator++() {
    do {
      __index++;
    } while (__index < Layout::capacity && !Layout::is_valid(__index));
    return *this;
  }
  cooperative_iterator operator++(int) {
    const cooperative_iterator old = *this;
    ++*this;
    return old;
  }
  bool operator==(cooperative_iterator other) const { return __index == other.__index; }
  bool operator!=(cooperative_iterator other) const { return __index != other.__index; }
  bool is_valid_element() const { return Layout::is_valid(__index); }
  auto get_multidimensional_index() const { return Layout::index_of(__index); }
};

// Calls `visit` with each number below Count. A GPU keeps an array in registers only if its loops
// are unrolled, while for a CPU that would only make long code.
template <int Count, class Visit>
void for_each_element(Visit visit) {
  if (multiplies_by(by_columns) && Count > 16) {
    __GALVAN_KEEP_LOOP
    for (int i = 0; i < Count; i++) visit(i);
  } else {
    __GALVAN_UNROLL
    for (int i = 0; i < Count; i++) visit(i);
  }
}

}  // namespace __galvan

namespace metal::__tensors {

template <class Element, class Extents, class Layout>
struct [[galvan::metal4]] cooperative_tensor {
  typedef Element element_type;
  typedef Element value_type;
  typedef Extents extents_type;
  typedef Layout layout;
  typedef typename Extents::index_type index_type;
  typedef ushort thread_index_type;
  typedef ushort thread_size_type;
  typedef __galvan::cooperative_iterator<Element, Layout> iterator;
  typedef __galvan::cooperative_iterator<const Element, Layout> const_iterator;

  Element __elements[Layout::capacity] = {};

  static constexpr size_t get_rank() { return Extents::rank(); }
  static constexpr size_t get_static_extent(size_t r) { return Extents::static_extent(r); }
  static constexpr index_type get_extent(size_t r) { return index_type(get_static_extent(r)); }
  static constexpr ushort get_capacity() { return Layout::capacity; }
  static bool is_valid_element(int i) { return Layout::is_valid(i); }
  static auto get_multidimensional_index(int i) { return Layout::index_of(i); }

  thread Element& operator[](int i) { return __elements[i]; }
  const thread Element& operator[](int i) const { return __elements[i]; }
  Element get(int i) const { return is_valid_element(i) ? __elements[i] : Element(); }
  void set(int i, Element value) {
    if (is_valid_element(i)) __elements[i] = value;
  }

  iterator get_iterator(int i) { return {__elements, i}; }
  const_iterator get_iterator(int i) const { return {__elements, i}; }
  iterator begin() { return ++get_iterator(-1); }
  const_iterator begin() const { return ++get_iterator(-1); }
  iterator end() { return get_iterator(Layout::capacity); }
  const_iterator end() const { return get_iterator(Layout::capacity); }

  template <class Value, class Other>
  iterator map_iterator(__galvan::cooperative_iterator<Value, Other> other) {
    static_assert(Layout::template follows<Other>, "these cooperative tensors do not match");
    return get_iterator(__is_same(Other, Layout) ? other.__index : Layout::follow(other.__index));
  }

  // The source can have fewer dimensions, and is broadcast along the rest.
  template <class... Arguments>
  void load(tensor<Arguments...> source) {
    static_assert(__is_same(typename decltype(source)::value_type, Element),
                  "a cooperative tensor loads only its own element type");
    __galvan::for_each_element<Layout::capacity>([&](int i) {
      if (is_valid_element(i)) __elements[i] = source.get(__index_in(source, i));
    });
  }

  template <class... Arguments>
  void store(tensor<Arguments...> target) const {
    static_assert(__is_same(typename decltype(target)::value_type, Element),
                  "a cooperative tensor stores only its own element type");
    __store_converted(target);
  }

  template <class Tensor>
  void __store_converted(Tensor target) const {
    static_assert(Tensor::get_rank() == get_rank(), "the tensors must have the same rank");
    typedef typename Tensor::value_type Stored;
    bool fits = !__galvan::multiplies_by(__galvan::by_columns) && target.get_stride(0) == 1;
    __GALVAN_UNROLL
    for (size_t r = 0; r < get_rank(); r++) fits &= target.get_extent(r) >= get_extent(r);
    if (fits) {
      target.__strides[0] = 1;
      __galvan::for_each_element<Layout::capacity>([&](int i) {
        if (Layout::is_own(i)) *target.__locate(Layout::index_of(i)) = Stored(__elements[i]);
      });
      return;
    }
    __galvan::for_each_element<Layout::capacity>([&](int i) {
      if (Layout::is_own(i)) target.set(Stored(__elements[i]), Layout::index_of(i));
    });
  }

  template <class Tensor>
  static array<int, Tensor::get_rank()> __index_in(Tensor, int i) {
    static_assert(Tensor::get_rank() <= get_rank(), "the source has too many dimensions");
    array<int, Tensor::get_rank()> at;
    __GALVAN_UNROLL
    for (size_t r = 0; r < Tensor::get_rank(); r++) at[r] = Layout::index_of(i)[r];
    return at;
  }
};

}  // namespace metal::__tensors
