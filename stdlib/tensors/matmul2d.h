// The product of an M x K and a K x N tensor. A row-major matrix has its columns in dimension 0.
#pragma once

namespace __galvan {

template <class Layout, bool OfRows>
struct reduction_layout;

template <bool RunsAlongK, class... Arguments>
auto as_operand(tensors::tensor<Arguments...> tensor, int most_lines) {
  static_assert(decltype(tensor)::get_rank() == 2, "matmul2d takes tensors of rank 2");
  return memory_operand<typename decltype(tensor)::element_type, RunsAlongK>{
      tensor.__data, metal::min(int(tensor.get_extent(RunsAlongK)), most_lines),
      tensor.get_stride(1)};
}
template <bool RunsAlongK, class... Arguments>
auto as_operand(const thread tensors::cooperative_tensor<Arguments...>& tensor, int) {
  return cooperative_operand<tensors::cooperative_tensor<Arguments...>, RunsAlongK>{
      tensor.__elements};
}

template <class Tensor, bool RunsAlongK>
using operand_of = decltype(as_operand<RunsAlongK>(metal::declval<Tensor>(), 0));

}  // namespace __galvan

namespace __mpp::tensor_ops {

template <class T>
constexpr constant T dynamic_length_v = T(-1);

struct matmul2d_descriptor {
  enum class mode { multiply, multiply_accumulate };

  int m, n, k;
  bool transpose_left, transpose_right, relaxed_precision;
  mode matmul_mode;

  constexpr matmul2d_descriptor(int m, int n, int k = dynamic_length_v<int>,
                                bool transpose_left = false, bool transpose_right = false,
                                bool relaxed_precision = false, mode matmul_mode = mode::multiply)
      : m(m),
        n(n),
        k(k),
        transpose_left(transpose_left),
        transpose_right(transpose_right),
        relaxed_precision(relaxed_precision),
        matmul_mode(matmul_mode) {}
};

template <matmul2d_descriptor D, class Scope, class... Arguments>
class [[galvan::metal4]] matmul2d {
  static_assert(D.m > 0 && D.n > 0, "matmul2d needs a positive M and N");
  static_assert(__galvan::groups_in<Scope> == 0 || (D.m % 8 == 0 && D.n % 8 == 0),
                "for SIMD-groups, matmul2d's M and N must be multiples of 8");

  template <class Left>
  using left_of = __galvan::operand_of<__galvan::bare<Left>, !D.transpose_left>;
  template <class Right>
  using right_of = __galvan::operand_of<__galvan::bare<Right>, D.transpose_right>;

  template <class A, class B>
  static constexpr constant bool is_strict =
      !D.relaxed_precision && (__is_same(A, float) || __is_same(B, float));

  template <class Left, class Right>
  using layout_of = typename __galvan::layout_for<
      Scope, D.m, D.n,
      __galvan::suits_warpgroups<left_of<Left>, right_of<Right>, D.m, D.n,
                                 __galvan::groups_in<Scope>>,
      is_strict<typename left_of<Left>::value_type, typename right_of<Right>::value_type>>::type;

  template <class Element, class Index, class Layout>
  using matrix = __galvan::tensors::cooperative_tensor<
      Element, __galvan::tensors::extents<Index, Layout::columns, Layout::rows>, Layout>;

  template <class Element, class Other, class Index, int Lines, bool RunsAlongK>
  static auto make_input() {
    static_assert(__galvan::groups_in<Scope> == 1 && D.k > 0,
                  "a cooperative input needs execution_simdgroup and a static K");
    return matrix<Element, Index,
                  __galvan::fragment_layout<RunsAlongK ? Lines : D.k, RunsAlongK ? D.k : Lines,
                                            is_strict<Element, Other>>>();
  }

  template <class Input, class Source>
  static constexpr bool fits(const thread Input&, const thread Source&) {
    return Input::layout::rows == Source::layout::rows &&
           Input::layout::columns == Source::layout::columns;
  }

