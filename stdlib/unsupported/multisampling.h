// Multisampled textures.
#pragma once

namespace metal {

// Texel is what one read gives: T, or four of them.
#define __GALVAN_MULTISAMPLED(name, Texel)                                     \
  template <class T, access = access::read,                                    \
            memory_coherence = memory_coherence::memory_coherence_threadgroup> \
  struct [[galvan::unsupported("multisampled textures")]] name {               \
    using __four = vec<T, 4>;                                                  \
    ulong __handle;                                                            \
    __GALVAN_STUB(Texel, read)                                                 \
    __GALVAN_STUB(uint, get_width)                                             \
    __GALVAN_STUB(uint, get_height)                                            \
    __GALVAN_STUB(uint, get_array_size)                                        \
    __GALVAN_STUB(uint, get_num_samples)                                       \
  };                                                                           \
  template <class T, access A, memory_coherence C>                             \
  bool is_null_texture(name<T, A, C>);

__GALVAN_MULTISAMPLED(texture2d_ms, __four)
__GALVAN_MULTISAMPLED(texture2d_ms_array, __four)
__GALVAN_MULTISAMPLED(depth2d_ms, T)
__GALVAN_MULTISAMPLED(depth2d_ms_array, T)

}  // namespace metal
