#include "drivers/cuda/graph.h"

#include "base/map.h"
#include "base/memory.h"
#include "drivers/cuda/blas.h"
#include "drivers/cuda/launch.h"
#include "drivers/cuda/memory.h"

// What `lowered` points to while it holds no graph.
static char submitted_once, never_a_graph;

// A node that depends on the binding table.
typedef struct bound_node_t {
  const galvan_backend_command_t* command;
  gv_cu_node_t node;
  uint64_t staging;
} bound_node_t;

typedef struct binding_t {
  uint64_t address;
  uint64_t length;
  bool has_changed;
} binding_t;

typedef struct graph_t {
  gv_arena_t arena;
  gv_cu_graph_t graph;
  gv_cu_executable_t executable;
  gv_cu_address_t staging;
  bound_node_t* bound_nodes;
  size_t bound_count;
  binding_t* bindings;  // As the nodes have them now.
  size_t binding_count;
  gv_cuda_kernel_t** kernels;  // Each once.
  size_t kernel_count;
  gv_cuda_blas_t blas;
} graph_t;

static void free_graph(graph_t* graph) {
  if (graph->executable) gv_cu.executable_destroy(graph->executable);
  if (graph->graph) gv_cu.graph_destroy(graph->graph);
  if (graph->staging) gv_cu.free(graph->staging);
  gv_cuda_blas_free(&graph->blas);
  gv_arena_free(&graph->arena);
  gv_free(graph);
}

void gv_cuda_graph_destroy(void* device, void* lowered) {
  if (!lowered || lowered == &submitted_once || lowered == &never_a_graph) return;
  gv_cuda_scope_t scope = gv_cuda_enter(device);
  free_graph(lowered);
  gv_cuda_leave(scope);
}

// Reports and grids that the host reads need the host at each submission, and what cuBLAS
// starts cannot be patched.
static bool suits_a_graph(const galvan_backend_work_t* work) {
  size_t launches = 0;
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    launches += command->kind != GALVAN_COMMAND_NOTHING;
    const galvan_backend_matmul_t* matmul = command->matmul;
    if (matmul && (matmul->a.span.slot || matmul->b.span.slot || matmul->c.span.slot)) return false;
    if (command->kind != GALVAN_COMMAND_DISPATCH) continue;
    const gv_cuda_kernel_t* kernel = command->dispatch->kernel;
    if ((kernel->description.traits & GV_CUDA_REPORTS) || gv_cuda_needs_counts(command->dispatch))
      return false;
  }
  return launches > 1;
}

// Bindings ----------------------------------------------------------------------------------------

static bool span_has_changed(const graph_t* graph, galvan_backend_span_t span) {
  return span.slot != 0 && graph->bindings[span.slot - 1].has_changed;
}

static bool command_has_changed(const graph_t* graph, const galvan_backend_command_t* command) {
  if (command->kind != GALVAN_COMMAND_DISPATCH) {
    return span_has_changed(graph, command->target) || span_has_changed(graph, command->source);
  }
  const galvan_backend_dispatch_t* dispatch = command->dispatch;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    const galvan_backend_argument_t* argument = &dispatch->arguments[i];
    if (argument->kind == GALVAN_ARGUMENT_BUFFER && span_has_changed(graph, argument->span))
      return true;
  }
  return dispatch->grid_kind == GALVAN_GRID_INDIRECT && span_has_changed(graph, dispatch->counts);
}

// Every table has the slots that the commands use, so entries past the shorter one are unused.
static bool take_bindings(graph_t* graph, const galvan_backend_work_t* work) {
  bool any_changed = false;
  for (size_t i = 0; i < GV_MIN(graph->binding_count, work->binding_count); i++) {
    binding_t* old = &graph->bindings[i];
    binding_t next = {gv_cuda_span_address(work->bindings[i]), work->bindings[i].length, false};
    next.has_changed = next.address != old->address || next.length != old->length;
    any_changed |= next.has_changed;
    *old = next;
  }
  return any_changed;
}

