// add.m in C++, calling Metal as metal-cpp does: through objc_msgSend, cast to each method's type.
//
//   galvan sdk clang++ add.cpp -framework Foundation -framework Metal -o add
#include <objc/message.h>

#include <cstdio>

extern "C" id MTLCreateSystemDefaultDevice();

namespace {

template <class Result = id, class... Arguments>
Result send(const void* receiver, const char* selector, Arguments... arguments) {
  auto* call = reinterpret_cast<Result (*)(const void*, SEL, Arguments...)>(objc_msgSend);
  return call(receiver, sel_registerName(selector), arguments...);
}

id string(const char* text) {
  return send(objc_getClass("NSString"), "stringWithUTF8String:", text);
}

struct Size {
  size_t width, height, depth;
};

const char* const source = R"(
  kernel void add(device const float* a, device const float* b, device float* sum,
                  uint i [[thread_position_in_grid]]) { sum[i] = a[i] + b[i]; })";

// What a method whose name begins with "new" returns is the caller's. The pool takes it over.
id own(id object) { return send(object, "autorelease"); }

bool add(id device) {
  id error = nullptr;
  id library =
      own(send(device, "newLibraryWithSource:options:error:", string(source), nullptr, &error));
  id function = own(send(library, "newFunctionWithName:", string("add")));
  id pipeline =
      function ? own(send(device, "newComputePipelineStateWithFunction:error:", function, &error))
               : nullptr;
  if (!pipeline) {
    if (error)
      std::fprintf(stderr, "%s\n", send<const char*>(send(error, "description"), "UTF8String"));
    return false;
  }

  const float a[] = {1, 2, 3, 4}, b[] = {10, 20, 30, 40};
  id sum = own(send(device, "newBufferWithLength:options:", sizeof a, size_t{0}));
  id commands = send(own(send(device, "newCommandQueue")), "commandBuffer");
  id encoder = send(commands, "computeCommandEncoder");
  send<void>(encoder, "setComputePipelineState:", pipeline);
  send<void>(encoder, "setBytes:length:atIndex:", a, sizeof a, size_t{0});
  send<void>(encoder, "setBytes:length:atIndex:", b, sizeof b, size_t{1});
  send<void>(encoder, "setBuffer:offset:atIndex:", sum, size_t{0}, size_t{2});
  send<void>(encoder, "dispatchThreads:threadsPerThreadgroup:", Size{4, 1, 1}, Size{4, 1, 1});
  send<void>(encoder, "endEncoding");
  send<void>(commands, "commit");
  send<void>(commands, "waitUntilCompleted");

  const float* result = send<const float*>(sum, "contents");
  std::printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
  return !send(commands, "error");
}

}  // namespace

int main() {
  id pool = send(objc_getClass("NSAutoreleasePool"), "new");
  bool is_done = add(own(MTLCreateSystemDefaultDevice()));
  send<void>(pool, "drain");
  return is_done ? 0 : 1;
}
