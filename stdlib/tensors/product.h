// What matmul2d and convolution2d share: choosing the way to multiply, and the destination.
#pragma once

namespace __galvan {

template <class Scope>
constexpr constant int groups_in = 0;
template <size_t Count>
constexpr constant int groups_in<tensors::execution_simdgroups<Count>> = Count;

template <class T>
constexpr constant bool is_cooperative = false;
template <class... Arguments>
constexpr constant bool is_cooperative<tensors::cooperative_tensor<Arguments...>> = true;

template <class T>
using bare = plain<__remove_reference_t(T)>;

template <class Left, class Right>
using sum_of = choose<is_floating<Left> || is_floating<Right>, float, int>;

template <class T>
constexpr constant bool is_product_input = is_floating<T> || (is_integer<T> && sizeof(T) == 1);

// The combinations of the specification's tables.
template <class A, class B, class C>
constexpr constant bool is_product_of = is_product_input<A>&& is_product_input<B> &&
                                        (__is_same(C, sum_of<A, B>) ||
                                         (is_floating<C> && (__is_same(C, A) || __is_same(C, B)) &&
                                          sizeof(A) < 4 && sizeof(B) < 4));

template <class Layout, class Left, class Right, class Sum>
void multiply_alone(Left left, Right right, int depth, thread Sum* sums) {
  for (int k = 0; k < depth; k++) {
    for_each_element<Layout::capacity>([&](int i) {
      const int2 place = Layout::place_of(i);
      sums[i] += Sum(element_at(left, place.y, k, true)) * Sum(element_at(right, place.x, k, true));
    });
  }
}

template <class Layout, class Left, class Right, class Sum>
void multiply(Left left, Right right, int depth, thread Sum* sums) {
  if (left.lines <= 0 || right.lines <= 0 || depth <= 0) return;
  if constexpr (Layout::threads == 1) {
    multiply_alone<Layout>(left, right, depth, sums);
  } else if constexpr (Layout::threads == 32) {
    multiply_by_tiles<Layout>(left, right, depth, sums);
  } else {
    constexpr int groups = Layout::threads / 32;
    if constexpr (Layout::suits_columns) {
      if (multiplies_by(by_columns)) return multiply_by_columns<Layout>(left, right, depth, sums);
    }
    if constexpr (Layout::groups_down == groups &&
                  suits_warpgroups<Left, Right, Layout::rows, Layout::columns, groups>) {
      if (multiplies_by(by_warpgroups)) {
        return multiply_by_warpgroups<Layout>(left, right, depth, sums);
      }
    }
    multiply_by_tiles<Layout>(left, right, depth, sums);
  }
}

// Has `add` add to the sums of a cooperative tensor of `Sum`, and leaves them in `destination`.
template <class Cooperative, bool Accumulates, class Destination, class Add>
void run_product(thread Destination& destination, Add add) {
  typedef typename Cooperative::layout Layout;
  typedef typename Cooperative::value_type Sum;
  typedef typename Destination::value_type Stored;
  if constexpr (__is_same(Destination, Cooperative) && Accumulates) {
    add(destination.__elements);
  } else if constexpr (is_cooperative<Destination>) {
    Cooperative sums;
    if constexpr (Accumulates) {
      for_each_element<Layout::capacity>([&](int i) { sums[i] = Sum(destination[i]); });
    }
    add(sums.__elements);
    for_each_element<Layout::capacity>([&](int i) { destination[i] = Stored(sums[i]); });
  } else {
    Cooperative sums;
    if constexpr (Accumulates) {
      for_each_element<Layout::capacity>([&](int i) {
        const auto at = Layout::index_of(i);
        if (Layout::is_valid(i) && destination.__holds(at))
          sums[i] = Sum(*destination.__locate(at));
      });
    }
    add(sums.__elements);
    sums.__store_converted(destination);
  }
}

}  // namespace __galvan
