#include "library/formats/metallib.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"
#include "library/formats/binary.h"

enum { HEADER_SIZE = 88, LEAST_FUNCTION_SIZE = 8, NEWEST_AIR = 2, MAX_PART_SIZE = 256 << 20 };

typedef struct section_t {
  uint64_t offset, size;
} section_t;

typedef struct header_t {
  char start[16];
  uint64_t file_size;
  section_t functions, metadata, private_metadata, bitcode;
} header_t;
_Static_assert(sizeof(header_t) == HEADER_SIZE, "the header has no padding");

static bool starts_with(const char* data, size_t size, const char magic[4]) {
  return size >= 4 && memcmp(data, magic, 4) == 0;
}

bool gv_metallib_is_one(const char* data, size_t size) { return starts_with(data, size, "MTLB"); }

bool gv_air_is_one(const char* data, size_t size) {
  return starts_with(data, size, "\xde\xc0\x17\x0b") || starts_with(data, size, "BC\xc0\xde");
}

static galvan_status_t damaged(const char* what) {
  return galvan_status_create(GALVAN_DATA_LOSS, "the .metallib is damaged: %s", what);
}

static galvan_status_t truncated(void) {
  return galvan_status_create(GALVAN_DATA_LOSS, "the .metallib is truncated");
}

static galvan_status_t read_part(const gv_metallib_t* file, section_t part, gv_arena_t* arena,
                                 const char** out_bytes) {
  if (part.offset > file->size || part.size > file->size - part.offset) return truncated();
  if (part.size > MAX_PART_SIZE) return damaged("one of its parts is too large");
  char* bytes = file->data ? NULL : gv_arena_allocate(arena, part.size + 1);
  *out_bytes = file->data ? file->data + part.offset : bytes;
  if (!*out_bytes) return gv_out_of_memory();
  for (uint64_t done = 0; bytes && done < part.size;) {
    ssize_t count =
        pread(file->descriptor, bytes + done, part.size - done, (off_t)(part.offset + done));
    if (count == 0) return truncated();
    if (count < 0 && errno != EINTR)
      return gv_status_from_errno(errno, "cannot read the .metallib");
    done += GV_MAX(count, 0);
  }
  return NULL;
}

// Tags --------------------------------------------------------------------------------------------

static uint64_t read_integer(gv_reader_t* reader, size_t size) {
  uint64_t value = 0;
  const char* bytes = gv_read_raw(reader, size);
  if (bytes) memcpy(&value, bytes, size);
  return value;
}

static const char* read_name(gv_reader_t* reader) {
  const char* name = gv_read_raw(reader, reader->at ? strnlen(reader->at, reader->left) + 1 : 1);
  return name ? name : "";
}

// Gives the next tag's four letters and its contents, or NULL after the last.
static const char* read_tag(gv_reader_t* reader, gv_reader_t* out_contents) {
  const char* tag = gv_read_raw(reader, 4);
  if (!tag || memcmp(tag, "ENDT", 4) == 0) return NULL;
  size_t size = read_integer(reader, 2);
  *out_contents = (gv_reader_t){reader->arena, gv_read_raw(reader, size), size};
  return out_contents->at ? tag : NULL;
}

// From Metal's MTLDataType, in which a scalar's vectors follow it.
static bool describe_type(uint64_t type, galvan_constant_info_t* constant) {
  static const uint8_t firsts[] = {
      [GALVAN_SCALAR_FLOAT32] = 3, [GALVAN_SCALAR_FLOAT16] = 16, [GALVAN_SCALAR_INT32] = 29,
      [GALVAN_SCALAR_UINT32] = 33, [GALVAN_SCALAR_INT16] = 37,   [GALVAN_SCALAR_UINT16] = 41,
      [GALVAN_SCALAR_INT8] = 45,   [GALVAN_SCALAR_UINT8] = 49,   [GALVAN_SCALAR_BOOL] = 53,
      [GALVAN_SCALAR_INT64] = 81,  [GALVAN_SCALAR_UINT64] = 85,  [GALVAN_SCALAR_BFLOAT16] = 121,
  };
  for (size_t scalar = 1; scalar < GV_COUNT(firsts); scalar++) {
    if (type - firsts[scalar] >= 4) continue;
    constant->scalar = (galvan_scalar_t)scalar;
    constant->count = (uint32_t)(type - firsts[scalar]) + 1;
  }
  return constant->count;
}

static galvan_status_t read_constants(gv_reader_t* tag, galvan_kernel_info_t* info) {
  size_t count = read_integer(tag, 2);
  if (count > tag->left) return damaged("it has more function constants than bytes");
  const galvan_constant_info_t** list = gv_arena_allocate_array(tag->arena, count, sizeof *list);
  galvan_constant_info_t* items = gv_arena_allocate_array(tag->arena, count, sizeof *items);
  if (!list || !items) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) {
    items[i].name = read_name(tag);
    if (!describe_type(read_integer(tag, 1), &items[i])) return damaged("a constant has no type");
    items[i].index = (uint32_t)read_integer(tag, 2);
    items[i].is_optional = !read_integer(tag, 1);
    list[i] = &items[i];
  }
  info->constants = list;
  info->constant_count = (uint32_t)count;
  return tag->is_malformed ? damaged("a list of constants ends early") : NULL;
}

static galvan_status_t read_metadata(gv_reader_t section, uint64_t offset,
                                     galvan_kernel_info_t* info) {
  gv_read_raw(&section, offset);
  read_integer(&section, 4);
  gv_reader_t contents;
  for (const char* tag; (tag = read_tag(&section, &contents));) {
    if (memcmp(tag, "CNST", 4) == 0) GALVAN_TRY(read_constants(&contents, info));
  }
  return section.is_malformed ? damaged("a function's metadata ends early") : NULL;
}

