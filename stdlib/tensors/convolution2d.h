// A convolution is one product for each place of its kernel: the pixels that lie under that place,
// by its weights. A pixel of the destination is a row, and an output channel a column.
#pragma once

namespace __galvan {

template <int Width, int Height>
int3 pixel_of(int row) {
  return int3(row % Width, row / Width % Height, row / (Width * Height));
}

template <class Flat, int Width, int Height>
struct image_layout : Flat {
  template <class Other>
  static constexpr constant bool follows = __is_same(Other, image_layout);

  static metal::array<int, 4> index_of(int i) {
    const int2 place = Flat::place_of(i);
    const int3 pixel = pixel_of<Width, Height>(place.y);
    return {place.x, pixel.x, pixel.y, pixel.z};
  }
};

template <class Tensor, int Width, int Height>
struct window_operand {
  typedef typename Tensor::value_type value_type;
  static constexpr constant bool is_in_memory = true, is_in_device = false, has_even_lines = false;

  typename Tensor::data_handle_type data;
  int lines;
  Tensor source;
  int2 strides, shift;

  metal::array<int, 4> index_of(int line) const {
    const int3 pixel = pixel_of<Width, Height>(line);
    return {0, pixel.x * strides.x + shift.x, pixel.y * strides.y + shift.y, pixel.z};
  }
  long k_step() const { return 1; }
  bool has_line(int line) const { return line < lines && source.__holds(index_of(line)); }
  long start_of(int line) const {
    const metal::array<int, 4> at = index_of(line);
    return long(at[1]) * source.get_stride(1) + long(at[2]) * source.get_stride(2) +
           long(at[3]) * source.get_stride(3);
  }
};

}  // namespace __galvan

namespace __mpp::tensor_ops {

enum class convolution2d_activation_layout { nhwc };
enum class convolution2d_weights_layout { hwio };

// Dimensions are channels, width, height and batch.
struct convolution2d_descriptor {
  enum class mode { multiply, multiply_accumulate };

  int __destination[4], __channels, __kernel_size[2], __strides[2], __dilations[2];
  int groups;
  mode __mode;

  constexpr convolution2d_descriptor(
      int4 destination, int4 source, int2 size,
      convolution2d_activation_layout = convolution2d_activation_layout::nhwc,
      convolution2d_weights_layout = convolution2d_weights_layout::hwio, int2 strides = 1,
      int2 dilations = 1, int groups = 1, bool /*relaxed_precision*/ = false,
      mode convolution2d_mode = mode::multiply)
      : __destination{destination.x, destination.y, destination.z, destination.w},
        __channels(source.x),
        __kernel_size{size.x, size.y},
        __strides{strides.x, strides.y},
        __dilations{dilations.x, dilations.y},
        groups(groups),
        __mode(convolution2d_mode) {}
};

template <convolution2d_descriptor D, class Scope, class... Arguments>
class [[galvan::metal4]] convolution2d {
  static_assert(D.groups == 1, "convolution2d takes only one group");
  static_assert(__galvan::groups_in<Scope> > 0, "convolution2d needs execution_simdgroups");

  enum : int {
    outputs = D.__destination[0],
    width = D.__destination[1],
    height = D.__destination[2],
    batch = D.__destination[3],
    kernel_width = D.__kernel_size[0],
    kernel_height = D.__kernel_size[1],
    stride_x = D.__strides[0],
    stride_y = D.__strides[1],
    dilation_x = D.__dilations[0],
    dilation_y = D.__dilations[1],
    channels = D.__channels,
  };

  typedef typename __galvan::layout_for<Scope, width * height * batch, outputs, false, false>::type
      flat;
  template <class Element, class Index>
  using image = __galvan::tensors::cooperative_tensor<
      Element, __galvan::tensors::extents<Index, outputs, width, height, batch>,
      __galvan::image_layout<flat, width, height>>;

  int2 __offsets = 0;

  // The kernel is centred on each pixel, rounding up.
  template <class Source, class Weights, class Sum>
  void add_place(Source source, Weights weights, int2 place, thread Sum* sums) const {
    const int2 dilations = int2(dilation_x, dilation_y);
    const int2 centre = ((int2(kernel_width, kernel_height) - 1) * dilations + 1) / 2;
    const __galvan::window_operand<Source, width, height> left = {
        source.__data, source.__holds(metal::array<int, 4>{}) ? flat::rows : 0, source,
        int2(stride_x, stride_y), __offsets + place * dilations - centre};
    const __galvan::memory_operand<typename Weights::element_type, false> right = {
        weights.__locate(metal::array<int, 4>{0, 0, place.x, place.y}),
        metal::min(int(weights.get_extent(0)), int(outputs)), weights.get_stride(1)};
    const int held = metal::min(int(source.get_extent(0)), int(weights.get_extent(1)));
    if constexpr (channels > 0) __galvan::check_index(channels - 1, held);
    __galvan::multiply<flat>(left, right, channels > 0 ? int(channels) : held, sums);
  }

 public:
  void set_offsets(int2 offsets) { __offsets = offsets; }

  template <class Source, class Weights, class Element, class Index = int>
  auto get_destination_cooperative_tensor() const {
    return image<Element, Index>();
  }

  template <class Source, class Weights, class Destination>
  void run(thread Source& source, thread Weights& weights, thread Destination& destination) const {
    typedef typename Source::value_type A;
    typedef typename Weights::value_type B;
    static_assert(
        Source::get_rank() == 4 && Weights::get_rank() == 4 && Destination::get_rank() == 4,
        "convolution2d takes tensors of rank 4");
    static_assert(__galvan::is_product_of<A, B, typename Destination::value_type>,
                  "convolution2d does not take this combination of element types");
    __galvan::run_product<image<__galvan::sum_of<A, B>, int>,
                          D.__mode == convolution2d_descriptor::mode::multiply_accumulate>(
        destination, [&](thread auto* sums) {
          __GALVAN_KEEP_LOOP
          for (int i = 0; i < kernel_width * kernel_height; i++) {
            add_place(source, weights, int2(i % kernel_width, i / kernel_width), sums);
          }
        });
  }
};

}  // namespace __mpp::tensor_ops
