// Textures and samplers: making, copying, viewing and binding them.
#include <string.h>

#include "conformance/suite.h"

#define TEXTURE(...) GALVAN_OPTIONS(galvan_texture_options_t, __VA_ARGS__)
#define VIEW(...) GALVAN_OPTIONS(galvan_view_options_t, __VA_ARGS__)
#define TEXTURES(...) LIST(galvan_texture_t*, textures, texture_count, __VA_ARGS__)
#define SAMPLERS(...) LIST(galvan_sampler_t*, samplers, sampler_count, __VA_ARGS__)
#define WORDS GALVAN_FORMAT_R32_UINT

static galvan_texture_t* new_texture(const galvan_texture_options_t* options) {
  galvan_texture_t* texture = NULL;
  assert_ok(galvan_texture_create(the.device, options, &texture));
  return keep_texture(texture);
}

static galvan_texture_t* new_view(galvan_texture_t* texture, const galvan_view_options_t* options) {
  galvan_texture_t* view = NULL;
  assert_ok(galvan_texture_create_view(texture, options, &view));
  return keep_texture(view);
}

static galvan_sampler_t* new_sampler(const char* filter) {
  galvan_sampler_options_t options = {.struct_size = sizeof options};
  galvan_sampler_t* sampler = NULL;
  assert_ok(galvan_sampler_options_set(&options, "filter", filter));
  assert_ok(galvan_sampler_create(the.device, &options, &sampler));
  return keep_sampler(sampler);
}

static galvan_kernel_t* new_kernel(const char* name) {
  galvan_library_t* library = NULL;
  galvan_kernel_t* kernel = NULL;
  assert_ok(galvan_library_load(the.device, "tests/conformance/textures.metal", NULL, &library));
  assert_ok(galvan_kernel_create(keep_library(library), name, NULL, &kernel));
  return keep_kernel(kernel);
}

// Its texels count up from `first`.
static galvan_texture_t* new_counting(galvan_texture_type_t type, galvan_size_t size,
                                      uint32_t first) {
  size_t count = (size_t)size.x * size.y * size.z;
  uint32_t* words = new_memory(4 * count);
  for (uint32_t i = 0; i < count; i++) words[i] = first + i;
  return new_texture(TEXTURE(.type = type, .format = WORDS, .size = size, .contents = words));
}

static galvan_texture_t* new_plane(uint32_t first) {
  return new_counting(GALVAN_TEXTURE_2D, (galvan_size_t){4, 3, 1}, first);
}

// Two texels: black, and a red of 0.8.
static galvan_texture_t* new_ramp(void) {
  return new_texture(TEXTURE(.format = GALVAN_FORMAT_BGRA8_UNORM, .size = {2},
                             .contents = (uint8_t[]){0, 0, 0, 0, 0, 0, 204, 0}));
}

static void assert_counts(galvan_region_t region, uint32_t count, uint32_t first) {
  uint32_t* words = new_memory(sizeof(uint32_t) * (count + 1));
  assert_ok(galvan_texture_read(region, words, 0));
  for (uint32_t i = 0; i < count; i++) assert_int_equal(words[i], first + i);
  assert_int_equal(words[count], 0);
}

static float red_of(galvan_buffer_t* buffer) {
  float red = 0;
  assert_ok(galvan_queue_finish(the.queue, PATIENCE));
  assert_ok(galvan_buffer_read(buffer, 0, &red, sizeof red));
  return red;
}

#define NEXT(kernel_, in, out) \
  DISPATCH(.kernel = (kernel_), .grid = galvan_threads(5, 4, 1), ARGUMENTS(in, out))
#define IN(texture) galvan_texture_argument("in", texture)
#define OUT(texture) galvan_texture_argument("out", texture)

CASE(each_type_keeps_its_texels) {
  const galvan_size_t sizes[] = {
      [GALVAN_TEXTURE_1D] = {7, 1, 1},   [GALVAN_TEXTURE_1D_ARRAY] = {7, 1, 3},
      [GALVAN_TEXTURE_2D] = {257, 5, 1}, [GALVAN_TEXTURE_2D_ARRAY] = {3, 5, 2},
      [GALVAN_TEXTURE_CUBE] = {3, 3, 6}, [GALVAN_TEXTURE_CUBE_ARRAY] = {2, 2, 12},
      [GALVAN_TEXTURE_3D] = {3, 4, 5},   [GALVAN_TEXTURE_BUFFER] = {20000, 1, 1},
  };
  for (galvan_texture_type_t type = GALVAN_TEXTURE_1D; type < COUNT(sizes); type++) {
    galvan_size_t size = sizes[type];
    galvan_texture_t* texture = new_counting(type, size, 9);
    assert_memory_equal(&galvan_texture_info(texture)->size, &size, sizeof size);
    assert_counts(galvan_level(texture, 0), size.x * size.y * size.z, 9);
  }
}

