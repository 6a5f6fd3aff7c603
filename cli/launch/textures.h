// The textures and samplers among a launch's arguments.
#ifndef GALVAN_CLI_LAUNCH_TEXTURES_H
#define GALVAN_CLI_LAUNCH_TEXTURES_H

#include "launch/launch.h"

// Reads options as MSL spells them: "filter::linear, lod_clamp(0, 2)", or "default".
galvan_status_t cli_create_sampler(galvan_device_t* device, const char* text,
                                   galvan_sampler_t** out_sampler);

galvan_status_t cli_create_texture(galvan_device_t* device, const cli_value_t* value,
                                   galvan_texture_t** out_texture);

// A thread for each texel of the first texture that the kernel writes.
galvan_status_t cli_grid_of_textures(const cli_launch_t* launch, galvan_grid_t* out_grid);

#endif  // GALVAN_CLI_LAUNCH_TEXTURES_H
