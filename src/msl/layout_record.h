// The layout records' format, which stdlib/glue/layout.h mirrors. All is in 64-bit words.
//
// The kernel's record: the magic, the sizes in bytes of the three parts, and then
//  - facts: its name, file, line, uses, features, greatest and required (x, y, z) threadgroup size,
//    and the counts of what follows; the name of each threadgroup variable; name, index, scalar,
//    count and is_optional of each constant; name, declared type, space, index, is_reference,
//    is_const, is_conditional and is_absent of each parameter;
//  - types: one word of padding, then each parameter's: kind, scalar, name, size, alignment and
//    count, followed by its element's type, or by the name, offset and type of each member;
//  - strings, each with its NUL. Elsewhere a string is its position among these.
//
// Only the compiler knows which threadgroup variables exist, so each has a record of its own: the
// magic, its ordinal, its size and its alignment.
#ifndef GALVAN_MSL_LAYOUT_RECORD_H
#define GALVAN_MSL_LAYOUT_RECORD_H

#include <stdint.h>

#define GV_LAYOUT_MAGIC UINT64_C(0x8e67a1d3c5f2b947)
#define GV_LAYOUT_KERNEL UINT64_C(0xd1c09b3e7a54f601)
#define GV_LAYOUT_VARIABLE UINT64_C(0xd1c09b3e7a54f602)

// A scalar or vector type has one of these in place of a name.
enum { GV_LAYOUT_PLAIN, GV_LAYOUT_ATOMIC, GV_LAYOUT_PACKED };

#endif  // GALVAN_MSL_LAYOUT_RECORD_H