static galvan_status_t patch(gv_cuda_device_t* device, graph_t* graph,
                             const galvan_backend_work_t* work) {
  if (!take_bindings(graph, work)) return NULL;
  for (size_t i = 0; i < graph->bound_count; i++) {
    const bound_node_t* bound = &graph->bound_nodes[i];
    if (!command_has_changed(graph, bound->command)) continue;
    gv_cuda_launch_t launch;
    GALVAN_TRY(gv_cuda_lower(device, work, bound->command, bound->staging, &launch));
    void* parameters = &launch.parameters;
    gv_cu_kernel_node_t node = {launch.function, launch.shape, &parameters};
    GALVAN_TRY(gv_cuda_check(device, gv_cu.executable_patch(graph->executable, bound->node, &node),
                             "rebinding a graph"));
  }
  return NULL;
}

// Building ----------------------------------------------------------------------------------------

// Commands that may overlap form a stage, whose nodes wait for all of the stage before.
typedef struct builder_t {
  gv_cuda_device_t* device;
  const galvan_backend_work_t* work;
  gv_cu_stream_t stream;
  graph_t* graph;
  gv_map_t seen_kernels;
  uint64_t staging;
  gv_cu_node_t* stage;
  size_t stage_size;
  gv_cu_node_t before;  // The one node that this stage waits for, or NULL.
  bool before_is_kernel;
  bool stage_has_product;
} builder_t;

static gv_cu_result_t end_stage(builder_t* builder) {
  size_t size = builder->stage_size;
  if (size == 0) return 0;
  builder->stage_size = 0;
  builder->before = builder->stage[0];
  builder->before_is_kernel = size == 1 && !builder->stage_has_product;
  builder->stage_has_product = false;
  if (size == 1) return 0;
  return gv_cu.graph_add_empty(&builder->before, builder->graph->graph, builder->stage, size);
}

// Over a programmatic edge a kernel starts early, and waits for the one before as its first step.
static gv_cu_result_t add_node(builder_t* builder, gv_cuda_launch_t* launch, bool is_alone,
                               gv_cu_node_t* out_node) {
  static const gv_cu_edge_t programmatic = {.from_port = GV_CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                            .type = GV_CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  bool is_early = builder->device->launches_early && gv_cu.graph_add_edges &&
                  builder->before_is_kernel && is_alone;
  void* parameters = &launch->parameters;
  gv_cu_kernel_node_t node = {launch->function, launch->shape, &parameters};
  gv_cu_graph_t graph = builder->graph->graph;
  size_t count = builder->before && !is_early;
  gv_cu_result_t result =
      gv_cu.graph_add_kernel(out_node, graph, count ? &builder->before : NULL, count, &node);
  if (result != 0 || !is_early) return result;
  return gv_cu.graph_add_edges(graph, &builder->before, out_node, &programmatic, 1);
}

static bool remember_kernel(builder_t* builder, gv_cuda_kernel_t* kernel) {
  if (gv_map_get(&builder->seen_kernels, &kernel, sizeof(void*))) return true;
  gv_cuda_kernel_t** entry = &builder->graph->kernels[builder->graph->kernel_count++];
  *entry = kernel;
  return gv_map_put(&builder->seen_kernels, entry, sizeof(void*), kernel);
}

// Products share the graph's one workspace, so a stage holds at most one.
static galvan_status_t add_product(builder_t* builder, const galvan_backend_matmul_t* matmul) {
  gv_cu_graph_t child = NULL;
  gv_cu_node_t node = NULL;
  GALVAN_TRY(
      gv_cuda_blas_capture(&builder->graph->blas, builder->device, builder->work, matmul, &child));
  gv_cu_result_t result = builder->stage_has_product ? end_stage(builder) : 0;
  size_t count = builder->before != NULL;
  if (!result) {
    result = gv_cu.graph_add_child(&node, builder->graph->graph, count ? &builder->before : NULL,
                                   count, child);
  }
  gv_cu.graph_destroy(child);
  builder->stage[builder->stage_size++] = node;
  builder->stage_has_product = true;
  return gv_cuda_check(builder->device, result, "building a graph");
}

static galvan_status_t add_command(builder_t* builder, const galvan_backend_command_t* command) {
  gv_cuda_device_t* device = builder->device;
  graph_t* graph = builder->graph;
  if (!command->may_overlap)
    GALVAN_TRY(gv_cuda_check(device, end_stage(builder), "building a graph"));
  if (command->kind == GALVAN_COMMAND_NOTHING) return NULL;
  if (command->kind == GALVAN_COMMAND_MATMUL) return add_product(builder, command->matmul);
  if (command->kind == GALVAN_COMMAND_DISPATCH &&
      !remember_kernel(builder, command->dispatch->kernel)) {
    return gv_out_of_memory();
  }
  gv_cuda_launch_t launch;
  bound_node_t added = {command, NULL, builder->staging};
  GALVAN_TRY(gv_cuda_lower(device, builder->work, command, added.staging, &launch));
  bool is_alone = builder->stage_size == 0 && !(command->next && command->next->may_overlap);
  gv_cu_result_t result = gv_cuda_stage(command, added.staging, builder->stream);
  if (!result) result = add_node(builder, &launch, is_alone, &added.node);
  GALVAN_TRY(gv_cuda_check(device, result, "building a graph"));
  builder->staging += gv_cuda_staged_size(command);
  builder->stage[builder->stage_size++] = added.node;
  if (command_has_changed(graph, command)) graph->bound_nodes[graph->bound_count++] = added;
  return NULL;
}

static galvan_status_t begin_graph(builder_t* builder) {
  graph_t* graph = builder->graph;
  const galvan_backend_work_t* work = builder->work;
  size_t count = work->command_count;
  graph->binding_count = work->binding_count;
  graph->bindings =
      gv_arena_allocate_array(&graph->arena, work->binding_count + 1, sizeof(binding_t));
  graph->bound_nodes = gv_arena_allocate_array(&graph->arena, count, sizeof(bound_node_t));
  graph->kernels = gv_arena_allocate_array(&graph->arena, count, sizeof(void*));
  builder->stage = gv_arena_allocate_array(&graph->arena, count, sizeof(void*));
  if (!graph->bindings || !graph->bound_nodes || !graph->kernels || !builder->stage) {
    return gv_out_of_memory();
  }
  take_bindings(graph, work);
  for (size_t i = 0; i < graph->binding_count; i++) graph->bindings[i].has_changed = true;

  size_t staged_size = 0;
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    staged_size += gv_cuda_staged_size(command);
  }
  gv_cu_result_t result = gv_cu.graph_create(&graph->graph, 0);
  if (!result && staged_size) result = gv_cu.allocate(&graph->staging, staged_size);
  builder->staging = graph->staging;
  return gv_cuda_check(builder->device, result, "building a graph");
}

