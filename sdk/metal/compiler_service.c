// The two calls of Apple's private MTLCompiler framework by which programs turn source into the
// bytes of a library.
#include "metal/libraries.h"

enum { COMPILE_REQUEST = 13 };

// The source and then the flags follow it, each with a final NUL.
typedef struct request_t {
  uint64_t source_size, flags_size;
} request_t;

// Any warnings, and then the library, follow it.
typedef struct reply_t {
  uint64_t unused;
  uint32_t size, warnings_size;
} reply_t;

static galvan_status_t compile(const char* bytes, size_t size, galvan_blob_t* out_bundle) {
  request_t request = {0};
  if (size >= sizeof request) memcpy(&request, bytes, sizeof request);
  if (size < sizeof request ||
      !sdk_fits(request.source_size, request.flags_size, size - sizeof request)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the compiler's request is cut short");
  }
  const char* source = bytes + sizeof request;
  static const char safe[] = "-fno-fast-math";
  bool is_safe = memmem(source + request.source_size, request.flags_size, safe, strlen(safe));
  galvan_library_t* library;
  GALVAN_TRY(
      galvan_library_create(NULL, source, strnlen(source, request.source_size),
                            GALVAN_OPTIONS(galvan_library_options_t, .path = "program_source",
                                           .math = is_safe ? GALVAN_MATH_SAFE : GALVAN_MATH_FAST),
                            &library));
  galvan_status_t status = galvan_library_check(library);
  if (!status) status = galvan_bundle_write(&library, 1, NULL, 0, out_bundle);
  galvan_library_release(library);
  return status;
}

// The service has no state.
RT_EXPORT(void*, MTLCodeGenServiceCreate, const char* name) {
  (void)name;
  return ns_shared(&NSObject_class);
}

RT_EXPORT(void, MTLCodeGenServiceBuildRequest, void* service, void* unused, int kind,
          const char* request, size_t size, id handler) {
  (void)service, (void)unused;
  SDK_REQUIRE(kind == COMPILE_REQUEST, "Galvan's SDK does not have the compiler's request %d",
              kind);
  galvan_blob_t bundle = {0};
  galvan_status_t status = compile(request, size, &bundle);
  NSData* reply =
      ns_data_append(RT_NEW(NSData), &(reply_t){.size = sizeof(reply_t)}, sizeof(reply_t));
  ns_data_append(ns_data_append(ns_data_append(reply, "MTLB", 4), bundle.data, bundle.size), "ENDT",
                 4);
  RT_BLOCK(handler, int, void*, size_t, const char*)
  (handler, status ? 2 : 0, status ? NULL : reply->bytes, status ? 0 : reply->length,
   status ? galvan_status_message(status) : NULL);
  objc_release(reply);
  galvan_blob_free(&bundle);
  galvan_status_free(status);
}
