// Sampling: choosing levels, finding the texels round a point, and filtering them.
//
// It is all written for any sampler. The compiler folds it down to one where it knows the traits,
// and then unrolls the loops. As on a GPU, a position between texels is rounded to a 256th.
#pragma once

namespace __galvan::textures {

struct sampler_traits {
  uint word;

  uint part(uint first, uint width) const { return word >> first & ((1u << width) - 1); }
  uint address(uint axis) const { return part(GV_SAMPLER_ADDRESSES + 3 * axis, 3); }
  uint mag_filter() const { return part(GV_SAMPLER_MAG_FILTER, 2); }
  uint min_filter() const { return part(GV_SAMPLER_MIN_FILTER, 2); }
  metal::mip_filter mip_filter() const { return metal::mip_filter(part(GV_SAMPLER_MIP_FILTER, 2)); }
  metal::reduction reduction() const { return metal::reduction(part(GV_SAMPLER_REDUCTION, 2)); }
};

// A filter has 2 to the power of this many taps along each axis.
enum { filter_nearest, filter_linear, filter_bicubic };

// One axis ----------------------------------------------------------------------------------------

inline int period_of(uint mode, int size) {
  return mode == address_mirrored_repeat ? 2 * size : size;
}

inline bool repeats(uint mode) { return mode == address_repeat || mode == address_mirrored_repeat; }

// The taps along one axis, for a position in texels.
struct axis_taps {
  uint mode, filter;
  int size, first;
  float fraction = 0;

  axis_taps(uint address, uint filtering, uint length, float position)
      : mode(address), filter(filtering), size(length) {
    const float period = period_of(mode, size);
    if (repeats(mode)) position -= period * floor(position * (1 / period));
    first = int(floor(position));
    if (filter == filter_nearest) return;
    const int fixed = int(rint(position * 256 - 128));
    first = (fixed >> 8) - (filter == filter_bicubic);
    fraction = float(fixed & 255) * (1.0f / 256);
  }

  // A bicubic filter is a Catmull-Rom spline.
  float weight(uint tap) const {
    if (filter == filter_nearest) return 1;
    if (filter == filter_linear) return tap ? fraction : 1 - fraction;
    const float t = tap < 2 ? fraction : 1 - fraction;
    return tap == 0 || tap == 3 ? ((1 - 0.5f * t) * t - 0.5f) * t : (1.5f * t - 2.5f) * t * t + 1;
  }

  bool is_border(uint tap) const {
    return mode >= address_clamp_to_zero && uint(first + tap) >= uint(size);
  }

  uint texel(uint tap) const {
    const int period = period_of(mode, size);
    int at = first + tap;
    if (repeats(mode)) at += at < 0 ? period : at >= period ? -period : 0;
    if (mode == address_mirrored_repeat) at = min(at, period - 1 - at);
    if (mode == address_mirror_clamp_to_edge) at = max(at, -1 - at);
    return max(min(at, size - 1), 0);
  }
};

// Cubes -------------------------------------------------------------------------------------------

inline uint face_towards(float3 v) {
  const float3 size = fabs(v);
  if (size.z >= size.x && size.z >= size.y) return 4 + (v.z < 0);
  return size.y >= size.x ? 2 + (v.y < 0) : v.x < 0;
}

// A vector as a face sees it: across, down and outwards.
inline float3 seen_from(uint face, float3 v) {
  const float sign = face % 2 ? -1 : 1;
  if (face < 2) return {-sign * v.z, -v.y, sign * v.x};
  return face < 4 ? float3(v.x, sign * v.z, sign * v.y) : float3(sign * v.x, -v.y, sign * v.z);
}

inline float3 seen_by_cube(uint face, float3 v) {
  const float sign = face % 2 ? -1 : 1;
  if (face < 2) return {sign * v.z, -v.y, -sign * v.x};
  return face < 4 ? float3(v.x, sign * v.z, sign * v.y) : float3(sign * v.x, -v.y, sign * v.z);
}

// The x, y and face of a texel that may lie over an edge of its face. In half texels from the
// cube's centre, all is whole numbers.
inline uint3 round_edge(int2 at, uint face, int size) {
  const int2 doubled = 2 * at + 1 - size, inside = clamp(doubled, -size, size);
  const int2 beyond = abs(doubled - inside);
  const float3 v = seen_by_cube(face, float3(float2(inside), size - max(beyond.x, beyond.y)));
  face = face_towards(v);
  return uint3(uint2(clamp((int2(seen_from(face, v).xy) + size) >> 1, 0, size - 1)), face);
}

// Filtering ---------------------------------------------------------------------------------------

struct sampling {
  texture_handle layout;
  pixel_format format;
  uint use;
  sampler_traits sampler;
  uint slice, face;
  int3 offset;
  float reference;

  float4 total;  // As `decode` gives values. Of a gather, one channel of each of four texels.

  bool is_pixel() const { return sampler.part(GV_SAMPLER_IS_PIXEL, 1) && !is_cube(use); }

