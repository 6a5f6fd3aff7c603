// Textures and samplers.
#pragma once

namespace metal {

enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };
enum class component { x, y, z, w };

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

#define __GALVAN_SAMPLING(name)                     \
  struct [[galvan::unsupported("samplers")]] name { \
    __GALVAN_STUB_CONSTRUCTOR(name)                 \
    ulong __handle = 0;                             \
  };
__GALVAN_SAMPLING(sampler)
__GALVAN_SAMPLING(bias)
__GALVAN_SAMPLING(level)
__GALVAN_SAMPLING(gradient2d)
__GALVAN_SAMPLING(gradient3d)
__GALVAN_SAMPLING(gradientcube)
__GALVAN_SAMPLING(lod_clamp)
__GALVAN_SAMPLING(max_anisotropy)
__GALVAN_SAMPLING(min_lod_clamp)

// Texel is what one read gives: T, or four of them.
#define __GALVAN_TEXTURE(name, Texel)                                          \
  template <class T, access = access::sample,                                  \
            memory_coherence = memory_coherence::memory_coherence_threadgroup> \
  struct [[galvan::unsupported("textures")]] name {                            \
    using __four = vec<T, 4>;                                                  \
    ulong __handle;                                                            \
    __GALVAN_STUB(Texel, sample)                                               \
    __GALVAN_STUB(Texel, sample_compare)                                       \
    __GALVAN_STUB(Texel, read)                                                 \
    __GALVAN_STUB(__four, gather)                                              \
    __GALVAN_STUB(__four, gather_compare)                                      \
    __GALVAN_STUB(void, write)                                                 \
    __GALVAN_STUB(void, fence)                                                 \
    __GALVAN_STUB(uint, get_width)                                             \
    __GALVAN_STUB(uint, get_height)                                            \
    __GALVAN_STUB(uint, get_depth)                                             \
    __GALVAN_STUB(uint, get_array_size)                                        \
    __GALVAN_STUB(uint, get_num_mip_levels)                                    \
    __GALVAN_STUB(uint, get_num_samples)                                       \
    __GALVAN_STUB(float, calculate_clamped_lod)                                \
    __GALVAN_STUB(float, calculate_unclamped_lod)                              \
  };                                                                           \
  template <class T, access A, memory_coherence C>                             \
  bool is_null_texture(name<T, A, C>);

__GALVAN_TEXTURE(texture1d, __four)
__GALVAN_TEXTURE(texture1d_array, __four)
__GALVAN_TEXTURE(texture2d, __four)
__GALVAN_TEXTURE(texture2d_array, __four)
__GALVAN_TEXTURE(texture2d_ms, __four)
__GALVAN_TEXTURE(texture2d_ms_array, __four)
__GALVAN_TEXTURE(texture3d, __four)
__GALVAN_TEXTURE(texturecube, __four)
__GALVAN_TEXTURE(texturecube_array, __four)
__GALVAN_TEXTURE(texture_buffer, __four)
__GALVAN_TEXTURE(depth2d, T)
__GALVAN_TEXTURE(depth2d_array, T)
__GALVAN_TEXTURE(depth2d_ms, T)
__GALVAN_TEXTURE(depth2d_ms_array, T)
__GALVAN_TEXTURE(depthcube, T)
__GALVAN_TEXTURE(depthcube_array, T)

}  // namespace metal
