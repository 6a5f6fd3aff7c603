#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"
#include "hal/textures/texture.h"

#define INVALID(...) galvan_status_create(GALVAN_INVALID_ARGUMENT, __VA_ARGS__)

enum { MOST_ANISOTROPY = 16 };

// Options by name ---------------------------------------------------------------------------------

static const char* const filters[] = {"nearest", "linear", NULL};
static const char* const mip_filters[] = {"none", "nearest", "linear", NULL};
static const char* const addresses[] = {
    "clamp_to_edge", "mirror_clamp_to_edge", "repeat", "mirrored_repeat",
    "clamp_to_zero", "clamp_to_border",      NULL};
static const char* const borders[] = {"transparent_black", "opaque_black", "opaque_white", NULL};
static const char* const compares[] = {"never",         "less",    "equal",
                                       "less_equal",    "greater", "not_equal",
                                       "greater_equal", "always",  NULL};
static const char* const reductions[] = {"weighted_average", "minimum", "maximum", NULL};
static const char* const coords[] = {"normalized", "pixel", NULL};

#define AT(member) offsetof(galvan_sampler_options_t, member)

// Each sets `count` neighbouring enumerations, which the kernel finds from bit `first` on.
static const struct {
  const char* name;
  const char* const* words;
  size_t offset, count;
  unsigned first;
} choices[] = {
    {"filter", filters, AT(min_filter), 2},
    {"address", addresses, AT(address), 3},
    {"min_filter", filters, AT(min_filter), 1, GV_SAMPLER_MIN_FILTER},
    {"mag_filter", filters, AT(mag_filter), 1, GV_SAMPLER_MAG_FILTER},
    {"mip_filter", mip_filters, AT(mip_filter), 1, GV_SAMPLER_MIP_FILTER},
    {"s_address", addresses, AT(address[0]), 1, GV_SAMPLER_ADDRESSES},
    {"t_address", addresses, AT(address[1]), 1, GV_SAMPLER_ADDRESSES + 3},
    {"r_address", addresses, AT(address[2]), 1, GV_SAMPLER_ADDRESSES + 6},
    {"border_color", borders, AT(border_color), 1, GV_SAMPLER_BORDER},
    {"compare_func", compares, AT(compare), 1, GV_SAMPLER_COMPARE},
    {"reduction", reductions, AT(reduction), 1, GV_SAMPLER_REDUCTION},
};

static galvan_status_t find_word(const char* name, const char* const* words, const char* value,
                                 uint32_t* out_number) {
  for (*out_number = 0; words[*out_number]; ++*out_number) {
    if (strcmp(words[*out_number], value) == 0) return NULL;
  }
  gv_text_t text = {0};
  gv_text_format(&text, "a sampler's '%s' cannot be '%.80s'; it is one of", name, value);
  for (size_t i = 0; words[i]; i++) gv_text_format(&text, "%s %s", i ? "," : "", words[i]);
  return gv_text_to_error(&text, GALVAN_INVALID_ARGUMENT);
}

static galvan_status_t set_anisotropy(galvan_sampler_options_t* options, const char* value) {
  uint64_t number;
  if (!gv_parse_unsigned(value, &number) || number < 1 || number > MOST_ANISOTROPY) {
    return INVALID("a sampler's 'max_anisotropy' is an integer from 1 to 16, not '%.80s'", value);
  }
  options->max_anisotropy = (uint32_t)number;
  return NULL;
}

static galvan_status_t set_lod_clamp(galvan_sampler_options_t* options, const char* value) {
  char first[40], second[40], rest;
  double least, most;
  if (sscanf(value, " %39[^, ] , %39s %c", first, second, &rest) != 2 ||
      !gv_parse_double(first, &least) || !gv_parse_double(second, &most)) {
    return INVALID("a sampler's 'lod_clamp' is two numbers, not '%.80s'", value);
  }
  options->clamps_lod = true;
  options->lod_min = (float)least;
  options->lod_max = (float)most;
  return NULL;
}

galvan_status_t galvan_sampler_options_set(galvan_sampler_options_t* options, const char* name,
                                           const char* value) {
  GV_REQUIRE(options);
  GV_REQUIRE(name);
  GV_REQUIRE(value);
  if (strcmp(name, "lod_clamp") == 0) return set_lod_clamp(options, value);
  if (strcmp(name, "max_anisotropy") == 0) return set_anisotropy(options, value);
  uint32_t number;
  if (strcmp(name, "coord") == 0) {
    GALVAN_TRY(find_word(name, coords, value, &number));
    options->is_pixel = number;
    return NULL;
  }
  for (size_t i = 0; i < GV_COUNT(choices); i++) {
    if (strcmp(choices[i].name, name) != 0) continue;
    GALVAN_TRY(find_word(name, choices[i].words, value, &number));
    for (size_t j = 0; j < choices[i].count; j++) {
      memcpy((char*)options + choices[i].offset + j * sizeof number, &number, sizeof number);
    }
    return NULL;
  }
  gv_text_t text = {0};
  gv_text_format(&text, "a sampler has no option '%.80s'; it has coord", name);
  for (size_t i = 0; i < GV_COUNT(choices); i++) gv_text_format(&text, ", %s", choices[i].name);
  gv_text_string(&text, ", lod_clamp and max_anisotropy");
  return gv_text_to_error(&text, GALVAN_INVALID_ARGUMENT);
}

