// Circular, doubly linked lists whose links lie inside their elements.
#ifndef GALVAN_BASE_LIST_H
#define GALVAN_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

// A list's head, or an element's link. A link of all zeros is in no list.
typedef struct gv_link_t {
  struct gv_link_t* next;
  struct gv_link_t* previous;
} gv_link_t;

// The `type` whose `member` is `link`.
#define GV_ELEMENT(link, type, member) ((type*)(void*)((char*)(link)-offsetof(type, member)))

static inline void gv_list_init(gv_link_t* list) { list->next = list->previous = list; }

static inline bool gv_list_is_empty(const gv_link_t* list) { return list->next == list; }

static inline void gv_list_append(gv_link_t* list, gv_link_t* link) {
  link->next = list;
  link->previous = list->previous;
  list->previous->next = link;
  list->previous = link;
}

// Does nothing to a link that is in no list.
static inline void gv_list_remove(gv_link_t* link) {
  if (!link->next) return;
  link->next->previous = link->previous;
  link->previous->next = link->next;
  link->next = link->previous = NULL;
}

#endif  // GALVAN_BASE_LIST_H