static const char* stage_of(uint64_t type) {
  static const char* const stages[] = {"vertex", "fragment",     NULL,   "plain", "visible",
                                       "extern", "intersection", "mesh", "object"};
  return type < GV_COUNT(stages) ? stages[type] : "unknown";
}

static galvan_status_t read_function(gv_reader_t* list, gv_reader_t metadata, section_t bitcode,
                                     gv_air_function_t* function) {
  read_integer(list, 4);
  uint64_t metadata_offset = UINT64_MAX, offset = UINT64_MAX, version = 0;
  gv_reader_t contents;
  for (const char* tag; (tag = read_tag(list, &contents));) {
    if (memcmp(tag, "NAME", 4) == 0) function->info.name = read_name(&contents);
    if (memcmp(tag, "TYPE", 4) == 0) function->info.stage = stage_of(read_integer(&contents, 1));
    if (memcmp(tag, "HASH", 4) == 0) function->digest = gv_read_raw(&contents, sizeof(gv_digest_t));
    if (memcmp(tag, "MDSZ", 4) == 0) function->size = read_integer(&contents, 8);
    if (memcmp(tag, "VERS", 4) == 0) version = read_integer(&contents, 2);
    if (memcmp(tag, "OFFT", 4) == 0) {
      metadata_offset = read_integer(&contents, 8);
      read_integer(&contents, 8);
      offset = read_integer(&contents, 8);
    }
    list->is_malformed |= contents.is_malformed;
  }
  if (list->is_malformed || !function->info.name) return damaged("its list of functions is broken");
  if (version > NEWEST_AIR) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "'%s' is in AIR %u, and Galvan reads up to AIR %d",
                                function->info.name, (unsigned)version, NEWEST_AIR);
  }
  if (offset > bitcode.size || function->size > bitcode.size - offset || !function->size) {
    return damaged("a function lies outside its code");
  }
  function->offset = bitcode.offset + offset;
  return read_metadata(metadata, metadata_offset, &function->info);
}

galvan_status_t gv_metallib_list(gv_metallib_t* file, gv_arena_t* arena) {
  header_t header;
  const char* bytes = NULL;
  GALVAN_TRY(read_part(file, (section_t){0, sizeof header}, arena, &bytes));
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it takes a new error for success.
  memcpy(&header, bytes, sizeof header);
  if (header.file_size > file->size || header.bitcode.offset > file->size ||
      header.bitcode.size > file->size - header.bitcode.offset) {
    return truncated();
  }
  // The list's size leaves out its count.
  header.functions.size = GV_MIN(header.functions.size, UINT32_MAX) + 4;
  gv_reader_t list = {arena, NULL, header.functions.size};
  gv_reader_t metadata = {arena, NULL, header.metadata.size};
  GALVAN_TRY(read_part(file, header.functions, arena, &list.at));
  GALVAN_TRY(read_part(file, header.metadata, arena, &metadata.at));
  size_t count = read_integer(&list, 4);
  if (count > list.left / LEAST_FUNCTION_SIZE) return damaged("it has more functions than bytes");
  file->functions = gv_arena_allocate_array(arena, count, sizeof *file->functions);
  if (!file->functions) return gv_out_of_memory();
  size_t constant_count = 0;
  for (; file->function_count < count; file->function_count++) {
    gv_air_function_t* function = &file->functions[file->function_count];
    GALVAN_TRY(read_function(&list, metadata, header.bitcode, function));
    constant_count += function->info.constant_count;
    if (constant_count > file->size) return damaged("its functions share their metadata");
  }
  return NULL;
}

galvan_status_t gv_metallib_bitcode(const gv_metallib_t* file, const gv_air_function_t* function,
                                    gv_arena_t* arena, const char** out_bitcode) {
  GALVAN_TRY(read_part(file, (section_t){function->offset, function->size}, arena, out_bitcode));
  if (!function->digest) return NULL;
  gv_digest_t digest = gv_digest_of(*out_bitcode, function->size);
  if (memcmp(&digest, function->digest, sizeof digest) == 0) return NULL;
  return damaged("this function's code does not match its checksum");
}

// The compiler's list -----------------------------------------------------------------------------

void gv_air_write_function(gv_text_t* list, const galvan_kernel_info_t* info) {
  gv_write_string(list, info->name);
  gv_write_string(list, info->stage);
  gv_write_number(list, info->constant_count);
  for (size_t i = 0; i < info->constant_count; i++)
    gv_write_constant_info(list, info->constants[i]);
}

galvan_status_t gv_air_read_list(gv_metallib_t* file, gv_arena_t* arena, galvan_blob_t list) {
  gv_reader_t reader = {arena, list.data, list.size};
  file->functions = gv_read_list(&reader, &file->function_count, sizeof *file->functions);
  for (size_t i = 0; i < file->function_count; i++) {
    galvan_kernel_info_t info = {gv_read_string(&reader)};
    const char* stage = gv_read_string(&reader);
    size_t count;
    const galvan_constant_info_t** constants = gv_read_list(&reader, &count, sizeof *constants);
    for (size_t j = 0; j < count; j++) constants[j] = gv_read_constant_info(&reader);
    info.stage = stage && *stage ? stage : NULL;
    info.constants = constants;
    info.constant_count = (uint32_t)count;
    file->functions[i] = (gv_air_function_t){info, 0, file->size};
  }
  return gv_reader_finish(&reader, "the compiler's list");
}
