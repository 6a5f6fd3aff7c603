// Fragment functions, imageblocks, meshes, function tables and indirect command buffers.
#pragma once

#define __GALVAN_FRAGMENT [[galvan::unsupported("fragment functions")]]
#define __GALVAN_DERIVATIVE(name) \
  template <class T>              \
  __GALVAN_FRAGMENT T name(T);

#define __GALVAN_COMMANDS [[galvan::unsupported("indirect command buffers")]]

namespace metal {

__GALVAN_DERIVATIVE(dfdx)
__GALVAN_DERIVATIVE(dfdy)
__GALVAN_DERIVATIVE(fwidth)
__GALVAN_FRAGMENT void discard_fragment();
__GALVAN_FRAGMENT uint get_num_samples();
__GALVAN_FRAGMENT float2 get_sample_position(uint);

struct imageblock_layout_implicit;
struct imageblock_layout_explicit;
template <class T, class Layout = imageblock_layout_implicit>
struct [[galvan::unsupported("imageblocks")]] imageblock{
    __GALVAN_STUB(T, read) __GALVAN_STUB(void, write) __GALVAN_STUB(threadgroup_imageblock T*, data)
        __GALVAN_STUB(ushort, get_width) __GALVAN_STUB(ushort, get_height)};

enum class topology { point, line, triangle };
template <class Vertex, class Primitive, size_t Vertices, size_t Primitives, topology>
struct [[galvan::unsupported("meshes")]] mesh{__GALVAN_STUB(void, set_vertex) __GALVAN_STUB(
    void, set_primitive) __GALVAN_STUB(void, set_primitive_count) __GALVAN_STUB(void, set_index)
                                                  __GALVAN_STUB(void, set_indices)};
struct [[galvan::unsupported("meshes")]] mesh_grid_properties{
    __GALVAN_STUB(void, set_threadgroups_per_grid)};

template <class Function>
struct [[galvan::unsupported("function tables")]] visible_function_table {
  ulong __handle;
  Function* operator[](uint) const;
  __GALVAN_STUB(uint, size)
  __GALVAN_STUB(bool, empty)
};

enum class primitive_type { point, line, line_strip, triangle, triangle_strip };
struct __GALVAN_COMMANDS compute_pipeline_state {
  ulong __handle;
};
struct __GALVAN_COMMANDS render_pipeline_state {
  ulong __handle;
};
struct __GALVAN_COMMANDS command_buffer {
  ulong __handle;
  __GALVAN_STUB(size_t, size)
};
struct __GALVAN_COMMANDS compute_command {
  __GALVAN_STUB_CONSTRUCTOR(compute_command)
  __GALVAN_STUB(void, set_compute_pipeline_state)
  __GALVAN_STUB(void, set_kernel_buffer)
  __GALVAN_STUB(void, set_threadgroup_memory_length)
  __GALVAN_STUB(void, set_barrier)
  __GALVAN_STUB(void, clear_barrier)
  __GALVAN_STUB(void, concurrent_dispatch_threadgroups)
  __GALVAN_STUB(void, concurrent_dispatch_threads)
  __GALVAN_STUB(void, copy_command)
  __GALVAN_STUB(void, reset)
};
struct __GALVAN_COMMANDS render_command {
  __GALVAN_STUB_CONSTRUCTOR(render_command)
  __GALVAN_STUB(void, set_render_pipeline_state)
  __GALVAN_STUB(void, set_vertex_buffer)
  __GALVAN_STUB(void, set_fragment_buffer)
  __GALVAN_STUB(void, draw_primitives)
  __GALVAN_STUB(void, draw_indexed_primitives)
  __GALVAN_STUB(void, copy_command)
  __GALVAN_STUB(void, reset)
};

}  // namespace metal
