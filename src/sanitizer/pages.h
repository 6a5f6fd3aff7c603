// Zeroed address space, which costs memory only where it is touched.
#ifndef GALVAN_SANITIZER_PAGES_H
#define GALVAN_SANITIZER_PAGES_H

#include <errno.h>
#include <sys/mman.h>

#include "base/status.h"

static inline void* gv_pages_reserve(size_t size) {
  void* pages =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return NULL;
#ifdef MADV_NOHUGEPAGE
  if (size > 2 << 20) madvise(pages, size, MADV_NOHUGEPAGE);
#endif
  return pages;
}

// For a stretch that will probably be used throughout.
static inline void gv_pages_expect(void* start, size_t size) {
#ifdef MADV_HUGEPAGE
  enum { HUGE_PAGE = 2 << 20 };
  size_t skipped = -(uintptr_t)start % HUGE_PAGE;
  if (size < skipped + HUGE_PAGE) return;
  madvise((char*)start + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
  (void)start, (void)size;
#endif
}

static inline void gv_pages_release(void* pages, size_t size) {
  if (pages) munmap(pages, size);
}

static inline galvan_status_t gv_pages_exhausted(void) {
  return gv_status_from_errno(ENOMEM, "the sanitizer cannot map its memory");
}

#endif  // GALVAN_SANITIZER_PAGES_H
