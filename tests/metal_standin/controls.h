// What a test can ask of the stand-in, through its symbol `standin_controls`.
#ifndef GALVAN_TESTS_METAL_STANDIN_CONTROLS_H
#define GALVAN_TESTS_METAL_STANDIN_CONTROLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The status with which the stand-in ends a process that has broken a rule.
#define STANDIN_EXIT_STATUS 86

typedef struct standin_controls_t {
  // How often a selector was sent, or for NULL all messages, retains and releases.
  uint64_t (*sent)(const char* selector);
  // The first argument of the latest such message.
  uint64_t (*last_argument)(const char* selector);
  // Calls of sel_registerName and objc_getClass.
  uint64_t (*lookups)(void);
  // References that the program holds, after giving other threads a moment to drop theirs.
  size_t (*held_references)(void);
  // The next command buffer to run fails with the MTLCommandBufferError of this name, and with an
  // underlying error unless its code is 0.
  void (*fail_next)(const char* error, int64_t underlying_code);
  // The next message with this selector gives nil.
  void (*refuse_next)(const char* selector);
  // While paused, no command buffer starts.
  void (*pause)(bool is_paused);
  // Gives the handler that was last added to a log state one more message, as Metal may at any
  // time.
  void (*log_late)(const char* message);
} standin_controls_t;

#endif  // GALVAN_TESTS_METAL_STANDIN_CONTROLS_H
