// All that the expressions in api/ can call.
#ifndef GALVAN_SDK_IMPLEMENTATION_H
#define GALVAN_SDK_IMPLEMENTATION_H

#include "dispatch/objects.h"
#include "metal/encoders.h"

#endif  // GALVAN_SDK_IMPLEMENTATION_H
