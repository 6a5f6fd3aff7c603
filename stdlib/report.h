// <metal_logging> and assert. Each hands the host one record, as src/library/formats/report.h
// describes.
#pragma once

namespace __galvan {

struct record_writer {
  static constexpr constant uint capacity = 512;
  uchar bytes[capacity];
  uint used;

  explicit record_writer(char kind) : used(1) { bytes[0] = kind; }

  void note_loss() { bytes[0] |= 'a' - 'A'; }

  // What does not fit is cut short. A record that has lost something takes nothing more.
  template <class Char>
  void put(Char* text) {
    if (used + 2 > capacity) return note_loss();
    bytes[used++] = 's';
#pragma nounroll
    while (*text && used + 1 < capacity) bytes[used++] = *text++;
    bytes[used++] = 0;
    if (*text) note_loss();
  }

  void put_number(char tag, ulong bits) {
    if (used + 9 > capacity) note_loss();
    if (used < capacity) bytes[used++] = tag;
#pragma nounroll
    for (int i = 0; i < 8 && used < capacity; ++i) bytes[used++] = uchar(bits >> 8 * i);
  }

  template <class T>
  void put(T value) {
    if constexpr (width_of < T >> 0) {
      for (int i = 0; i < width_of<T>; ++i) put(element_of<T>(value[i]));
    } else if constexpr (is_floating<T>) {
      put_number('f', bits_of(value));
    } else {
      put_number('i', ulong(value));
    }
  }
};

template <class... Item>
void send_record(char kind, Item... items) {
  record_writer writer(kind);
  (writer.put(items), ...);
  report(writer.bytes, writer.used);
}

template <class Char>
void fail_assertion(Char* file, int line, Char* condition) {
  send_record('A', line, thread_position(0), thread_position(1), thread_position(2), file,
              condition);
  trap();
}

}  // namespace __galvan

#define __GALVAN_LOG_METHOD(name, space)                                \
  template <class... Argument>                                          \
  void name(constant char* format, Argument... arguments) const space { \
    __galvan::send_record('L', format, arguments...);                   \
  }
#define __GALVAN_LOG_METHODS(space)     \
  __GALVAN_LOG_METHOD(log, space)       \
  __GALVAN_LOG_METHOD(log_debug, space) \
  __GALVAN_LOG_METHOD(log_info, space)  \
  __GALVAN_LOG_METHOD(log_error, space) \
  __GALVAN_LOG_METHOD(log_fault, space)

namespace metal {

// The host's callback gets every level, and neither the subsystem nor the category.
struct os_log {
  constexpr os_log(constant char*, constant char*) {}
  __GALVAN_LOG_METHODS(thread)
  __GALVAN_LOG_METHODS(constant)
};

constexpr constant os_log os_log_default("", "");

}  // namespace metal
