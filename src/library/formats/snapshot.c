#include "library/formats/snapshot.h"

#include "base/memory.h"
#include "facts/versions.h"

enum { STD_STEP = 256 };  // One number holds the math mode and the language version.

// The main file, then each file that it includes, once.
typedef struct files_t {
  const gv_source_file_t** items;
  size_t count;
} files_t;

// Adds the file if it is new.
static size_t index_of(files_t* files, const gv_source_file_t* file) {
  size_t index = 0;
  while (index < files->count && files->items[index] != file) index++;
  if (index == files->count) files->items[files->count++] = file;
  return index;
}

static void write_files(gv_text_t* out, const gv_preprocessed_t* source, files_t* files) {
  index_of(files, source->main_file);
  for (size_t i = 0; i < source->inclusion_count; i++) {
    index_of(files, source->inclusions[i].includer);
    index_of(files, source->inclusions[i].file);
  }
  gv_write_number(out, files->count);
  for (size_t i = 0; i < files->count; i++) {
    gv_write_string(out, files->items[i]->path);
    gv_write_bytes(out, files->items[i]->text, files->items[i]->size);
  }
  gv_write_number(out, source->inclusion_count);
  for (size_t i = 0; i < source->inclusion_count; i++) {
    gv_write_number(out, index_of(files, source->inclusions[i].includer));
    gv_write_string(out, source->inclusions[i].name);
    gv_write_number(out, index_of(files, source->inclusions[i].file));
  }
}

galvan_status_t gv_snapshot_take(const galvan_library_options_t* options,
                                 const gv_preprocessed_t* source, gv_snapshot_t* out_snapshot) {
  files_t files = {gv_allocate_array(2 * source->inclusion_count + 1, sizeof(void*))};
  if (!files.items) return gv_out_of_memory();
  gv_text_t out = {0};
  gv_write_number(&out, options->math + STD_STEP * (uint64_t)options->std);
  gv_write_number(&out, options->debug);
  gv_write_number(&out, options->define_count);
  for (size_t i = 0; i < options->define_count; i++) gv_write_string(&out, options->defines[i]);
  write_files(&out, source, &files);
  gv_free(files.items);
  GALVAN_TRY(gv_text_finish(&out, &out_snapshot->bytes));
  out_snapshot->digest = gv_digest_of(out_snapshot->bytes.data, out_snapshot->bytes.size);
  return NULL;
}

void gv_snapshot_read(gv_reader_t* reader, gv_preprocess_input_t* out_input) {
  galvan_library_options_t* options = gv_reader_allocate(reader, &(size_t){1}, sizeof *options);
  if (!options) return;
  uint64_t modes = gv_read_number(reader, UINT32_MAX);
  options->math = (galvan_math_t)(modes % STD_STEP);
  options->std = (galvan_std_t)(modes / STD_STEP);
  reader->is_malformed |=
      options->math > GALVAN_MATH_SAFE || (options->std && !gv_std_name(options->std));
  options->debug = gv_read_number(reader, 1);
  const char** defines = gv_read_list(reader, &options->define_count, sizeof *defines);
  for (size_t i = 0; i < options->define_count; i++) defines[i] = gv_read_string(reader);
  options->defines = defines;

  size_t file_count;
  gv_source_file_t* files = gv_read_list(reader, &file_count, sizeof *files);
  for (size_t i = 0; i < file_count; i++) {
    files[i].path = gv_read_string(reader);
    files[i].text = gv_read_bytes(reader, &files[i].size);
  }
  reader->is_malformed |= file_count == 0;
  if (file_count == 0) return;
  options->path = files[0].path;

  size_t count;
  gv_inclusion_t* inclusions = gv_read_list(reader, &count, sizeof *inclusions);
  for (size_t i = 0; i < count; i++) {
    inclusions[i].includer = &files[gv_read_number(reader, file_count - 1)];
    inclusions[i].name = gv_read_string(reader);
    inclusions[i].file = &files[gv_read_number(reader, file_count - 1)];
  }
  *out_input = (gv_preprocess_input_t){.text = files[0].text,
                                       .size = files[0].size,
                                       .options = options,
                                       .recorded = inclusions,
                                       .recorded_count = count};
}
