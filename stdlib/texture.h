// <metal_texture>: the texture types. Their methods pass all work to the functions in texture/.
#pragma once

namespace metal {

enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };
enum class component { x, y, z, w };

}  // namespace metal

namespace __galvan::textures {

// What all texture types do, on places of four numbers. `Use` has the type and GV_USE_DEPTH.
template <uint Use, class T, metal::access Access>
struct texture_calls {
  static constexpr constant bool is_float = __is_same(T, float) || __is_same(T, half);
  static constexpr constant bool is_signed = __is_same(T, int) || __is_same(T, short);
  static constexpr constant bool is_unsigned =
      __is_same(T, uint) || __is_same(T, ushort) || __is_same(T, ulong);
  static constexpr constant bool is_read_only =
      Access == metal::access::sample || Access == metal::access::read;
  static constexpr constant uint use =
      Use | is_signed * GV_USE_SINT | is_unsigned * GV_USE_UINT | is_read_only * GV_USE_READ_ONLY;
  using color = metal::vec<T, 4>;
  using wide = choose<is_float, float4, choose<is_signed, int4, uint4>>;

  texture_handle layout;

  static color narrow(color_bits bits) { return color(as_type<wide>(bits)); }

  color read(uint4 at, uint level) const {
    static_assert(Access != metal::access::write, "a texture with access::write cannot be read");
    if constexpr (sizeof(T) == 8) {
      return {as_type<ulong>(read_texel(layout, layout->traits, use, level, at).xy), 0, 0, 1};
    } else {
      return narrow(read_texel(layout, layout->traits, use, level, at));
    }
  }

  void write(color value, uint4 at, uint level) const {
    static_assert(!is_read_only, "writing a texture needs access::write or access::read_write");
    color_bits bits;
    if constexpr (sizeof(T) == 8) bits = as_type<uint2>(value.x).xyxy;
    if constexpr (sizeof(T) != 8) bits = as_type<color_bits>(wide(value));
    write_texel(layout, layout->traits, use, level, at, bits);
  }

  template <class Choice>
  color sample(metal::sampler s, float3 coord, uint element, int3 offset, Choice choice,
               uint way = 0, float reference = 0) const {
    static_assert(Access == metal::access::sample, "sampling a texture needs access::sample");
    return narrow(sample_texels(layout, layout->traits, use | way | choice.use, s.__traits,
                                s.__lods, coord, element, offset, reference, choice.lod,
                                choice.least, choice.dx, choice.dy));
  }

  color gather(metal::sampler s, float3 coord, uint element, int3 offset, metal::component c,
               uint way = 0, float reference = 0) const {
    s.__lods = uint(c);
    return sample(s, coord, element, offset, level_choice<metal::gradient3d>(), way | GV_USE_GATHER,
                  reference);
  }

  // Gives what `operation` does with the texel, or 0 if there is none.
  template <bool IsWide, class Operation>
  color atomically(uint4 at, Operation operation) const {
    static_assert(Access == metal::access::read_write,
                  "an atomic function on a texture needs access::read_write");
    static_assert(!is_float && sizeof(T) == (IsWide ? 8 : 4),
                  "atomic_min and atomic_max need a texture of ulong, and the other atomic "
                  "functions one of int or uint");
    const ulong address = locate_texel(layout, layout->traits, use, sizeof(T), at);
    return {address ? T(operation((device T*)address)) : T(0), 0, 0, 1};
  }
};

inline uint extent_at(uint level, uint full) {
  return level ? min(max(full >> min(level, 31u), 1u), full) : full;
}

inline uint slice_of_cube(uint face, uint element) {
  return face < 6 ? min(element, 1u << 16) * 6 + face : ~0u;
}

}  // namespace __galvan::textures

// In the macros below, a list in parentheses is pasted in without them.
#define __GALVAN_LIST(...) __VA_ARGS__

// The methods of a texture type, for one address space. `place` has the parameters that name a
// texel, and `at` is the uint4 that they make.
#define __GALVAN_READ(space, I, place, at)                   \
  __texel read(__GALVAN_LIST place, I lod = 0) const space { \
    return __result(__calls().read(at, lod));                \
  }

