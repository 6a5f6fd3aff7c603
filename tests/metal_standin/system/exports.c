// The C functions of Apple's libraries, and the controls for tests.
#include "metal_standin/system/gpu.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static uint64_t lookup_count;

EXPORT void* sel_registerName(const char* name) {
  lock();
  ++lookup_count;
  selector_t* selector = find_selector(name);
  unlock();
  return selector;
}

EXPORT object_t* objc_getClass(const char* name) {
  lock();
  ++lookup_count;
  owner_t* owner = find_owner(name);
  require(owner->is_class, "%s is a protocol, not a class", name);
  require(owner->macos <= machine()->macos, "the class %s is too new for this macOS", name);
  if (!owner->class_object) {
    owner->class_object = create(name, 0, NULL);
    owner->class_object->is_class = true;
  }
  unlock();
  return owner->class_object;
}

EXPORT object_t* objc_retain(object_t* object) {
  if (!object) return NULL;
  lock();
  ++message_count;
  check_object(object, NULL, "retain");
  hand_over(retain(object));
  unlock();
  return object;
}

static void release_held(object_t* object, const char* owner) {
  lock();
  ++message_count;
  check_object(object, owner, "release");
  require_pool("release");
  take_back(object);
  release(object);
  unlock();
}

EXPORT void objc_release(object_t* object) {
  if (object) release_held(object, NULL);
}

EXPORT void* objc_autoreleasePoolPush(void) { return push_pool(); }

EXPORT void objc_autoreleasePoolPop(void* pool) {
  lock();
  pop_pool(pool);
  unlock();
}

EXPORT object_t* dispatch_data_create(const void* bytes, size_t size, object_t* queue,
                                      const block_t* destructor) {
  require(!queue && !destructor, "the stand-in plays only dispatch data that is copied");
  lock();
  object_t* data = hand_over(new_bytes("dispatch_data_t", bytes, size));
  unlock();
  return data;
}

EXPORT void dispatch_release(object_t* data) { release_held(data, "dispatch_data_t"); }

#ifndef STANDIN_WITHOUT_DEVICE_LIST
EXPORT object_t* MTLCopyAllDevices(void) {
  lock();
  object_t* devices = hand_over(copy_all_devices());
  unlock();
  return devices;
}
#endif

EXPORT object_t* MTLCreateSystemDefaultDevice(void) {
  lock();
#ifndef STANDIN_WITHOUT_DEVICE_LIST
  object_t* listed = copy_all_devices();
  require(
      count_of(listed) == 0,
      "MTLCreateSystemDefaultDevice can give nil, or wake a discrete GPU: use MTLCopyAllDevices");
  release(listed);
#endif
  object_t* device = hand_over(copy_default_device());
  unlock();
  return device;
}

EXPORT bool MPSSupportsMTLDevice(const object_t* device) {
  lock();
  check_object(device, "MTLDevice", "MPSSupportsMTLDevice");
  bool is_supported = !is_paravirtual(device);
  unlock();
  return is_supported;
}

// Controls ----------------------------------------------------------------------------------------

static uint64_t sent(const char* selector) {
  lock();
  uint64_t count = selector ? find_selector(selector)->sent : message_count;
  unlock();
  return count;
}

static uint64_t last_argument(const char* selector) {
  lock();
  uint64_t argument = find_selector(selector)->last_argument;
  unlock();
  return argument;
}

static uint64_t lookups(void) {
  lock();
  uint64_t count = lookup_count;
  unlock();
  return count;
}

static void fail_next(const char* error, int64_t underlying_code) {
  lock();
  next_failure = error;
  next_underlying_code = underlying_code;
  unlock();
}

static void refuse_next(const char* selector) {
  lock();
  find_selector(selector)->refuses_next = true;
  unlock();
}

static void pause_gpu(bool is_paused) {
  lock();
  gpu_is_paused = is_paused;
  announce_change();
  unlock();
}

EXPORT const standin_controls_t standin_controls = {
    sent, last_argument, lookups, held_references, fail_next, refuse_next, pause_gpu, log_late};
