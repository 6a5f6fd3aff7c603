// Random graphs of submissions, against a sequential model.
//
// Nodes are made in an order that the model simply follows. Each touches overlapping ranges of a
// few regions of one buffer, and waits for the last node that touched each of those regions.
// Threads then submit the nodes as fast as they can, so most waits come before their signals. A
// node that is made to fail takes down those that wait for it, and its regions then rest for good.
#include <string.h>

#include "conformance/suite.h"

enum { THREADS = 8, NODES = 240, REGIONS = 24, WORDS = 32, STEPS = 6, SLOTS = 2 };

typedef struct node_t {
  uint32_t thread;
  galvan_command_buffer_t* commands;
  galvan_range_t bindings[SLOTS];
  galvan_timepoint_t waits[SLOTS];
  size_t wait_count;
  galvan_timepoint_t signal;
  bool fails_itself;  // In its callback, after its commands.
  bool fails;
  bool is_awaited;  // Its thread waits for it before going on.
} node_t;

typedef struct graph_t {
  uint64_t seed;
  galvan_buffer_t* buffer;
  uint32_t model[REGIONS][WORDS];
  const node_t* last_user[REGIONS];
  galvan_queue_t* queues[THREADS];
  node_t nodes[NODES];
} graph_t;

// Words of a region that a node has bound, named through the slot or directly.
typedef struct place_t {
  galvan_range_t range;
  uint32_t* model;
} place_t;

static place_t pick_place(graph_t* graph, const node_t* node, uint32_t count) {
  uint32_t slot = random_below(&graph->seed, SLOTS);
  uint64_t offset = sizeof(uint32_t) * random_below(&graph->seed, WORDS - count + 1);
  uint64_t length = sizeof(uint32_t) * count;
  uint64_t start = node->bindings[slot].offset + offset;
  bool is_direct = random_below(&graph->seed, 3) == 0;
  return (place_t){
      is_direct ? galvan_range(graph->buffer, start, length) : galvan_slot(slot, offset, length),
      (uint32_t*)((char*)graph->model + start)};
}

static void add_step(graph_t* graph, const node_t* node, bool runs) {
  uint32_t count = 4 * (1 + random_below(&graph->seed, 3));
  place_t from = pick_place(graph, node, count);
  place_t to = pick_place(graph, node, count);
  uint32_t value = random_below(&graph->seed, 1000);
  uint32_t kind = random_below(&graph->seed, 8);
  if (from.model < to.model + count && to.model < from.model + count) from = to;
  uint32_t result[WORDS];
  for (uint32_t i = 0; i < count; i++) result[i] = value + (kind == 1 ? i : 0);
  if (kind == 0) {
    assert_ok(galvan_command_buffer_fill(node->commands, to.range, &value, 4));
  } else if (kind == 1) {
    assert_ok(galvan_command_buffer_update(node->commands, to.range, result, to.range.length));
  } else if (kind == 2 && from.model != to.model) {
    assert_ok(galvan_command_buffer_copy(node->commands, from.range, to.range));
    memcpy(result, from.model, to.range.length);
  } else {
    assert_ok(galvan_command_buffer_dispatch(node->commands,
                                             AFFINE(count, from.range, to.range, 3, value)));
    for (uint32_t i = 0; i < count; i++) result[i] += from.model[i] * 3;
  }
  if (runs) memcpy(to.model, result, to.range.length);
}

static void add_node(graph_t* graph, node_t* node) {
  node->thread = random_below(&graph->seed, THREADS);
  node->commands = new_commands(the.device);
  node->signal = (galvan_timepoint_t){new_semaphore(0), 1 + random_below(&graph->seed, 5)};
  node->is_awaited = random_below(&graph->seed, 16) == 0;
  uint32_t region = random_below(&graph->seed, REGIONS);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    if (random_below(&graph->seed, 4)) region = random_below(&graph->seed, REGIONS);
    node->bindings[slot] =
        galvan_range(graph->buffer, region * sizeof graph->model[0], sizeof graph->model[0]);
    const node_t* earlier = graph->last_user[region];
    graph->last_user[region] = node;
    if (!earlier || earlier == node) continue;
    node->waits[node->wait_count++] = earlier->signal;
    node->fails |= earlier->fails;
  }
  for (size_t step = 0; step < STEPS; step++) add_step(graph, node, !node->fails);
  node->fails_itself = node - graph->nodes > NODES / 2 && random_below(&graph->seed, 30) == 0;
  node->fails |= node->fails_itself;
}

typedef struct submitter_t {
  pthread_t thread;
  const graph_t* graph;
  uint32_t index;
} submitter_t;

static void* submit_nodes(void* argument) {
  const submitter_t* self = argument;
  for (const node_t* node = self->graph->nodes; node < self->graph->nodes + NODES; node++) {
    if (node->thread != self->index) continue;
    GALVAN_TRY(SUBMIT(self->graph->queues[self->index], .waits = node->waits,
                      .wait_count = node->wait_count, .commands = node->commands,
                      .bindings = node->bindings, .binding_count = SLOTS,
                      .callback = {node->fails_itself ? fail_call : NULL}, SIGNALS(node->signal)));
    if (!node->is_awaited) continue;
    uint64_t timeout_ns = self->index % 2 ? GALVAN_FOREVER : PATIENCE;
    galvan_status_free(galvan_semaphore_wait_all(&node->signal, 1, timeout_ns));
  }
  return NULL;
}

static void run_graph(const graph_t* graph) {
  submitter_t submitters[THREADS];
  void* statuses[THREADS];
  for (uint32_t i = 0; i < THREADS; i++) {
    submitters[i] = (submitter_t){.graph = graph, .index = i};
    assert_int_equal(pthread_create(&submitters[i].thread, NULL, submit_nodes, &submitters[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) pthread_join(submitters[i].thread, &statuses[i]);
  for (size_t i = 0; i < THREADS; i++) assert_ok(statuses[i]);
}

// Returns how many nodes failed.
static size_t check_graph(uint64_t seed) {
  graph_t* graph = new_memory(sizeof *graph);
  graph->seed = seed;
  graph->buffer = new_buffer(the.device, sizeof graph->model, graph->model);
  for (size_t i = 0; i < THREADS; i++) graph->queues[i] = new_queue(the.device);
  for (size_t i = 0; i < NODES; i++) add_node(graph, &graph->nodes[i]);
  run_graph(graph);

  size_t failures = 0;
  for (const node_t* node = graph->nodes; node < graph->nodes + NODES; node++) {
    galvan_status_t status = galvan_semaphore_wait_all(&node->signal, 1, PATIENCE);
    assert_error(status, node->fails ? GALVAN_IO_ERROR : GALVAN_OK, "");
    failures += node->fails;
  }
  uint32_t actual[REGIONS][WORDS];
  assert_ok(galvan_buffer_read(graph->buffer, 0, actual, sizeof actual));
  if (memcmp(actual, graph->model, sizeof actual) != 0) fail_msg("seed %d differs", (int)seed);
  fixture_end_case(NULL);
  return failures;
}

CASE(random_graphs_match_a_sequential_model) {
  size_t graphs = the.is_full ? 200 : 6;
  size_t failures = 0;
  for (uint64_t seed = 1; seed <= graphs; seed++) failures += check_graph(seed);
  assert_in_range(failures, 1, graphs * NODES / 2);
}

int run_model_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(random_graphs_match_a_sequential_model),
  };
  return cmocka_run_group_tests_name("model", cases, NULL, NULL);
}
