// Holds the driver's own declarations against the CUDA toolkit's headers. If this file compiles,
// they agree.
#include <cuda.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

#include "drivers/cuda/api.h"

#define CHECK_CONSTANT(name, value) static_assert(int(name) == int(GV_##name), #name);
GV_CU_CONSTANTS(CHECK_CONSTANT)

#define CHECK_MEMBER(Ours, ours, Theirs, theirs)                    \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) && \
                    sizeof(Ours{}.ours) == sizeof(Theirs{}.theirs), \
                #Theirs "::" #theirs)

#define CHECK_SHAPE(Ours, Theirs)                        \
  CHECK_MEMBER(Ours, shape.grid[0], Theirs, gridDimX);   \
  CHECK_MEMBER(Ours, shape.grid[1], Theirs, gridDimY);   \
  CHECK_MEMBER(Ours, shape.grid[2], Theirs, gridDimZ);   \
  CHECK_MEMBER(Ours, shape.block[0], Theirs, blockDimX); \
  CHECK_MEMBER(Ours, shape.block[1], Theirs, blockDimY); \
  CHECK_MEMBER(Ours, shape.block[2], Theirs, blockDimZ); \
  CHECK_MEMBER(Ours, shape.shared_size, Theirs, sharedMemBytes)

CHECK_MEMBER(gv_cu_uuid_t, bytes, CUuuid, bytes);
CHECK_MEMBER(gv_cu_launch_attribute_t, id, CUlaunchAttribute, id);
CHECK_MEMBER(gv_cu_launch_attribute_t, value, CUlaunchAttribute,
             value.programmaticStreamSerializationAllowed);
CHECK_SHAPE(gv_cu_launch_config_t, CUlaunchConfig);
CHECK_MEMBER(gv_cu_launch_config_t, stream, CUlaunchConfig, hStream);
CHECK_MEMBER(gv_cu_launch_config_t, attributes, CUlaunchConfig, attrs);
CHECK_MEMBER(gv_cu_launch_config_t, attribute_count, CUlaunchConfig, numAttrs);
CHECK_MEMBER(gv_cu_kernel_node_t, function, CUDA_KERNEL_NODE_PARAMS_v2, func);
CHECK_SHAPE(gv_cu_kernel_node_t, CUDA_KERNEL_NODE_PARAMS_v2);
CHECK_MEMBER(gv_cu_kernel_node_t, parameters, CUDA_KERNEL_NODE_PARAMS_v2, kernelParams);
CHECK_MEMBER(gv_cu_kernel_node_t, extra, CUDA_KERNEL_NODE_PARAMS_v2, extra);
CHECK_MEMBER(gv_cu_kernel_node_t, kernel, CUDA_KERNEL_NODE_PARAMS_v2, kern);
CHECK_MEMBER(gv_cu_kernel_node_t, context, CUDA_KERNEL_NODE_PARAMS_v2, ctx);
CHECK_MEMBER(gv_cu_edge_t, from_port, CUgraphEdgeData, from_port);
CHECK_MEMBER(gv_cu_edge_t, to_port, CUgraphEdgeData, to_port);
CHECK_MEMBER(gv_cu_edge_t, type, CUgraphEdgeData, type);
CHECK_MEMBER(gv_cu_resource_t, type, CUDA_RESOURCE_DESC, resType);
CHECK_MEMBER(gv_cu_resource_t, address, CUDA_RESOURCE_DESC, res.pitch2D.devPtr);
CHECK_MEMBER(gv_cu_resource_t, format, CUDA_RESOURCE_DESC, res.pitch2D.format);
CHECK_MEMBER(gv_cu_resource_t, channel_count, CUDA_RESOURCE_DESC, res.pitch2D.numChannels);
CHECK_MEMBER(gv_cu_resource_t, width, CUDA_RESOURCE_DESC, res.pitch2D.width);
CHECK_MEMBER(gv_cu_resource_t, height, CUDA_RESOURCE_DESC, res.pitch2D.height);
CHECK_MEMBER(gv_cu_resource_t, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
CHECK_MEMBER(gv_cu_texture_t, address_modes, CUDA_TEXTURE_DESC, addressMode);
CHECK_MEMBER(gv_cu_texture_t, filter, CUDA_TEXTURE_DESC, filterMode);

// Our name for one of NVIDIA's types.
template <class T, class = void>
struct ours {
  using type = T;
};
template <class T>
using ours_t = typename ours<T>::type;
template <class T>
struct ours<T, std::enable_if_t<std::is_enum_v<T> && !std::is_const_v<T>>> {
  static_assert(sizeof(T) == sizeof(int));
  using type = int;
};
template <class T>
struct ours<T*> {
  using type = ours_t<T>*;
};
template <class T>
struct ours<const T> {
  using type = const ours_t<T>;
};
template <class Result, class... Parameters>
struct ours<Result(Parameters...)> {
  using type = ours_t<Result>(ours_t<Parameters>...);
};

#define SAME_TYPE(Ours, Theirs)                                                      \
  static_assert(sizeof(Ours) == sizeof(Theirs) && alignof(Ours) == alignof(Theirs)); \
  template <>                                                                        \
  struct ours<Theirs> {                                                              \
    using type = Ours;                                                               \
  }
SAME_TYPE(gv_cu_uuid_t, CUuuid);
SAME_TYPE(gv_cu_launch_attribute_t, CUlaunchAttribute);
SAME_TYPE(gv_cu_launch_config_t, CUlaunchConfig);
SAME_TYPE(gv_cu_kernel_node_t, CUDA_KERNEL_NODE_PARAMS_v2);
SAME_TYPE(gv_cu_edge_t, CUgraphEdgeData);
SAME_TYPE(gv_cu_resource_t, CUDA_RESOURCE_DESC);
SAME_TYPE(gv_cu_texture_t, CUDA_TEXTURE_DESC);

#define CHECK_FUNCTION(name, symbol, is_optional, parameters) \
  static_assert(std::is_same_v<ours_t<decltype(symbol)>, gv_cu_result_t parameters>, #symbol);
GV_CU_FUNCTIONS(CHECK_FUNCTION)

// The header turns a plain name into its newest version with a macro. Loading the plain symbol
// would give the oldest instead, which has to be a decision: CUDA 12.0 has only that one of these.
static const char* const deliberately_old[] = {"cuEventElapsedTime"};

static int is_outdated(const char* loaded, const char* newest) {
  if (std::strcmp(loaded, newest) == 0) return 0;
  for (const char* name : deliberately_old) {
    if (std::strcmp(loaded, name) == 0) return 0;
  }
  std::printf("the driver loads %s, but the header means %s\n", loaded, newest);
  return 1;
}

#define SPELL(text) #text
#define COUNT_OUTDATED(name, symbol, is_optional, parameters) \
  outdated += is_outdated(#symbol, SPELL(symbol));

int main() {
  int outdated = 0;
  GV_CU_FUNCTIONS(COUNT_OUTDATED)
  return outdated != 0;
}