  float4 border(bool has_color) const {
    const uint color = has_color ? sampler.part(GV_SAMPLER_BORDER, 2) : 0;
    const uint4 ones = fields_of(format, uint4(uint3(color == 2), color != 0));
    return format.is_integer() ? as_type<float4>(ones) : float4(ones) * format.unit();
  }

  float4 compared(float4 value) const {
    if (!(use & GV_USE_COMPARE)) return value;
    const uint outcome = reference < value.x    ? passes_less
                         : reference == value.x ? passes_equal
                                                : passes_greater;
    return float(bool(sampler.part(GV_SAMPLER_COMPARE, 3) & outcome));
  }

  void add(float weight, float4 value) {
    if (format.is_integer()) {
      total = value;
    } else if (sampler.reduction() != metal::reduction::weighted_average) {
      const bool is_least = sampler.reduction() == metal::reduction::minimum;
      total = weight == 0 ? total : is_least ? fmin(total, value) : fmax(total, value);
    } else {
      // A neighbour with no weight must not matter, even if it is infinite.
      const float4 sum = mad(float4(weight), value, total);
      total = format.encoding() == GV_ENCODING_FLOAT && weight == 0 ? total : sum;
    }
  }

  // The order is (-, +), (+, +), (+, -), (-, -).
  void keep(uint tap, float4 value, uint component) {
    const float kept = as_type<float>(pick(color_of(format, value), component));
    total = select(total, float4(kept), uint4(2, 3, 1, 0) == tap);
  }

  axis_taps along(uint axis, uint filter, uint3 size, float3 position) const {
    const bool is_used = axis < dimensions_of(use);
    return {is_used && !is_cube(use) ? sampler.address(axis) : address_clamp_to_edge,
            is_used ? filter : filter_nearest, is_used ? size[axis] : 1, position[axis]};
  }

  void filter_level(uint index, uint filter, float share, float3 coord, uint component) {
    const texture_level level(layout, format, index);
    const float3 scaled = is_pixel() ? coord : coord * float3(int3(level.size));
    const float3 position = select(scaled + float3(offset), scaled, offset == 0);
    const axis_taps x = along(0, filter, level.size, position);
    const axis_taps y = along(1, filter, level.size, position);
    const axis_taps z = along(2, filter, level.size, position);
    const bool crosses_faces = is_cube(use) && filter != filter_nearest;
    const uint last = (1u << filter) - 1, count = 1u << (filter * dimensions_of(use));

    // Only three texels meet at a cube's corner, and they share the weight of the fourth.
    const uint2 outer = uint2(int2(x.first, y.first) >= 0);
    const bool has_corner = crosses_faces && filter == filter_linear &&
                            uint(x.first) >= x.size - 1 && uint(y.first) >= y.size - 1;
    const uint corner = has_corner ? outer.x + 2 * outer.y : count;
    const float spare = x.weight(outer.x) * y.weight(outer.y) / 3;

#pragma clang loop unroll(full)
    for (uint tap = 0; tap < count; tap++) {
      const uint3 k = uint3(tap) >> (uint3(0, 1, 2) * filter) & last;
      float weight = x.weight(k.x) * y.weight(k.y) * z.weight(k.z);
      if (has_corner) weight = tap == corner ? 0 : weight + spare;
      uint4 at = {x.texel(k.x), y.texel(k.y), z.texel(k.z), slice + face};
      if (crosses_faces) {
        const uint3 moved = round_edge({x.first + int(k.x), y.first + int(k.y)}, face, x.size);
        at = {moved.x, min(moved.y, level.size.y - 1), 0, slice + moved.z};
      }
      if (at.w) at.w = min(at.w, layout->slice_count - 1);

      const bool3 is_border = {x.is_border(k.x), y.is_border(k.y), z.is_border(k.z)};
      const bool3 has_color = uint3(x.mode, y.mode, z.mode) == address_clamp_to_border;
      const bool is_idle = (use & GV_USE_CHECKED) && !(use & GV_USE_GATHER) && weight * share == 0;
      float4 value = border(any(is_border && has_color));
      if (!any(is_border) && !is_idle)
        value = decode(format, load_fields(format, level.address(at)));
      if (use & GV_USE_GATHER) {
        keep(tap, compared(value), component);
      } else {
        add(weight * share, compared(value));
      }
    }
    if ((use & GV_USE_GATHER) && has_corner && !format.is_integer()) {
      const bool4 is_missing = uint4(2, 3, 1, 0) == corner;
      const float4 rest = select(total, float4(0), is_missing);
      total = select(total, float4((rest.x + rest.y + rest.z + rest.w) / 3), is_missing);
    }
  }

  void filter_levels(float lod, float share, float3 coord) {
    const bool can_blend = !format.is_integer();
    const uint filter = !can_blend ? filter_nearest
                        : lod > 0  ? sampler.min_filter()
                                   : sampler.mag_filter();
    const bool has_levels =
        format.part(GV_TRAIT_HAS_LEVELS, 1) && sampler.mip_filter() != metal::mip_filter::none;
    const bool blends =
        has_levels && can_blend && sampler.mip_filter() == metal::mip_filter::linear;
    const uint last = layout->level_count - 1;
    const uint fixed = has_levels ? min(uint(rint(lod * 256)), last * 256) : 0;
    const float fraction = blends ? float(fixed & 255) / 256 : 0;
    const uint first = (blends ? fixed : fixed + 127) / 256;
#pragma clang loop unroll(full)
    for (uint i = 0; i < 1 + blends; i++) {
      filter_level(i ? min(first + 1, last) : first, filter, share * (i ? fraction : 1 - fraction),
                   coord, 0);
    }
  }

