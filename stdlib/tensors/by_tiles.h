// Multiplies with simdgroup_matrix tiles, 16 steps of the sum at a time.
#pragma once

namespace __galvan {

// Bytes are exact in either 16-bit float, and so is a float sum of 16 of their products.
template <class T, class Other>
using tile_element = choose<is_floating<T>, T, choose<__is_same(Other, bfloat), bfloat, half>>;

// A lane's element of a tile. `line` and `k` are where it lies, in the fragment that starts at
// `first_line` and `first_k`.
template <bool IsWhole, class Operand>
auto tile_element_at(Operand operand, int first_line, int first_k, int line, int k, int depth) {
  if constexpr (!Operand::is_in_memory) {
    const auto value = Operand::runs_along_k
                           ? element_of_fragment(operand, int2(first_k, first_line), int2(k, line))
                           : element_of_fragment(operand, int2(first_line, first_k), int2(line, k));
    return k < depth ? value : decltype(value)();
  } else if constexpr (IsWhole) {
    return
        typename Operand::value_type(operand.data[operand.start_of(line) + k * operand.k_step()]);
  } else {
    return element_at(operand, line, k, k < depth);
  }
}

template <class Operand>
constexpr constant bool loads_tiles =
    Operand::has_even_lines&& is_floating<typename Operand::value_type>;

template <class T, class Layout, bool IsWhole, class Left>
metal::vec<T, 2> left_tile(Left left, int down, int k, int depth) {
  const int top = Layout::top_of(down);
  if constexpr (IsWhole && loads_tiles<Left>) {
    return matrix_load(left.data + left.start_of(top) + k * left.k_step(), left.stride,
                       !Left::runs_along_k);
  }
  const int row = top + row_in_tile(), column = k + column_in_tile();
  return {T(tile_element_at<IsWhole>(left, top & -16, k & -16, row, column, depth)),
          T(tile_element_at<IsWhole>(left, top & -16, k & -16, row, column + 1, depth))};
}

template <class T, class Layout, bool IsWhole, class Right>
metal::vec<T, 2> right_tile(Right right, int across, int k, int depth) {
  if constexpr (IsWhole && loads_tiles<Right> && Layout::has_plain_columns) {
    return matrix_load(right.data + right.start_of(Layout::left_of(across)) + k * right.k_step(),
                       right.stride, Right::runs_along_k);
  } else if constexpr (IsWhole && !Right::is_in_memory && !Right::runs_along_k) {
    if constexpr (Right::layout::has_plain_columns == Layout::has_plain_columns) {
      const thread auto* own = right.elements + Right::layout::element_of(k / 8, across);
      return {T(own[0]), T(own[1])};
    }
  }
  const int row = k + row_in_tile(), column = Layout::column_of(across), first = 8 * across & -16;
  return {T(tile_element_at<IsWhole>(right, first, k & -16, column, row, depth)),
          T(tile_element_at<IsWhole>(right, first, k & -16, column + 1, row, depth))};
}

template <class Layout, bool IsWhole, class Left, class Right, class Sum>
void multiply_sixteen(Left left, Right right, int k, int depth, thread Sum* sums) {
  typedef tile_element<typename Left::value_type, typename Right::value_type> A;
  typedef tile_element<typename Right::value_type, typename Left::value_type> B;
  metal::vec<A, 2> a[Layout::tiles_down][2];
  for_each_element<2 * Layout::tiles_down>([&](int i) {
    a[i / 2][i % 2] = left_tile<A, Layout, IsWhole>(left, i / 2, k + 8 * (i % 2), depth);
  });
  const auto multiply_column = [&](int across) {
    const auto upper = right_tile<B, Layout, IsWhole>(right, across, k, depth);
    const auto lower = right_tile<B, Layout, IsWhole>(right, across, k + 8, depth);
    __GALVAN_UNROLL
    for (int down = 0; down < Layout::tiles_down; down++) {
      thread Sum* pair = sums + Layout::element_of(down, across);
      float2 sum = is_floating<Sum> ? float2(pair[0], pair[1]) : float2(0);
      sum = matrix_multiply(a[down][1], lower, matrix_multiply(a[down][0], upper, sum));
      pair[0] = is_floating<Sum> ? Sum(sum.x) : pair[0] + Sum(sum.x);
      pair[1] = is_floating<Sum> ? Sum(sum.y) : pair[1] + Sum(sum.y);
    }
  };
  if (multiplies_by(by_columns) && Layout::tiles_down * Layout::tiles_across > 8) {
    __GALVAN_KEEP_LOOP
    for (int across = 0; across < Layout::tiles_across; across++) multiply_column(across);
  } else {
    __GALVAN_UNROLL
    for (int across = 0; across < Layout::tiles_across; across++) multiply_column(across);
  }
}

// Loads need no tests as long as both operands cover the whole layout, and 16 more steps.
template <class Layout, class Left, class Right, class Sum>
void multiply_by_tiles(Left left, Right right, int depth, thread Sum* sums) {
  constexpr bool is_full = Layout::capacity * Layout::threads == Layout::rows * Layout::columns;
  constexpr bool is_plain = is_full && (Left::has_even_lines || !Left::is_in_memory);
  const bool is_covered = is_plain && left.lines >= Layout::rows && right.lines >= Layout::columns;
  if constexpr (Left::is_in_memory && Right::is_in_memory) {
    int k = 0;
    if constexpr (is_plain) {
      for (; is_covered && k + 16 <= depth; k += 16) {
        multiply_sixteen<Layout, true>(left, right, k, depth, sums);
      }
    }
    __GALVAN_KEEP_LOOP
    for (; k < depth; k += 16) multiply_sixteen<Layout, false>(left, right, k, depth, sums);
  } else {
    typedef choose<Left::is_in_memory, Right, Left> Held;
    constexpr int room = Held::runs_along_k ? Held::layout::columns : Held::layout::rows;
    __GALVAN_UNROLL
    for (int k = 0; k < room; k += 16) {
      if (is_covered && k + 16 <= depth) {
        multiply_sixteen<Layout, true>(left, right, k, depth, sums);
      } else {
        multiply_sixteen<Layout, false>(left, right, k, depth, sums);
      }
    }
  }
}

}  // namespace __galvan
