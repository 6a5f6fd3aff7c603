// os_log and assert. Each hands the host one record, whose layout src/msl/report.h describes.
#pragma once

namespace __galvan {

struct record_writer {
  static constexpr unsigned capacity = 512;
  unsigned char bytes[capacity];
  unsigned used;

  explicit record_writer(char kind) : used(1) { bytes[0] = kind; }

  // What does not fit is cut short. A record that has lost something takes nothing more.
  void put(const char* text) {
    if (used + 2 > capacity) return;
    bytes[used++] = 's';
    while (*text && used + 1 < capacity) bytes[used++] = *text++;
    bytes[used++] = 0;
  }

  void put_number(char tag, unsigned long bits) {
    if (used < capacity) bytes[used++] = tag;
    for (int i = 0; i < 8 && used < capacity; ++i) bytes[used++] = (unsigned char)(bits >> 8 * i);
  }

  template <class T>
  void put(T value) {
    if constexpr (__vector::shape<T>::is_vector) {
      for (int i = 0; i < T::__width; ++i) put(value[i]);
    } else if constexpr (same<T, char*>) {
      put(static_cast<const char*>(value));
    } else if constexpr (is_in<T, floating_categories>) {
      put_number('f', bits_of_float(value));
    } else {
      put_number('i', (unsigned long)value);
    }
  }
};

template <class... Item>
__attribute__((noinline)) void send_record(char kind, Item... items) {
  record_writer writer(kind);
  (writer.put(items), ...);
  report(writer.bytes, writer.used);
}

template <class Line>
[[noreturn]] __GALVAN_INLINE void fail_assertion(const char* file, Line line,
                                                 const char* condition) {
  send_record('A', line, file, condition);
  trap();
}

}  // namespace __galvan

#define __GALVAN_LOG_METHOD(name)                              \
  template <class... Argument>                                 \
  void name(const char* format, Argument... arguments) const { \
    __galvan::send_record('L', format, arguments...);          \
  }

namespace metal {

// The host's callback gets every level, and neither the subsystem nor the category.
struct os_log {
  constexpr os_log(const char*, const char*) {}
  __GALVAN_LOG_METHOD(log)
  __GALVAN_LOG_METHOD(log_debug)
  __GALVAN_LOG_METHOD(log_info)
  __GALVAN_LOG_METHOD(log_error)
  __GALVAN_LOG_METHOD(log_fault)
};

constexpr os_log os_log_default("", "");

}  // namespace metal