CASE(regions_and_pitches_touch_only_their_texels) {
  galvan_texture_t* texture = new_counting(GALVAN_TEXTURE_3D, (galvan_size_t){3, 2, 2}, 0);
  galvan_region_t corner = {texture, 0, .origin = {1, 1, 0}};
  uint32_t rows[] = {40, 50, 7, 100, 110}, all[12], back[5] = {0};
  assert_ok(galvan_texture_write(corner, rows, 12));
  assert_ok(galvan_texture_read(galvan_level(texture, 0), all, 0));
  assert_memory_equal(all, ((uint32_t[]){0, 1, 2, 3, 40, 50, 6, 7, 8, 9, 100, 110}), sizeof all);
  assert_ok(galvan_texture_read(corner, back, 12));
  assert_memory_equal(back, ((uint32_t[]){40, 50, 0, 100, 110}), sizeof back);
}

CASE(copies_run_in_order_with_kernels) {
  galvan_texture_t *a = new_plane(0), *b = new_plane(0), *c = new_plane(0);
  galvan_buffer_t *source = new_words(12, 30, 1), *target = new_words(12, 0, 0);
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(
      galvan_command_buffer_copy_to_texture(commands, galvan_whole(source), 0, galvan_level(a, 0)));
  assert_ok(galvan_command_buffer_dispatch(commands, NEXT(new_kernel("next"), IN(a), OUT(b))));
  assert_ok(galvan_command_buffer_copy_texture(commands, galvan_level(b, 0), galvan_level(c, 0)));
  assert_ok(galvan_command_buffer_copy_from_texture(commands, galvan_level(c, 0),
                                                    galvan_whole(target), 0));
  release_now(a);
  release_now(b);
  for (int i = 0; i < 3; i++) run(commands);
  assert_words(target, 31, 1);
}

CASE(a_view_is_ordered_with_its_texture) {
  galvan_texture_t* layers = new_counting(GALVAN_TEXTURE_2D_ARRAY, (galvan_size_t){4, 3, 3}, 0);
  galvan_texture_t* slices[3];
  for (uint32_t i = 0; i < 3; i++) {
    slices[i] =
        new_view(layers, VIEW(.type = GALVAN_TEXTURE_2D, .first_slice = i, .slice_count = 1));
  }
  galvan_kernel_t* next = new_kernel("next");
  assert_ok(galvan_queue_dispatch(the.queue, NEXT(next, IN(slices[2]), OUT(slices[0]))));
  assert_ok(galvan_queue_dispatch(the.queue, NEXT(next, IN(slices[0]), OUT(slices[1]))));
  assert_counts((galvan_region_t){layers, 0, {0, 0, 1}, {0, 0, 1}}, 12, 26);
  release_now(layers);
  assert_counts(galvan_level(slices[2], 0), 12, 24);
}

CASE(a_texture_can_lie_over_a_buffer) {
  galvan_buffer_t* buffer = new_words(256, 0, 1);
  galvan_texture_t* texture =
      new_texture(TEXTURE(.format = WORDS, .size = {4, 3}, .row_pitch = 256,
                          .range = galvan_range(buffer, 256, GALVAN_WHOLE)));
  assert_ok(
      galvan_queue_dispatch(the.queue, NEXT(new_kernel("next"), IN(new_plane(500)), OUT(texture))));
  uint32_t row[6];
  assert_ok(galvan_buffer_read(buffer, 508, row, sizeof row));
  assert_memory_equal(row, ((uint32_t[]){127, 505, 506, 507, 508, 132}), sizeof row);
}

