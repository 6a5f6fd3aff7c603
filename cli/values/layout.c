#include "values/layout.h"

#include <inttypes.h>

#include "support/memory.h"

static void add_run(cli_layout_t* layout, galvan_scalar_t scalar, uint64_t offset, uint64_t count) {
  if (count == 0) return;
  cli_run_t* last = layout->run_count ? &layout->runs[layout->run_count - 1] : NULL;
  layout->scalar = !last || layout->scalar == scalar ? scalar : GALVAN_SCALAR_NONE;
  layout->scalar_count += count;
  if (last && last->scalar == scalar &&
      last->offset + last->count * galvan_scalar_size(scalar) == offset) {
    last->count += count;
    return;
  }
  layout->runs = cli_grow(layout->runs, layout->run_count, sizeof(cli_run_t));
  layout->runs[layout->run_count++] = (cli_run_t){scalar, offset, count};
}

static void add_type(cli_layout_t* layout, const galvan_type_t* type, uint64_t offset);

static void add_members(cli_layout_t* layout, const galvan_type_t* type, uint64_t offset) {
  uint64_t end = 0;
  for (uint32_t i = 0; i < type->count; ++i) {
    const galvan_member_t* member = type->members[i];
    if (member->offset < end) continue;  // Another view of a union.
    add_type(layout, member->type, offset + member->offset);
    end = member->offset + member->type->size;
  }
}

static void add_type(cli_layout_t* layout, const galvan_type_t* type, uint64_t offset) {
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR: add_run(layout, type->scalar, offset, 1); break;
    case GALVAN_TYPE_VECTOR: add_run(layout, type->scalar, offset, type->count); break;
    case GALVAN_TYPE_TEXTURE:
    case GALVAN_TYPE_SAMPLER:
    case GALVAN_TYPE_POINTER: add_run(layout, GALVAN_SCALAR_UINT64, offset, 1); break;
    case GALVAN_TYPE_STRUCT: add_members(layout, type, offset); break;
    case GALVAN_TYPE_MATRIX:
    case GALVAN_TYPE_ARRAY:
      for (uint32_t i = 0; i < type->count; ++i) {
        add_type(layout, type->element, offset + i * type->element->size);
      }
      break;
    default: add_run(layout, GALVAN_SCALAR_UINT8, offset, type->size); break;
  }
}

cli_layout_t cli_layout_of_type(const galvan_type_t* type) {
  cli_layout_t layout = {.name = type ? type->name : "void"};
  layout.size = type && type->size ? type->size : 1;
  if (type && type->kind != GALVAN_TYPE_OPAQUE) add_type(&layout, type, 0);
  layout.is_untyped = layout.scalar_count == 0;
  if (layout.is_untyped) add_run(&layout, GALVAN_SCALAR_UINT8, 0, layout.size);
  return layout;
}

cli_layout_t cli_layout_of_scalar(galvan_scalar_t scalar) {
  cli_layout_t layout = {.name = galvan_scalar_name(scalar), .size = galvan_scalar_size(scalar)};
  add_run(&layout, scalar, 0, 1);
  return layout;
}

cli_cursor_t cli_cursor(const cli_layout_t* layout, uint64_t size) {
  return (cli_cursor_t){.layout = layout, .size = size};
}

bool cli_cursor_next(cli_cursor_t* cursor) {
  const cli_layout_t* layout = cursor->layout;
  if (cursor->scalar != GALVAN_SCALAR_NONE) ++cursor->index;
  if (cursor->taken == layout->runs[cursor->run].count) {
    cursor->taken = 0;
    if (++cursor->run == layout->run_count) {
      cursor->run = 0;
      cursor->element_offset += layout->size;
    }
  }
  const cli_run_t* run = &layout->runs[cursor->run];
  size_t size = galvan_scalar_size(run->scalar);
  cursor->scalar = run->scalar;
  cursor->offset = cursor->element_offset + run->offset + cursor->taken++ * size;
  return cursor->offset + size <= cursor->size;
}

const char* cli_type_path(const galvan_type_t* type, uint64_t offset) {
  if (!type) return "";
  if (type->kind == GALVAN_TYPE_VECTOR) {
    return cli_format("[%" PRIu64 "]", offset / galvan_scalar_size(type->scalar));
  }
  if (type->kind == GALVAN_TYPE_ARRAY || type->kind == GALVAN_TYPE_MATRIX) {
    uint64_t size = type->element->size;
    return cli_format("[%" PRIu64 "]%s", offset / size,
                      cli_type_path(type->element, offset % size));
  }
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; ++i) {
    const galvan_member_t* member = type->members[i];
    if (offset < member->offset || offset >= member->offset + member->type->size) continue;
    return cli_format(".%s%s", member->name, cli_type_path(member->type, offset - member->offset));
  }
  return "";
}
