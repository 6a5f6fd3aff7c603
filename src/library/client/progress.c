#include "library/client/progress.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/thread.h"

#define CLEAR_LINE "\r\033[K"
#define SECOND_NS UINT64_C(1000000000)

// A job in the shell's background must leave the terminal alone.
static bool is_watched(void) {
  const char* setting = getenv("GALVAN_PROGRESS");
  if ((setting && strcmp(setting, "0") == 0) || !isatty(STDERR_FILENO)) return false;
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground <= 0 || foreground == getpgrp();
}

galvan_status_t gv_progress_show(int channel, const char* kernel, uint64_t deadline_ns) {
  if (!is_watched()) return NULL;
  galvan_status_t status = NULL;
  uint64_t start = gv_now_ns(), shown = 0;
  while (!status && gv_time_until(deadline_ns) &&
         poll(&(struct pollfd){channel, POLLIN}, 1, GV_INTERRUPT_SLICE_MS) <= 0) {
    status = gv_interrupt_check();
    if ((gv_now_ns() - start) / SECOND_NS == shown) continue;
    dprintf(STDERR_FILENO, CLEAR_LINE "galvan: compiling %.48s: %d s", kernel ? kernel : "a source",
            (int)++shown);
  }
  if (shown) dprintf(STDERR_FILENO, CLEAR_LINE);
  return status;
}
