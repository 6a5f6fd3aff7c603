// How each pixel format is built.
#ifndef GALVAN_FACTS_FORMAT_H
#define GALVAN_FACTS_FORMAT_H

#include "galvan/format.h"
#include "stdlib/texture/layout.h"

// The parts of a texture's traits that its format decides, but for the channels that it reads.
uint64_t gv_format_traits(const galvan_format_info_t* format);

#endif  // GALVAN_FACTS_FORMAT_H
