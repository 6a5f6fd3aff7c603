// <metal_relational>.
#pragma once

#define __GALVAN_PREDICATE(...)               \
  __GALVAN_MAPPING(half, bool, __VA_ARGS__)   \
  __GALVAN_MAPPING(bfloat, bool, __VA_ARGS__) \
  __GALVAN_MAPPING(float, bool, __VA_ARGS__)

#define __GALVAN_SELECT_PARAMETERS(T) T x, T y, __galvan::with_element<T, bool> z
#define __GALVAN_SELECT(T, unused) \
  __GALVAN_FUNCTION(T, select, T, __GALVAN_SELECT_PARAMETERS, __GALVAN_ARGUMENTS_3, z ? y : x)

namespace metal {

__GALVAN_PREDICATE(isfinite, 1, __galvan::is_finite(x))
__GALVAN_PREDICATE(isinf, 1, __galvan::fabs(x) == INFINITY)
__GALVAN_PREDICATE(isnan, 1, x != x)
__GALVAN_PREDICATE(isnormal, 1,
                   isfinite(x) && __galvan::fabs(x) >= numeric_limits<decltype(x)>::min())
__GALVAN_PREDICATE(isordered, 2, !__builtin_isunordered(float(x), float(y)))
__GALVAN_PREDICATE(isunordered, 2, __builtin_isunordered(float(x), float(y)))
__GALVAN_PREDICATE(signbit, 1, as_type<__galvan::signed_of_size<sizeof(x)>>(x) < 0)

inline bool all(bool x) { return x; }
inline bool all(bool2 x) { return x.x & x.y; }
inline bool all(bool3 x) { return x.x & x.y & x.z; }
inline bool all(bool4 x) { return x.x & x.y & x.z & x.w; }
inline bool any(bool x) { return x; }
inline bool any(bool2 x) { return x.x | x.y; }
inline bool any(bool3 x) { return x.x | x.y | x.z; }
inline bool any(bool4 x) { return x.x | x.y | x.z | x.w; }

__GALVAN_SELECT(bool, 0)
__GALVAN_EACH_INTEGER(__GALVAN_SELECT, 0)
__GALVAN_SELECT(half, 0)
__GALVAN_SELECT(bfloat, 0)
__GALVAN_SELECT(float, 0)

}  // namespace metal
