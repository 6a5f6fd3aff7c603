// Declarations of the kinds that candle, PyTorch, uzu and ThunderMittens ship.
// RUN: test o=zeros:2 given=5 --threads 1 --expect o=7,0
#include "../syntax/check.h"

struct Ranked {
  int rank;
  static const constant Ranked last;
};
const constant Ranked Ranked::last = {9};

template <class T>
struct Boxed {
  T value;
};
template <class T>
struct _numeric_limits_impl<Boxed<T>> {
  static constexpr Boxed<T> max() { return {numeric_limits<T>::max()}; }
};

// A temporary is in `thread` memory, so only one of these can take it.
int space(const thread float2&) { return 0; }
int space(const device float2&) { return 1; }
int space(const threadgroup float2&) { return 2; }
int space(constant float2&) { return 3; }

kernel void test(device int* o, device const int* given) {
  CHECK(Ranked::last.rank == 9);
  CHECK(numeric_limits<Boxed<short>>::max().value == 32767);
  CHECK(space({1, 2}) == 0 && space(*(device float2*)o) == 1);
  thread const device int* rows[1] = {given};
  CHECK(*rows[0] == 5);
  CHECK(is_same_v<metal::nullptr_t, decltype(nullptr)>);
  constant char* name = __func__;
  CHECK(name[0] == 't' && sizeof(__func__) == 5);
  int4 v = int4(1, 2, 3, 4);
  v.wzy[*given - 4] = 7;
  CHECK(v.z == 7 && v.wx[*given - 4] == 1);
}