  template <class Input, class Source>
  static Input convert(Input input, const thread Source& source) {
    typedef typename Input::layout Layout;
    static_assert(
        Layout::rows == Source::layout::rows && Layout::columns == Source::layout::columns,
        "this cooperative tensor does not have the input's shape");
    __galvan::for_each_element<Layout::capacity>([&](int i) {
      const int2 corner = 8 * int2(Layout::across_of(i), Layout::down_of(i)) & -16;
      input[i] = typename Input::value_type(
          __is_same(Layout, typename Source::layout)
              ? source[i]
              : __galvan::element_of_fragment(__galvan::as_operand<true>(source, 0), corner,
                                              Layout::place_of(i)));
    });
    return input;
  }

  // A static K is not clipped to the tensors.
  template <class Left, class Right>
  static int depth_of(const thread Left& left, const thread Right& right) {
    const int held = metal::min(int(left.get_extent(D.transpose_left)),
                                int(right.get_extent(!D.transpose_right)));
    if constexpr (D.k > 0) __galvan::check_index(D.k - 1, held);
    return D.k > 0 ? D.k : held;
  }

 public:
  template <class Left, class Right, class Element, class Index = int>
  auto get_destination_cooperative_tensor() const {
    return matrix<Element, Index, layout_of<Left, Right>>();
  }

  template <class Left, class Right, class Element, class Index = int>
  auto get_left_input_cooperative_tensor() const {
    return make_input<Left, Right, Index, D.m, !D.transpose_left>();
  }
  template <class Left, class Right, class Element, class Index = int>
  auto get_right_input_cooperative_tensor() const {
    return make_input<Right, Left, Index, D.n, D.transpose_right>();
  }

  template <class Left, class Right, class Element, class Source>
  auto get_left_input_cooperative_tensor(const thread Source& source) const {
    return convert(get_left_input_cooperative_tensor<Left, Right, Element>(), source);
  }
  template <class Left, class Right, class Element, class Source>
  auto get_right_input_cooperative_tensor(const thread Source& source) const {
    return convert(get_right_input_cooperative_tensor<Left, Right, Element>(), source);
  }
  template <class Left, class Right, class Element, class Source>
  bool is_compatible_as_left_input(const thread Source& source) const {
    return fits(get_left_input_cooperative_tensor<Left, Right, Element>(), source);
  }
  template <class Left, class Right, class Element, class Source>
  bool is_compatible_as_right_input(const thread Source& source) const {
    return fits(get_right_input_cooperative_tensor<Left, Right, Element>(), source);
  }

  template <class Left, class Right, class Element, class Index = int>
  auto get_row_reduction_destination_cooperative_tensor() const {
    static_assert(__galvan::groups_in<Scope> == 1, "a reduction needs execution_simdgroup");
    return __galvan::tensors::cooperative_tensor<
        Element, __galvan::tensors::extents<Index, D.m>,
        __galvan::reduction_layout<layout_of<Left, Right>, true>>();
  }
  template <class Left, class Right, class Element, class Index = int>
  auto get_column_reduction_destination_cooperative_tensor() const {
    static_assert(__galvan::groups_in<Scope> == 1, "a reduction needs execution_simdgroup");
    return __galvan::tensors::cooperative_tensor<
        Element, __galvan::tensors::extents<Index, D.n>,
        __galvan::reduction_layout<layout_of<Left, Right>, false>>();
  }

  template <class Left, class Right, class Destination>
  void run(thread Left& left, thread Right& right, thread Destination& destination) const {
    typedef typename Left::value_type A;
    typedef typename Right::value_type B;
    static_assert(__galvan::is_product_of<A, B, typename Destination::value_type>,
                  "matmul2d does not take this combination of element types");
    typedef typename __galvan::choose<__galvan::is_cooperative<Destination>, Destination,
                                      matrix<float, int, layout_of<Left, Right>>>::layout Layout;
    static_assert(Layout::rows == D.m && Layout::columns == D.n,
                  "the destination comes from a matmul2d of another shape");
    __galvan::run_product<matrix<__galvan::sum_of<A, B>, int, Layout>,
                          D.matmul_mode == matmul2d_descriptor::mode::multiply_accumulate>(
        destination, [&](thread auto* sums) {
          __galvan::multiply<Layout>(__galvan::as_operand<!D.transpose_left>(left, D.m),
                                     __galvan::as_operand<D.transpose_right>(right, D.n),
                                     depth_of(left, right), sums);
        });
  }
};

}  // namespace __mpp::tensor_ops
