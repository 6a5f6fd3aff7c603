// A host allocator that counts, and that fails on request.
#ifndef GALVAN_TESTS_CONFORMANCE_HEAP_H
#define GALVAN_TESTS_CONFORMANCE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

// Call before anything else in Galvan.
void heap_install(void);

size_t heap_live_bytes(void);
size_t heap_allocation_count(void);

// The most bytes that were live since the last call.
size_t heap_take_peak(void);

// Makes the allocation after the next `count` fail, once.
void heap_fail_after(size_t count);

// Stops that, and returns whether an allocation did fail.
bool heap_stop_failing(void);

#endif  // GALVAN_TESTS_CONFORMANCE_HEAP_H
