#pragma once
#include <metal_tensor>

namespace mpp {
using namespace __mpp;
}
