// Ray tracing.
#pragma once

#define __GALVAN_RAYS [[galvan::unsupported("ray tracing functions")]]

namespace metal {
namespace raytracing {

struct instancing;
struct triangle_data;
struct curve_data;
struct world_space_data;
struct primitive_motion;
struct instance_motion;
struct extended_limits;

enum class intersection_type { none, triangle, bounding_box, curve };
enum class geometry_type { none = 0, triangle = 1, bounding_box = 2, curve = 4, all = 7 };
enum class forced_opacity { none, opaque, non_opaque };

struct __GALVAN_RAYS ray {
  __GALVAN_STUB_CONSTRUCTOR(ray)
  float3 origin, direction;
  float min_distance, max_distance;
};

template <class... Tag>
struct __GALVAN_RAYS acceleration_structure {
  ulong __handle;
};
using primitive_acceleration_structure = acceleration_structure<>;
using instance_acceleration_structure = acceleration_structure<instancing>;

template <class... Tag>
struct __GALVAN_RAYS intersection_function_table {
  ulong __handle;
};

template <class... Tag>
struct __GALVAN_RAYS intersection_result {
  intersection_type type;
  float distance;
  uint primitive_id, geometry_id, instance_id, user_instance_id;
  float2 triangle_barycentric_coord;
  bool triangle_front_facing;
  const device void* primitive_data;
};

template <class... Tag>
struct __GALVAN_RAYS intersector {
  using result_type = intersection_result<Tag...>;
  __GALVAN_STUB(result_type, intersect)
  __GALVAN_STUB(void, assume_geometry_type)
  __GALVAN_STUB(void, force_opacity)
  __GALVAN_STUB(void, accept_any_intersection)
};

struct __GALVAN_RAYS intersection_params {
  __GALVAN_STUB_CONSTRUCTOR(intersection_params)
};

template <class... Tag>
struct __GALVAN_RAYS intersection_query {
  __GALVAN_STUB_CONSTRUCTOR(intersection_query)
  __GALVAN_STUB(void, reset)
  __GALVAN_STUB(bool, next)
};

}  // namespace raytracing
}  // namespace metal
