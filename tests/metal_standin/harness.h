// What the tests of the metal driver share. They run only on the stand-in.
#ifndef GALVAN_TESTS_METAL_STANDIN_HARNESS_H
#define GALVAN_TESTS_METAL_STANDIN_HARNESS_H

#include <string.h>

#include "drivers/metal/objc.h"
#include "metal_standin/controls.h"
#include "support/check.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A test that has `device` to itself, and must leave no Metal object behind.
#define DEVICE_TEST(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

extern galvan_device_t* device;
int open_device(void** state);
int close_device(void** state);

const standin_controls_t* standin(void);
bool is_machine(const char* name);

// The kernel `name` of fixtures/kernels.metal, on `device`. It lives until the end of the test.
galvan_kernel_t* kernel_named(const char* name);

// A buffer on `device` that lives until the end of the test. Without `contents` it holds zeros.
galvan_buffer_t* make_buffer(galvan_storage_t storage, const void* contents, size_t size);

// The dispatch `y[i] += factor * x[i]` over `count` ints.
typedef struct axpy_t {
  galvan_dispatch_t dispatch;
  galvan_argument_t arguments[3];
  int32_t factor;
} axpy_t;

const galvan_dispatch_t* axpy(axpy_t* storage, galvan_range_t x, galvan_range_t y, int32_t factor,
                              uint32_t count);

void submit(galvan_command_buffer_t* commands);
void finish(void);
void check_buffer(galvan_buffer_t* buffer, const void* expected, size_t size);

// Sends a message that the driver never does: `SEND(void, (, uint64_t), object, SELECTOR("name:"),
// 1)`.
#define EXPAND(...) __VA_ARGS__
#define SEND(result, types, object, ...) \
  ((result(*)(gv_id_t, gv_sel_t EXPAND types))gv_objc.objc_msgSend)(object, __VA_ARGS__)
#define SELECTOR(name) gv_objc.sel_registerName(name)

#endif  // GALVAN_TESTS_METAL_STANDIN_HARNESS_H