// Staged data is copied on the stream of the first launch, and CUDA orders a graph's launches.
static galvan_status_t build(builder_t* builder) {
  GALVAN_TRY(begin_graph(builder));
  const galvan_backend_command_t* command = builder->work->commands;
  for (; command; command = command->next) GALVAN_TRY(add_command(builder, command));
  graph_t* graph = builder->graph;
  return gv_cuda_check(builder->device,
                       gv_cu.graph_instantiate(&graph->executable, graph->graph, 0),
                       "instantiating a graph");
}

galvan_status_t gv_cuda_graph_start(gv_cuda_device_t* device, const galvan_backend_work_t* work,
                                    gv_cu_stream_t stream, const gv_cuda_progress_t* queue,
                                    bool* out_started) {
  *out_started = false;
  if (!work->lowered || !device->uses_graphs || *work->lowered == &never_a_graph) return NULL;
  if (!*work->lowered) {
    *work->lowered = suits_a_graph(work) ? &submitted_once : &never_a_graph;
    return NULL;
  }
  bool is_new = *work->lowered == &submitted_once;
  graph_t* graph = is_new ? gv_allocate(sizeof *graph) : *work->lowered;
  if (!graph) return gv_out_of_memory();
  builder_t builder = {.device = device, .work = work, .stream = stream, .graph = graph};
  galvan_status_t status = is_new ? build(&builder) : patch(device, graph, work);
  gv_map_free(&builder.seen_kernels);
  if (!status) {
    status = gv_cuda_check(device, gv_cu.executable_launch(graph->executable, stream),
                           "launching a graph");
  }
  *work->lowered = status ? (void*)&submitted_once : graph;
  if (status) {
    free_graph(graph);
    return status;
  }
  for (size_t i = 0; i < graph->kernel_count; i++) {
    gv_cuda_sight(&graph->kernels[i]->sighting, queue, work->serial);
  }
  *out_started = true;
  return NULL;
}
