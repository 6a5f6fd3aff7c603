// Packed elements of tensors, which sources name with no header of their own.
#pragma once

#define __GALVAN_PACKED_FORMAT(name)                              \
  struct [[galvan::unsupported("packed tensor elements")]] name { \
    uchar __bits;                                                 \
  };

namespace metal {

__GALVAN_PACKED_FORMAT(int2b_format)
__GALVAN_PACKED_FORMAT(uint2b_format)
__GALVAN_PACKED_FORMAT(int4b_format)
__GALVAN_PACKED_FORMAT(uint4b_format)
__GALVAN_PACKED_FORMAT(metal_fp4_e2m1_format)
__GALVAN_PACKED_FORMAT(metal_fp8_e4m3_format)
__GALVAN_PACKED_FORMAT(metal_fp8_e5m2_format)
__GALVAN_PACKED_FORMAT(metal_fp8_ue8m0_format)

}  // namespace metal
