// Samplers, and the options of a call that samples.
#pragma once

namespace metal {

enum class coord { normalized, pixel };
enum class mip_filter { none, nearest, linear };
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class reduction { weighted_average, minimum, maximum };
enum class compare_func {
  none,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  always,
  never,
};

#define __GALVAN_FILTER(name) enum class name { nearest, linear, bicubic };
__GALVAN_FILTER(filter)
__GALVAN_FILTER(min_filter)
__GALVAN_FILTER(mag_filter)

#define __GALVAN_ADDRESS(name) \
  enum class name { clamp_to_zero, clamp_to_edge, repeat, mirrored_repeat, clamp_to_border };
__GALVAN_ADDRESS(address)
__GALVAN_ADDRESS(s_address)
__GALVAN_ADDRESS(t_address)
__GALVAN_ADDRESS(r_address)

#define __GALVAN_OPTION(name, T)              \
  struct name {                               \
    T value;                                  \
    constexpr name(T given) : value(given) {} \
  };
__GALVAN_OPTION(bias, float)
__GALVAN_OPTION(level, float)
__GALVAN_OPTION(min_lod_clamp, float)
__GALVAN_OPTION(max_anisotropy, int)

#define __GALVAN_GRADIENT(name, T)                 \
  struct name {                                    \
    T dPdx, dPdy;                                  \
    constexpr name(T x, T y) : dPdx(x), dPdy(y) {} \
  };
__GALVAN_GRADIENT(gradient2d, float2)
__GALVAN_GRADIENT(gradient3d, float3)
__GALVAN_GRADIENT(gradientcube, float3)

struct lod_clamp {
  float min, max;
  constexpr lod_clamp(float least, float most) : min(least), max(most) {}
};

}  // namespace metal

namespace __galvan::textures {

enum {
  address_clamp_to_edge,
  address_mirror_clamp_to_edge,
  address_repeat,
  address_mirrored_repeat,
  address_clamp_to_zero,
  address_clamp_to_border,
};

// A comparison has a bit for each outcome that passes it.
enum { passes_less = 1, passes_equal = 2, passes_greater = 4 };

constexpr ulong with_part(ulong word, uint first, uint width, uint value) {
  return (word & ~(((1ul << width) - 1) << first)) | ulong(value) << first;
}

constexpr ulong with_address(ulong word, uint axis, metal::address mode) {
  const uint modes[] = {address_clamp_to_zero, address_clamp_to_edge, address_repeat,
                        address_mirrored_repeat, address_clamp_to_border};
  return with_part(word, GV_SAMPLER_ADDRESSES + 3 * axis, 3, modes[int(mode)]);
}

constexpr uint in_256ths(float lod) { return lod > 0 ? lod < 255 ? uint(lod * 256) : 0xffff : 0; }

#define __GALVAN_SETS(Option, ...) \
  constexpr ulong with_option(ulong word, metal::Option option) { return __VA_ARGS__; }
#define __GALVAN_SETS_PART(Option, first, width) \
  __GALVAN_SETS(Option, with_part(word, first, width, uint(option)))

__GALVAN_SETS_PART(coord, GV_SAMPLER_IS_PIXEL, 1)
__GALVAN_SETS_PART(mag_filter, GV_SAMPLER_MAG_FILTER, 2)
__GALVAN_SETS_PART(min_filter, GV_SAMPLER_MIN_FILTER, 2)
__GALVAN_SETS_PART(mip_filter, GV_SAMPLER_MIP_FILTER, 2)
__GALVAN_SETS_PART(border_color, GV_SAMPLER_BORDER, 2)
__GALVAN_SETS_PART(reduction, GV_SAMPLER_REDUCTION, 2)
__GALVAN_SETS(filter,
              with_option(with_option(word, metal::mag_filter(option)), metal::min_filter(option)))
__GALVAN_SETS(s_address, with_address(word, 0, metal::address(option)))
__GALVAN_SETS(t_address, with_address(word, 1, metal::address(option)))
__GALVAN_SETS(r_address, with_address(word, 2, metal::address(option)))
__GALVAN_SETS(address,
              with_address(with_address(with_address(word, 0, option), 1, option), 2, option))
__GALVAN_SETS(max_anisotropy,
              with_part(word, GV_SAMPLER_ANISOTROPY, 4,
                        option.value<1 ? 0 : option.value> 16 ? 15 : option.value - 1))
__GALVAN_SETS(lod_clamp, with_part(with_part(word, GV_SAMPLER_LOD_MIN, 16, in_256ths(option.min)),
                                   GV_SAMPLER_LOD_MAX, 16, 0xffff - in_256ths(option.max)))

constexpr ulong with_option(ulong word, metal::compare_func option) {
  const uint passes[] = {0,
                         passes_less,
                         passes_less | passes_equal,
                         passes_greater,
                         passes_greater | passes_equal,
                         passes_equal,
                         passes_less | passes_greater,
                         passes_less | passes_equal | passes_greater,
                         0};
  return with_part(word, GV_SAMPLER_COMPARE, 3, passes[int(option)]);
}

template <class... Options>
constexpr ulong sampler_word(Options... options) {
  ulong word = 0;
  ((word = with_option(word, options)), ...);
  return word;
}

// A number is no option, though max_anisotropy can be made of one.
template <class Option>
constexpr constant bool is_sampler_option = __is_enum(Option) ||
                                            __is_same(Option, metal::max_anisotropy) ||
                                            __is_same(Option, metal::lod_clamp);

// How a call chooses its level. A kernel has no neighbours to take derivatives from, so there is
// nothing for a bias to add to.
template <class Gradient>
struct level_choice {
  uint use = 0;
  float lod = 0, least = 0;
  float3 dx = 0, dy = 0;

  level_choice() {}
  level_choice(metal::bias) {}
  level_choice(metal::level option) : lod(option.value) {}
  level_choice(metal::min_lod_clamp option) : least(option.value) {}
  level_choice(Gradient option) : use(GV_USE_GRADIENTS) {
    if constexpr (__is_same(Gradient, metal::gradient2d)) {
      dx.xy = option.dPdx, dy.xy = option.dPdy;
    } else {
      dx = option.dPdx, dy = option.dPdy;
    }
  }
  level_choice(level_choice other, metal::min_lod_clamp option)
      : use(other.use), lod(other.lod), least(option.value), dx(other.dx), dy(other.dy) {}
};

}  // namespace __galvan::textures

namespace metal {

#define __GALVAN_SAMPLER_CONSTRUCTOR(space)                                                 \
  template <class... Options,                                                               \
            __galvan::require<(__galvan::textures::is_sampler_option<Options> && ...)> = 0> \
  constexpr sampler(Options... options) space                                               \
      : __traits(uint(__galvan::textures::sampler_word(options...))),                       \
        __lods(uint(__galvan::textures::sampler_word(options...) >> 32)) {}

struct alignas(8) sampler {
  uint __traits, __lods;

  __GALVAN_SAMPLER_CONSTRUCTOR(thread)
  __GALVAN_SAMPLER_CONSTRUCTOR(constant)
};

}  // namespace metal