// Samplers ----------------------------------------------------------------------------------------

static bool repeats(galvan_address_t mode) {
  return mode != GALVAN_ADDRESS_CLAMP_TO_EDGE && mode < GALVAN_ADDRESS_CLAMP_TO_ZERO;
}

static galvan_status_t check_together(const galvan_sampler_options_t* options) {
  if (options->max_anisotropy > MOST_ANISOTROPY) {
    return INVALID("a sampler's anisotropy is at most 16, not %u", options->max_anisotropy);
  }
  if (options->clamps_lod && !(options->lod_min >= 0 && options->lod_min <= options->lod_max)) {
    return INVALID("a sampler's 'lod_clamp' needs a least level from 0 to the greatest");
  }
  if (options->is_pixel && (options->min_filter != options->mag_filter || options->mip_filter ||
                            options->max_anisotropy > 1 || repeats(options->address[0]) ||
                            repeats(options->address[1]) || repeats(options->address[2]))) {
    return INVALID(
        "a sampler with pixel coordinates needs equal filters, no mip filter, no "
        "anisotropy and addresses that clamp");
  }
  return NULL;
}

static uint64_t in_256ths(float lod) { return lod < 255 ? (uint64_t)(lod * 256) : 0xffff; }

// Checks the options, and gives the word that a kernel of Galvan's compiler reads.
static galvan_status_t encode(const galvan_sampler_options_t* options, uint64_t* out_word) {
  GALVAN_TRY(check_together(options));
  *out_word = (uint64_t)options->is_pixel << GV_SAMPLER_IS_PIXEL |
              (uint64_t)(GV_MAX(options->max_anisotropy, 1) - 1) << GV_SAMPLER_ANISOTROPY;
  if (options->clamps_lod) {
    *out_word |= in_256ths(options->lod_min) << GV_SAMPLER_LOD_MIN |
                 (0xffff - in_256ths(options->lod_max)) << GV_SAMPLER_LOD_MAX;
  }
  for (size_t i = 0; i < GV_COUNT(choices); i++) {
    uint32_t number, count = 0;
    memcpy(&number, (const char*)options + choices[i].offset, sizeof number);
    while (choices[i].words[count]) count++;
    if (number >= count) return INVALID("a sampler's '%s' cannot be %u", choices[i].name, number);
    if (choices[i].count == 1) *out_word |= (uint64_t)number << choices[i].first;
  }
  return NULL;
}

galvan_status_t galvan_sampler_create(galvan_device_t* device,
                                      const galvan_sampler_options_t* options,
                                      galvan_sampler_t** out_sampler) {
  GV_REQUIRE(out_sampler);
  *out_sampler = NULL;
  GV_REQUIRE(device);
  galvan_backend_sampler_t base = {0};
  uint64_t word = 0;
  GALVAN_TRY(gv_device_check_textures(device));
  GALVAN_TRY(GV_OPTIONS_READ(options, &base.options));
  GALVAN_TRY(encode(&base.options, &word));
  galvan_sampler_t* sampler = gv_allocate(sizeof *sampler);
  if (!sampler) return gv_out_of_memory();
  sampler->base = base;
  if (device->backend->has_plain_textures) {
    sampler->base.id = word;
  } else {
    galvan_status_t status = device->backend->sampler_create(device->state, &sampler->base);
    if (status) gv_free(sampler);
    if (status) return status;
  }
  gv_refcount_init(&sampler->references);
  galvan_device_retain(device);
  sampler->device = device;
  *out_sampler = sampler;
  return NULL;
}

void galvan_sampler_retain(galvan_sampler_t* sampler) {
  if (sampler) gv_refcount_retain(&sampler->references);
}

void galvan_sampler_release(galvan_sampler_t* sampler) {
  if (!sampler || !gv_refcount_release(&sampler->references)) return;
  galvan_device_t* device = sampler->device;
  if (!device->backend->has_plain_textures)
    device->backend->sampler_destroy(device->state, &sampler->base);
  gv_free(sampler);
  galvan_device_release(device);
}

galvan_status_t galvan_sampler_id(galvan_sampler_t* sampler, uint64_t* out_id) {
  GV_REQUIRE(out_id);
  *out_id = 0;
  GV_REQUIRE(sampler);
  *out_id = sampler->base.id;
  if (*out_id || sampler->device->backend->has_plain_textures) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED, "%s has no ids for samplers",
                              sampler->device->info->name);
}