CASE(mipmaps_are_means) {
  galvan_texture_t* texture = new_texture(
      TEXTURE(.format = GALVAN_FORMAT_R8_UNORM, .size = {4, 2}, .level_count = GALVAN_ALL_LEVELS,
              .contents = (uint8_t[]){0, 4, 40, 40, 8, 12, 80, 80}));
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(galvan_command_buffer_generate_mipmaps(commands, texture));
  run(commands);
  uint8_t texels[3];
  assert_int_equal(galvan_texture_info(texture)->level_count, 3);
  assert_ok(galvan_texture_read(galvan_level(texture, 1), texels, 0));
  assert_ok(galvan_texture_read(galvan_level(new_view(texture, VIEW(.first_level = 2)), 0),
                                texels + 2, 0));
  assert_memory_equal(texels, ((uint8_t[]){6, 60, 33}), 3);
}

CASE(each_submission_brings_its_own_textures_and_samplers) {
  galvan_texture_t* ramp = new_ramp();
  galvan_texture_t* floats = new_texture(TEXTURE(.format = GALVAN_FORMAT_R16_FLOAT, .size = {2},
                                                 .contents = (uint16_t[]){0x3c00, 0x4200}));
  galvan_texture_t* swizzled = new_view(ramp, VIEW(.swizzle = "1rrr"));
  galvan_sampler_t *nearest = new_sampler("nearest"), *linear = new_sampler("linear");
  galvan_buffer_t* out = new_words(4, 0, 0);
  galvan_command_buffer_t* commands = new_commands(the.device);
  assert_ok(galvan_command_buffer_dispatch(
      commands, DISPATCH(.kernel = new_kernel("pick"), .grid = galvan_threads(1, 1, 1),
                         ARGUMENTS(galvan_argument_at(0, galvan_texture_slot_argument(NULL, 1)),
                                   galvan_argument_at(2, galvan_sampler_slot_argument(NULL, 0)),
                                   galvan_argument_at(0, galvan_buffer_argument(NULL, out))))));
  const struct {
    galvan_texture_t* texture;
    galvan_sampler_t* sampler;
    float red;
  } rounds[] = {{ramp, nearest, 0.8f}, {ramp, linear, 0.6f},  {floats, linear, 2.5f},
                {NULL, linear, -1},    {swizzled, linear, 1}, {ramp, nearest, 0.8f}};
  for (size_t i = 0; i < COUNT(rounds); i++) {
    assert_ok(SUBMIT(the.queue, .commands = commands, TEXTURES(NULL, rounds[i].texture),
                     SAMPLERS(rounds[i].sampler)));
    assert_float_equal(red_of(out), rounds[i].red, 1e-3);
  }
  assert_error(SUBMIT(the.queue, .commands = commands, TEXTURES(ramp), SAMPLERS(linear)),
               GALVAN_INVALID_ARGUMENT, "'image' (slot 1) is not bound");
}

CASE(a_buffer_can_hold_textures_and_samplers) {
  galvan_texture_t *ramp = new_ramp(),
                   *result = new_texture(TEXTURE(.format = GALVAN_FORMAT_R32_FLOAT, .size = {1}));
  uint64_t ids[3];
  if (!(the.limits->features & GALVAN_FEATURE_DEVICE_ADDRESSES)) {
    assert_error(galvan_texture_id(ramp, ids), GALVAN_UNSUPPORTED, "ids");
    return;
  }
  assert_ok(galvan_texture_id(ramp, &ids[0]));
  assert_ok(galvan_sampler_id(new_sampler("linear"), &ids[1]));
  assert_ok(galvan_texture_id(result, &ids[2]));
  assert_ok(galvan_queue_dispatch(
      the.queue, DISPATCH(.kernel = new_kernel("shade"), .grid = galvan_threads(1, 1, 1),
                          ARGUMENTS(galvan_buffer_argument(
                              "material", new_buffer(the.device, sizeof ids, ids))),
                          LIST(galvan_texture_use_t, texture_uses, texture_use_count,
                               {ramp, GALVAN_ACCESS_READ}, {result, GALVAN_ACCESS_WRITE}))));
  float red = 0;
  assert_ok(galvan_texture_read(galvan_level(result, 0), &red, 0));
  assert_float_equal(red, 0.6f, 1e-3);
}

CASE(reflection_lists_textures) {
  const galvan_parameter_t* out = galvan_kernel_info(new_kernel("next"))->parameters[1];
  assert_int_equal(out->space, GALVAN_SPACE_TEXTURE);
  assert_int_equal(out->index, 3);
  assert_int_equal(out->type->texture_type, GALVAN_TEXTURE_2D);
  assert_int_equal(out->type->scalar, GALVAN_SCALAR_UINT32);
  assert_true(out->type->is_written && !out->type->is_read);
}

