// <metal_geometric>. Vectors of half are measured in float, where their squares cannot overflow.
#pragma once

namespace __galvan {

inline float dot(float2 x, float2 y) { return mad(x.y, y.y, x.x * y.x); }
inline float dot(float3 x, float3 y) { return mad(x.z, y.z, dot(x.xy, y.xy)); }
inline float dot(float4 x, float4 y) { return mad(x.w, y.w, dot(x.xyz, y.xyz)); }

template <class V>
float squared_norm(V x) {
  return dot(x, x);
}

// Unlike GLSL's, this normalises the normal.
template <class V>
V reflect(V incident, V normal) {
  return incident - 2 * dot(normal, incident) / squared_norm(normal) * normal;
}

template <class V>
V refract(V incident, V normal, float eta) {
  const float cosine = dot(normal, incident), k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? V(0) : eta * incident - (eta * cosine + metal::sqrt(k)) * normal;
}

}  // namespace __galvan

// These take the square root of the namespace that they stand in.
#define __GALVAN_ROOTED(T, N)                                                      \
  inline T length(T##N x) { return T(sqrt(__galvan::squared_norm(float##N(x)))); } \
  inline T distance(T##N x, T##N y) {                                              \
    return T(sqrt(__galvan::squared_norm(float##N(x) - float##N(y))));             \
  }                                                                                \
  inline T##N normalize(T##N x) {                                                  \
    return T##N(float##N(x) * rsqrt(__galvan::squared_norm(float##N(x))));         \
  }

#define __GALVAN_GEOMETRIC(T, N)                                                      \
  __GALVAN_ROOTED(T, N)                                                               \
  inline T dot(T##N x, T##N y) { return T(__galvan::dot(float##N(x), float##N(y))); } \
  inline T length_squared(T##N x) { return dot(x, x); }                               \
  inline T distance_squared(T##N x, T##N y) {                                         \
    return T(__galvan::squared_norm(float##N(x) - float##N(y)));                      \
  }                                                                                   \
  inline T##N faceforward(T##N normal, T##N incident, T##N reference) {               \
    return dot(reference, incident) < 0 ? normal : -normal;                           \
  }                                                                                   \
  inline T##N reflect(T##N incident, T##N normal) {                                   \
    return T##N(__galvan::reflect(float##N(incident), float##N(normal)));             \
  }                                                                                   \
  inline T##N refract(T##N incident, T##N normal, T eta) {                            \
    return T##N(__galvan::refract(float##N(incident), float##N(normal), eta));        \
  }

namespace metal {

__GALVAN_EACH_WIDTH(__GALVAN_GEOMETRIC, half)
__GALVAN_EACH_WIDTH(__GALVAN_GEOMETRIC, float)
namespace fast {
__GALVAN_EACH_WIDTH(__GALVAN_ROOTED, float)
}
namespace precise {
__GALVAN_EACH_WIDTH(__GALVAN_ROOTED, float)
}

inline float3 cross(float3 x, float3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }
inline half3 cross(half3 x, half3 y) { return half3(cross(float3(x), float3(y))); }

}  // namespace metal