#define __GALVAN_WRITE(space, I, place, at)                               \
  void write(__color color, __GALVAN_LIST place, I lod = 0) const space { \
    __calls().write(color, at, lod);                                      \
  }

#define __GALVAN_TEXEL_UPDATE(space, Result, name, builtin, is_wide, place, at)        \
  Result name(__GALVAN_LIST place, __color operand) const space {                      \
    return Result(__calls().template atomically<is_wide>(                              \
        at, [&](auto texel) { return builtin(texel, operand.x, __ATOMIC_RELAXED); })); \
  }
#define __GALVAN_TEXEL_FETCH(space, key, place, at) \
  __GALVAN_TEXEL_UPDATE(space, __color, atomic_fetch_##key, __atomic_fetch_##key, false, place, at)

#define __GALVAN_TEXEL_ATOMICS(space, place, at)                                                \
  __color atomic_load(__GALVAN_LIST place) const space {                                        \
    return __calls().template atomically<false>(                                                \
        at, [](auto texel) { return __atomic_load_n(texel, __ATOMIC_RELAXED); });               \
  }                                                                                             \
  void atomic_store(__GALVAN_LIST place, __color color) const space {                           \
    __calls().template atomically<false>(                                                       \
        at, [&](auto texel) { return __atomic_store_n(texel, color.x, __ATOMIC_RELAXED), 0; }); \
  }                                                                                             \
  bool atomic_compare_exchange_weak(__GALVAN_LIST place, thread __color* expected,              \
                                    __color desired) const space {                              \
    const T wanted = expected->x;                                                               \
    *expected = __calls().template atomically<false>(at, [&](auto texel) {                      \
      T found = wanted;                                                                         \
      __atomic_compare_exchange_n(texel, &found, desired.x, false, __ATOMIC_RELAXED,            \
                                  __ATOMIC_RELAXED);                                            \
      return found;                                                                             \
    });                                                                                         \
    return expected->x == wanted;                                                               \
  }                                                                                             \
  __GALVAN_TEXEL_UPDATE(space, __color, atomic_exchange, __atomic_exchange_n, false, place, at) \
  __GALVAN_TEXEL_UPDATE(space, void, atomic_min, __atomic_fetch_min, true, place, at)           \
  __GALVAN_TEXEL_UPDATE(space, void, atomic_max, __atomic_fetch_max, true, place, at)           \
  __GALVAN_TEXEL_FETCH(space, add, place, at)                                                   \
  __GALVAN_TEXEL_FETCH(space, sub, place, at)                                                   \
  __GALVAN_TEXEL_FETCH(space, and, place, at)                                                   \
  __GALVAN_TEXEL_FETCH(space, or, place, at)                                                    \
  __GALVAN_TEXEL_FETCH(space, xor, place, at)                                                   \
  __GALVAN_TEXEL_FETCH(space, min, place, at)                                                   \
  __GALVAN_TEXEL_FETCH(space, max, place, at)

#define __GALVAN_TEXELS(space, I, place, at) \
  __GALVAN_READ(space, I, place, at)         \
  __GALVAN_WRITE(space, I, place, at)        \
  __GALVAN_TEXEL_ATOMICS(space, place, at)

#define __GALVAN_BUFFER_TEXELS(space, I, place, at)                                             \
  __color read(__GALVAN_LIST place) const space { return __calls().read(at, 0); }               \
  void write(__color color, __GALVAN_LIST place) const space { __calls().write(color, at, 0); } \
  __GALVAN_TEXEL_ATOMICS(space, place, at)

// Each of these gives `F` the place of one shape, with coordinates of type I.
#define __GALVAN_LINE(F, space, I) F(space, I, (I coord), uint4(coord, 0, 0, 0))
#define __GALVAN_LINES(F, space, I) F(space, I, (I coord, I array), uint4(coord, 0, 0, array))
#define __GALVAN_PLANE(F, space, I) F(space, I, (I##2 coord), uint4(uint2(coord), 0, 0))
#define __GALVAN_PLANES(F, space, I) \
  F(space, I, (I##2 coord, I array), uint4(uint2(coord), 0, array))
#define __GALVAN_VOLUME(F, space, I) F(space, I, (I##3 coord), uint4(uint3(coord), 0))
#define __GALVAN_CUBE(F, space, I) F(space, I, (I##2 coord, I face), uint4(uint2(coord), 0, face))
#define __GALVAN_CUBES(F, space, I)          \
  F(space, I, (I##2 coord, I face, I array), \
    uint4(uint2(coord), 0, __galvan::textures::slice_of_cube(face, array)))
#define __GALVAN_AT(shape, F, space) shape(F, space, uint) shape(F, space, ushort)

// `point` has the parameters that say where to sample, and `where` the coordinates and the element
// that they make. `offset` has the last parameter, if any, and `moved` is the int3 that it makes.
#define __GALVAN_SAMPLE_AS(space, name, Gradient, point, where, offset, moved, way)                \
  __texel name(sampler s, __GALVAN_LIST point __GALVAN_LIST offset) const space {                  \
    return __result(__calls().sample(s, __GALVAN_LIST where, moved,                                \
                                     __galvan::textures::level_choice<Gradient>(),                 \
                                     __GALVAN_LIST way));                                          \
  }                                                                                                \
  __texel name(sampler s, __GALVAN_LIST point,                                                     \
               __galvan::textures::level_choice<Gradient> options __GALVAN_LIST offset)            \
      const space {                                                                                \
    return __result(__calls().sample(s, __GALVAN_LIST where, moved, options, __GALVAN_LIST way));  \
  }                                                                                                \
  __texel name(sampler s, __GALVAN_LIST point, __galvan::textures::level_choice<Gradient> options, \
               min_lod_clamp least __GALVAN_LIST offset) const space {                             \
    return __result(__calls().sample(s, __GALVAN_LIST where, moved,                                \
                                     __galvan::textures::level_choice<Gradient>(options, least),   \
                                     __GALVAN_LIST way));                                          \
  }

#define __GALVAN_SAMPLE(space, ...) __GALVAN_SAMPLE_AS(space, sample, __VA_ARGS__, (0))

#define __GALVAN_SAMPLE_COLORS(space, Gradient, point, where, offset, moved)                      \
  __GALVAN_SAMPLE(space, Gradient, point, where, offset, moved)                                   \
  __color gather(sampler s, __GALVAN_LIST point __GALVAN_LIST offset, component c = component::x) \
      const space {                                                                               \
    return __calls().gather(s, __GALVAN_LIST where, moved, c);                                    \
  }

#define __GALVAN_SAMPLE_DEPTHS(space, Gradient, point, where, offset, moved)                       \
  __GALVAN_SAMPLE(space, Gradient, point, where, offset, moved)                                    \
  __GALVAN_SAMPLE_AS(space, sample_compare, Gradient, (__GALVAN_LIST point, float compare_value),  \
                     where, offset, moved, (__galvan::textures::GV_USE_COMPARE, compare_value))    \
  __color gather(sampler s, __GALVAN_LIST point __GALVAN_LIST offset) const space {                \
    return __calls().gather(s, __GALVAN_LIST where, moved, component::x);                          \
  }                                                                                                \
  __color gather_compare(sampler s, __GALVAN_LIST point, float compare_value __GALVAN_LIST offset) \
      const space {                                                                                \
    return __calls().gather(s, __GALVAN_LIST where, moved, component::x,                           \
                            __galvan::textures::GV_USE_COMPARE, compare_value);                    \
  }

#define __GALVAN_SAMPLE_LINE(space, point, element)                          \
  __color sample(sampler s, __GALVAN_LIST point) const space {               \
    return __calls().sample(s, float3(coord, 0, 0), element, 0,              \
                            __galvan::textures::level_choice<gradient3d>()); \
  }

#define __GALVAN_ON_PLANE(F, space) \
  F(space, gradient2d, (float2 coord), (float3(coord, 0), 0), (, int2 offset = 0), int3(offset, 0))
#define __GALVAN_ON_PLANES(F, space)                                                               \
  F(space, gradient2d, (float2 coord, uint array), (float3(coord, 0), array), (, int2 offset = 0), \
    int3(offset, 0))
#define __GALVAN_ON_CUBE(F, space) F(space, gradientcube, (float3 coord), (coord, 0), (), 0)
#define __GALVAN_ON_CUBES(F, space) \
  F(space, gradientcube, (float3 coord, uint array), (coord, array), (), 0)

#define __GALVAN_EXTENT(space, name)                                   \
  uint get_##name(uint lod = 0) const space {                          \
    return __galvan::textures::extent_at(lod, __calls().layout->name); \
  }
#define __GALVAN_LEVELS(space) \
  uint get_num_mip_levels() const space { return __calls().layout->level_count; }
#define __GALVAN_ELEMENTS(space, faces) \
  uint get_array_size() const space { return __calls().layout->slice_count / faces; }
#define __GALVAN_LINE_SIZES(space) __GALVAN_EXTENT(space, width) __GALVAN_LEVELS(space)
#define __GALVAN_PLANE_SIZES(space) __GALVAN_LINE_SIZES(space) __GALVAN_EXTENT(space, height)

// The methods of each type.
#define __GALVAN_texture1d(space)                    \
  __GALVAN_AT(__GALVAN_LINE, __GALVAN_TEXELS, space) \
  __GALVAN_SAMPLE_LINE(space, (float coord), 0)      \
  __GALVAN_LINE_SIZES(space)
#define __GALVAN_texture1d_array(space)                         \
  __GALVAN_AT(__GALVAN_LINES, __GALVAN_TEXELS, space)           \
  __GALVAN_SAMPLE_LINE(space, (float coord, uint array), array) \
  __GALVAN_LINE_SIZES(space) __GALVAN_ELEMENTS(space, 1)
#define __GALVAN_texture_buffer(space)                      \
  __GALVAN_AT(__GALVAN_LINE, __GALVAN_BUFFER_TEXELS, space) \
  uint get_width() const space { return __calls().layout->width; }
#define __GALVAN_texture3d(space)                                                             \
  __GALVAN_AT(__GALVAN_VOLUME, __GALVAN_TEXELS, space)                                        \
  __GALVAN_SAMPLE(space, gradient3d, (float3 coord), (coord, 0), (, int3 offset = 0), offset) \
  __GALVAN_PLANE_SIZES(space) __GALVAN_EXTENT(space, depth)

#define __GALVAN_COLORS(space, shape, on)    \
  __GALVAN_AT(shape, __GALVAN_TEXELS, space) \
  on(__GALVAN_SAMPLE_COLORS, space) __GALVAN_PLANE_SIZES(space)
#define __GALVAN_DEPTHS(space, shape, on)  \
  __GALVAN_AT(shape, __GALVAN_READ, space) \
  on(__GALVAN_SAMPLE_DEPTHS, space) __GALVAN_PLANE_SIZES(space)

#define __GALVAN_texture2d(space) __GALVAN_COLORS(space, __GALVAN_PLANE, __GALVAN_ON_PLANE)
#define __GALVAN_depth2d(space) __GALVAN_DEPTHS(space, __GALVAN_PLANE, __GALVAN_ON_PLANE)
#define __GALVAN_texturecube(space) __GALVAN_COLORS(space, __GALVAN_CUBE, __GALVAN_ON_CUBE)
#define __GALVAN_depthcube(space) __GALVAN_DEPTHS(space, __GALVAN_CUBE, __GALVAN_ON_CUBE)
#define __GALVAN_texture2d_array(space) \
  __GALVAN_COLORS(space, __GALVAN_PLANES, __GALVAN_ON_PLANES) __GALVAN_ELEMENTS(space, 1)
#define __GALVAN_depth2d_array(space) \
  __GALVAN_DEPTHS(space, __GALVAN_PLANES, __GALVAN_ON_PLANES) __GALVAN_ELEMENTS(space, 1)
#define __GALVAN_texturecube_array(space) \
  __GALVAN_COLORS(space, __GALVAN_CUBES, __GALVAN_ON_CUBES) __GALVAN_ELEMENTS(space, 6)
#define __GALVAN_depthcube_array(space) \
  __GALVAN_DEPTHS(space, __GALVAN_CUBES, __GALVAN_ON_CUBES) __GALVAN_ELEMENTS(space, 6)

// A thread always sees its own writes, so a fence has nothing to do.
#define __GALVAN_TEXTURE_IN(space, name)                                                   \
  __calls_type __calls() const space { return {__galvan::textures::layout_of(__handle)}; } \
  void fence() const space {}                                                              \
  __GALVAN_##name(space)

#define __GALVAN_IS_NULL(space, name)                        \
  template <class T, access A, memory_coherence C>           \
  bool is_null_texture(const space name<T, A, C>& texture) { \
    return !texture.__calls().layout->traits;                \
  }

#define __GALVAN_TEXTURE(name, type, is_depth, first_access)                                     \
  template <class T, access Access = access::first_access,                                       \
            memory_coherence = memory_coherence::memory_coherence_threadgroup>                   \
  struct name {                                                                                  \
    using __calls_type =                                                                         \
        __galvan::textures::texture_calls<__galvan::textures::GV_TYPE_##type |                   \
                                              is_depth * __galvan::textures::GV_USE_DEPTH,       \
                                          T, Access>;                                            \
    static_assert(is_depth ? __is_same(T, float)                                                 \
                           : __calls_type::is_float || __calls_type::is_signed ||                \
                                 __calls_type::is_unsigned,                                      \
                  "a texture holds half, float, short, ushort, int, uint or ulong, and a depth " \
                  "texture holds float");                                                        \
    using __color = vec<T, 4>;                                                                   \
    using __texel = __galvan::choose<is_depth, T, __color>;                                      \
    static __texel __result(__color color) {                                                     \
      if constexpr (is_depth)                                                                    \
        return color.x;                                                                          \
      else                                                                                       \
        return color;                                                                            \
    }                                                                                            \
                                                                                                 \
    __galvan::textures::texture_handle __handle = nullptr;                                       \
                                                                                                 \
    __GALVAN_TEXTURE_IN(thread, name)                                                            \
    __GALVAN_TEXTURE_IN(device, name)                                                            \
    __GALVAN_TEXTURE_IN(constant, name)                                                          \
    __GALVAN_FRAGMENT_METHODS                                                                    \
  };                                                                                             \
  __GALVAN_IS_NULL(thread, name)                                                                 \
  __GALVAN_IS_NULL(device, name)                                                                 \
  __GALVAN_IS_NULL(constant, name)

#define __GALVAN_FRAGMENT_METHODS                                                      \
  __GALVAN_UNSUPPORTED_METHOD("derivatives", float, calculate_clamped_lod)             \
  __GALVAN_UNSUPPORTED_METHOD("derivatives", float, calculate_unclamped_lod)           \
  __GALVAN_UNSUPPORTED_METHOD("sparse textures", sparse_color<__texel>, sparse_read)   \
  __GALVAN_UNSUPPORTED_METHOD("sparse textures", sparse_color<__texel>, sparse_sample) \
  __GALVAN_UNSUPPORTED_METHOD("sparse textures", sparse_color<__color>, sparse_gather)

namespace metal {

template <class T>
struct [[galvan::unsupported("sparse textures")]] sparse_color {
  bool resident() const;
  T value() const;
};

__GALVAN_TEXTURE(texture1d, 1D, false, sample)
__GALVAN_TEXTURE(texture1d_array, 1D_ARRAY, false, sample)
__GALVAN_TEXTURE(texture2d, 2D, false, sample)
__GALVAN_TEXTURE(texture2d_array, 2D_ARRAY, false, sample)
__GALVAN_TEXTURE(texture3d, 3D, false, sample)
__GALVAN_TEXTURE(texturecube, CUBE, false, sample)
__GALVAN_TEXTURE(texturecube_array, CUBE_ARRAY, false, sample)
__GALVAN_TEXTURE(texture_buffer, BUFFER, false, read)
__GALVAN_TEXTURE(depth2d, 2D, true, sample)
__GALVAN_TEXTURE(depth2d_array, 2D_ARRAY, true, sample)
__GALVAN_TEXTURE(depthcube, CUBE, true, sample)
__GALVAN_TEXTURE(depthcube_array, CUBE_ARRAY, true, sample)

}  // namespace metal