CASE(impossible_textures_are_refused) {
  galvan_range_t range = galvan_whole(new_words(64, 0, 0));
  const galvan_texture_options_t* wrong[] = {
      TEXTURE(.size = {1}),
      TEXTURE(.format = WORDS),
      TEXTURE(.format = WORDS, .size = {GALVAN_MAX_TEXTURE_SIZE + 1}),
      TEXTURE(.format = WORDS, .size = {4, 4, 2}),
      TEXTURE(.format = WORDS, .size = {4, 4}, .level_count = 4),
      TEXTURE(.format = WORDS, .size = {4, 3}, .type = GALVAN_TEXTURE_CUBE),
      TEXTURE(.format = WORDS, .size = {4, 4}, .type = 99),
      TEXTURE(.format = WORDS, .size = {3, 3}, .range = range),
      TEXTURE(.format = WORDS, .size = {64, 2}, .range = range),
      TEXTURE(.format = WORDS, .size = {4, 2}, .contents = "", .row_pitch = 8),
  };
  for (size_t i = 0; i < COUNT(wrong); i++) {
    galvan_texture_t* texture = NULL;
    galvan_status_t status = galvan_texture_create(the.device, wrong[i], &texture);
    if (!status || texture) fail_msg("texture %zu was made", i);
    galvan_status_free(status);
  }
  uint32_t word;
  assert_error(
      galvan_texture_read((galvan_region_t){new_plane(0), 0, {3, 0, 0}, {2, 1, 1}}, &word, 0),
      GALVAN_OUT_OF_RANGE, "");
}

CASE(a_texture_must_suit_its_parameter) {
  galvan_kernel_t* next = new_kernel("next");
  galvan_texture_t* plane = new_plane(0);
  const struct {
    galvan_argument_t out;
    const char* text;
  } wrong[] = {
      {OUT(new_ramp()), "holds bgra8Unorm; give it a Uint format"},
      {OUT(new_counting(GALVAN_TEXTURE_3D, (galvan_size_t){1, 1, 1}, 0)), "is a texture3d"},
      {OUT(new_texture(TEXTURE(.format = WORDS, .size = {1}, .read_only = true))), "read-only"},
      {OUT(new_view(plane, VIEW(.swizzle = "rrrr"))), "swizzle"},
      {galvan_buffer_argument("out", new_words(1, 0, 0)), "'out'"},
      {galvan_sampler_argument("out", new_sampler("linear")), "'out'"},
  };
  for (size_t i = 0; i < COUNT(wrong); i++) {
    assert_error(galvan_queue_dispatch(the.queue, NEXT(next, IN(plane), wrong[i].out)),
                 GALVAN_INVALID_ARGUMENT, wrong[i].text);
  }
}

CASE(a_driver_without_textures_says_so) {
  galvan_texture_t* texture = NULL;
  assert_error(galvan_texture_create(the.device, TEXTURE(.format = WORDS, .size = {1}), &texture),
               GALVAN_UNSUPPORTED, "has no textures");
}

int run_texture_cases(void) {
  galvan_sampler_t* sampler = NULL;
  galvan_status_t status = galvan_sampler_create(the.device, NULL, &sampler);
  bool has_textures = galvan_status_code(status) != GALVAN_UNSUPPORTED;
  galvan_status_free(status);
  galvan_sampler_release(sampler);
  const struct CMUnitTest refusal[] = {ENTRY(a_driver_without_textures_says_so)};
  if (!has_textures) return cmocka_run_group_tests_name("texture", refusal, NULL, NULL);
  const struct CMUnitTest cases[] = {
      ENTRY(each_type_keeps_its_texels),
      ENTRY(regions_and_pitches_touch_only_their_texels),
      ENTRY(copies_run_in_order_with_kernels),
      ENTRY(a_view_is_ordered_with_its_texture),
      ENTRY(a_texture_can_lie_over_a_buffer),
      ENTRY(mipmaps_are_means),
      ENTRY(each_submission_brings_its_own_textures_and_samplers),
      ENTRY(a_buffer_can_hold_textures_and_samplers),
      ENTRY(reflection_lists_textures),
      ENTRY(impossible_textures_are_refused),
      ENTRY(a_texture_must_suit_its_parameter),
  };
  return cmocka_run_group_tests_name("texture", cases, NULL, NULL);
}
