// Copying blocks to the heap, and releasing them.
#ifndef GALVAN_SDK_BLOCK_H
#define GALVAN_SDK_BLOCK_H

#include <galvan_sdk.h>

GALVAN_SDK_API void* _Block_copy(const void* block);
GALVAN_SDK_API void _Block_release(const void* block);

#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void*)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void*)(__VA_ARGS__))

#endif  // GALVAN_SDK_BLOCK_H
