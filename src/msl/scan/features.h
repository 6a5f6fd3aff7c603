// The features of a device that the standard library's functions and classes need.
#ifndef GALVAN_MSL_SCAN_FEATURES_H
#define GALVAN_MSL_SCAN_FEATURES_H

#include "galvan/family.h"

galvan_features_t gv_features_of_library_name(const char* name);

#endif  // GALVAN_MSL_SCAN_FEATURES_H