  // Hardware weighs texels in 256ths too, but is less exact with normalized coordinates. So it
  // gets pixels, and with those it cannot repeat. A float that needs no filter loads faster.
  bool suits_units() const {
    const uint mode = sampler.address(0), filter = sampler.mag_filter();
    const bool is_zero = mode == address_clamp_to_zero ||
                         (mode == address_clamp_to_border && !sampler.part(GV_SAMPLER_BORDER, 2));
    return can_ask_units(format, use) &&
           !(use & (GV_USE_COMPARE | GV_USE_GATHER | GV_USE_GRADIENTS)) &&
           (filter == filter_linear || (filter == filter_nearest && format.is_normalized())) &&
           filter == sampler.min_filter() &&
           sampler.reduction() == metal::reduction::weighted_average &&
           mode == sampler.address(1) && (mode == address_clamp_to_edge || is_zero);
  }

  color_bits ask_units(float2 coord) const {
    if (!is_pixel()) coord *= float2(layout->width, layout->height);
    coord = select(coord + float2(offset.xy), coord, offset.xy == 0);
    const bool is_edge = sampler.address(0) == address_clamp_to_edge;
    const uint way = sampler.mag_filter() == filter_linear
                         ? (is_edge ? GV_UNIT_FILTER_TO_EDGE : GV_UNIT_FILTER_TO_ZERO)
                         : (is_edge ? GV_UNIT_READ_TO_EDGE : GV_UNIT_READ);
    return channels_of(format, as_type<uint4>(ask_unit(layout->units[way], coord.x, coord.y)));
  }

  color_bits result() const {
    const bool may_overshoot = max(sampler.mag_filter(), sampler.min_filter()) == filter_bicubic &&
                               format.encoding() <= GV_ENCODING_SRGB;
    const float4 most = format.unit();
    return color_of(format,
                    may_overshoot ? clamp(total, format.is_signed() ? -most : 0, most) : total);
  }
};

// A gather has its component in place of `lods`.
inline color_bits sample_texels(texture_handle, ulong, uint, uint, uint, float3, uint, int3, float,
                                float, float, float3, float3) __asm("metal.texture.sample");
inline color_bits sample_texels(texture_handle layout, ulong traits, uint use, uint sampler,
                                uint lods, float3 coord, uint element, int3 offset, float reference,
                                float lod, float least_lod, float3 dx, float3 dy) {
  if (!traits) return 0;
  sampling s = {layout, {traits}, use, {sampler}, 0, 0, offset, reference};
  check_fit(layout, s.format, use);
  if (s.suits_units()) return s.ask_units(coord.xy);

  const uint faces = is_cube(use) ? 6 : 1;
  if (element) s.slice = min(element, layout->slice_count / faces - 1) * faces;
  if (is_cube(use)) {
    s.face = face_towards(coord);
    const float3 seen = seen_from(s.face, coord), along_x = seen_from(s.face, dx),
                 along_y = seen_from(s.face, dy);
    const float3 flat = seen / seen.z;
    coord = flat / 2 + 0.5f;
    dx = (along_x - flat * along_x.z) / (2 * seen.z);
    dy = (along_y - flat * along_y.z) / (2 * seen.z);
  }
  if (use & GV_USE_GATHER) {
    s.filter_level(0, filter_linear, 1, coord, lods);
    return as_type<uint4>(s.total);
  }

  // An anisotropic filter takes several probes along the longer gradient, from a finer level.
  uint probes = 1;
  float3 step = 0;
  if (use & GV_USE_GRADIENTS) {
    const float3 size = s.is_pixel() ? 1 : float3(layout->width, layout->height, layout->depth);
    const float2 lengths = {length(dx * size), length(dy * size)};
    const float longer = max(lengths.x, lengths.y), shorter = min(lengths.x, lengths.y);
    const uint most = s.format.is_integer() ? 1 : s.sampler.part(GV_SAMPLER_ANISOTROPY, 4) + 1;
    if (most > 1) probes = clamp(uint(ceil(min(longer / shorter, longer))), 1u, most);
    step = (lengths.x > lengths.y ? dx : dy) / float(probes);
    lod = log2(longer / probes);
  }
  lod = clamp(max(lod, least_lod), float(lods & 0xffff) / 256, float(~lods >> 16) / 256);
  s.total = s.sampler.reduction() == metal::reduction::weighted_average ? -0.0f : NAN;
  for (uint i = 0; i < probes; i++) {
    const float3 probe = probes > 1 ? coord + step * (i - (probes - 1) / 2.0f) : coord;
    s.filter_levels(lod, 1.0f / probes, probe);
  }
  return s.result();
}

}  // namespace __galvan::textures
