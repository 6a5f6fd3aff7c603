// Sums, maxima and minima along the rows or the columns of one SIMD-group's matrix.
#pragma once

namespace __galvan {

// A lane has the result of each row, or each column, that it has elements of.
template <class Source, bool OfRows>
struct reduction_layout {
  static constexpr constant int capacity = OfRows ? Source::tiles_down : 2 * Source::tiles_across;
  // The bits in which the lanes that share a result differ.
  static constexpr constant uint sharing = OfRows ? 9 : 22;

  template <class Other>
  static constexpr constant bool follows = __is_same(Other, Source) ||
                                           __is_same(Other, reduction_layout);
  static constexpr int follow(int i) {
    return OfRows ? Source::down_of(i) : 2 * Source::across_of(i) + i % 2;
  }

  static metal::array<int, 1> index_of(int i) {
    return {OfRows ? Source::top_of(i) + row_in_tile() : Source::column_of(i / 2) + i % 2};
  }
  static bool is_valid(int i) { return index_of(i)[0] < (OfRows ? Source::rows : Source::columns); }
  static bool is_own(int i) { return is_valid(i) && !(lane() & sharing); }
};

}  // namespace __galvan

namespace __mpp::tensor_ops {

enum class reduction_operation { sum, max, min };

template <class T>
struct reduction_operation_identity {
  static constexpr constant T sum_identity = T(0);
  static constexpr constant T max_identity = metal::numeric_limits<T>::lowest();
  static constexpr constant T min_identity = metal::numeric_limits<T>::max();
};

template <class T>
T __combine(reduction_operation operation, T a, T b) {
  typedef __galvan::sum_of<T, T> Wide;
  return T(operation == reduction_operation::sum   ? Wide(a) + Wide(b)
           : operation == reduction_operation::max ? metal::max(Wide(a), Wide(b))
                                                   : metal::min(Wide(a), Wide(b)));
}

// The identity counts once in each result.
template <class Source, class Destination, class T>
void __reduce(const thread Source& source, thread Destination& destination,
              reduction_operation operation, T identity) {
  typedef typename Destination::layout Layout;
  typedef __galvan::sum_of<T, T> Wide;
  static_assert(Layout::template follows<typename Source::layout>,
                "the reduction's destination comes from a matmul2d of another shape");
  Wide results[Layout::capacity];
  const bool starts =
      operation != reduction_operation::sum || !(__galvan::lane() & Layout::sharing);
  __galvan::for_each_element<Layout::capacity>(
      [&](int i) { results[i] = starts ? Wide(identity) : Wide(0); });
  __galvan::for_each_element<Source::get_capacity()>([&](int i) {
    thread Wide& result = results[Layout::follow(i)];
    if (source.is_valid_element(i)) result = __combine(operation, result, Wide(source[i]));
  });
  __galvan::for_each_element<Layout::capacity>([&](int i) {
    __GALVAN_UNROLL
    for (uint bit = 1; bit < 32; bit *= 2) {
      if (!(Layout::sharing & bit)) continue;
      results[i] = __combine(operation, results[i], metal::simd_shuffle_xor(results[i], bit));
    }
    destination[i] = T(results[i]);
  });
}

template <class T, class Shape, class Length, class Layout, class Source>
void reduce_rows(const thread __galvan::tensors::cooperative_tensor<T, Shape, Layout>& source,
                 thread __galvan::tensors::cooperative_tensor<
                     T, Length, __galvan::reduction_layout<Source, true>>& destination,
                 reduction_operation operation = reduction_operation::sum,
                 T identity = reduction_operation_identity<T>::sum_identity) {
  __reduce(source, destination, operation, identity);
}

template <class T, class Shape, class Length, class Layout, class Source>
void reduce_columns(const thread __galvan::tensors::cooperative_tensor<T, Shape, Layout>& source,
                    thread __galvan::tensors::cooperative_tensor<
                        T, Length, __galvan::reduction_layout<Source, false>>& destination,
                    reduction_operation operation = reduction_operation::sum,
                    T identity = reduction_operation_identity<T>::sum_identity) {
  __reduce(source, destination, operation, identity);
}

template <class Source, class Destination>
bool is_iterator_compatible(const thread Source&, const thread Destination&) {
  return Destination::layout::template follows<typename Source::layout>;
}

}  // namespace __mpp::tensor_ops
