#include "hal/bundle.h"

#include "base/memory.h"

#define MAGIC "\x89GALVAN\n"
#define MAGIC_SIZE 8
#define FORMAT_VERSION 1
#define NUMBER_SIZE 8

enum { SECTION_SOURCE = 1, SECTION_BINARY = 2 };

// Writing -----------------------------------------------------------------------------------------

static void store_number(char* at, uint64_t value) {
  for (size_t i = 0; i < NUMBER_SIZE; i++) at[i] = (char)(value >> (8 * i));
}

static void write_number(gv_text_t* out, uint64_t value) {
  char bytes[NUMBER_SIZE];
  store_number(bytes, value);
  gv_text_append(out, bytes, sizeof bytes);
}

static void write_bytes(gv_text_t* out, const void* data, size_t size) {
  write_number(out, size);
  gv_text_append(out, data, size);
}

static void write_string(gv_text_t* out, const char* text) { write_bytes(out, text, strlen(text)); }

// Returns where the section's contents start, for end_section to fill in their size.
static size_t begin_section(gv_text_t* out, uint64_t kind) {
  write_number(out, kind);
  write_number(out, 0);
  return out->size;
}

static void end_section(gv_text_t* out, size_t start) {
  if (!out->failed) store_number(out->data + start - NUMBER_SIZE, out->size - start);
}

void gv_bundle_begin(gv_text_t* bundle) {
  gv_text_append(bundle, MAGIC, MAGIC_SIZE);
  write_number(bundle, FORMAT_VERSION);
  write_string(bundle, galvan_version());
}

void gv_bundle_add_source(gv_text_t* bundle, const gv_unit_t* unit) {
  size_t start = begin_section(bundle, SECTION_SOURCE);
  write_number(bundle, unit->math);
  write_number(bundle, unit->debug);
  write_number(bundle, unit->define_count);
  for (size_t i = 0; i < unit->define_count; i++) write_string(bundle, unit->defines[i]);
  write_number(bundle, unit->file_count);
  for (size_t i = 0; i < unit->file_count; i++) {
    write_string(bundle, unit->files[i]->path);
    write_bytes(bundle, unit->files[i]->text, unit->files[i]->size);
  }
  const gv_preprocessed_t* source = gv_module_source(unit->module);
  write_number(bundle, source->inclusion_count);
  for (size_t i = 0; i < source->inclusion_count; i++) {
    write_number(bundle, gv_unit_file_index(unit, source->inclusions[i].includer));
    write_string(bundle, source->inclusions[i].name);
    write_number(bundle, gv_unit_file_index(unit, source->inclusions[i].file));
  }
  end_section(bundle, start);
}

void gv_bundle_add_binary(gv_text_t* bundle, const gv_bundled_t* binary) {
  size_t start = begin_section(bundle, SECTION_BINARY);
  write_bytes(bundle, &binary->key, sizeof binary->key);
  write_string(bundle, binary->name);
  write_string(bundle, binary->backend);
  write_string(bundle, binary->arch);
  write_bytes(bundle, binary->data, binary->size);
  end_section(bundle, start);
}

galvan_status_t gv_bundle_finish(gv_text_t* bundle, galvan_blob_t* out_bundle) {
  gv_digest_t checksum = gv_digest_of(bundle->data, bundle->size);
  gv_text_append(bundle, &checksum, sizeof checksum);
  return gv_text_finish(bundle, out_bundle);
}

// Reading -----------------------------------------------------------------------------------------

// After a failure every read gives zeros, so that the result needs checking only once.
typedef struct reader_t {
  gv_arena_t* arena;
  const char* at;
  size_t left;
  bool is_malformed;
  bool is_out_of_memory;
} reader_t;

static const char* take(reader_t* reader, uint64_t size) {
  reader->is_malformed |= size > reader->left;
  if (reader->is_malformed || reader->is_out_of_memory) return NULL;
  reader->left -= size;
  reader->at += size;
  return reader->at - size;
}

static uint64_t read_number(reader_t* reader, uint64_t maximum) {
  const char* bytes = take(reader, NUMBER_SIZE);
  uint64_t value = 0;
  for (size_t i = 0; bytes && i < NUMBER_SIZE; i++) value |= (uint64_t)(uint8_t)bytes[i] << (8 * i);
  reader->is_malformed |= value > maximum;
  return reader->is_malformed ? 0 : value;
}

static const char* read_bytes(reader_t* reader, size_t* out_size) {
  size_t size = read_number(reader, reader->left);
  const char* bytes = take(reader, size);
  const char* copy = bytes ? gv_arena_copy(reader->arena, bytes, size) : NULL;
  reader->is_out_of_memory |= bytes && !copy;
  *out_size = copy ? size : 0;
  return copy ? copy : "";
}

static const char* read_string(reader_t* reader) {
  size_t size;
  return read_bytes(reader, &size);
}

// Gives `count` zeroed elements, or sets it to 0 and gives NULL.
static void* allocate(reader_t* reader, size_t* count, size_t element_size) {
  void* elements = gv_arena_allocate_array(reader->arena, *count, element_size);
  reader->is_out_of_memory |= !elements;
  if (!elements) *count = 0;
  return elements;
}

static void* read_array(reader_t* reader, size_t* out_count, size_t element_size) {
  *out_count = read_number(reader, reader->left / NUMBER_SIZE);
  return allocate(reader, out_count, element_size);
}

static void read_source(reader_t* reader, gv_preprocess_input_t* source) {
  galvan_library_options_t* options = allocate(reader, &(size_t){1}, sizeof *options);
  if (!options) return;
  options->math = (galvan_math_t)read_number(reader, GALVAN_MATH_SAFE);
  options->debug = read_number(reader, 1);
  const char** defines = read_array(reader, &options->define_count, sizeof *defines);
  for (size_t i = 0; i < options->define_count; i++) defines[i] = read_string(reader);
  options->defines = defines;

  size_t file_count;
  gv_source_file_t* files = read_array(reader, &file_count, sizeof *files);
  for (size_t i = 0; i < file_count; i++) {
    files[i].path = read_string(reader);
    files[i].text = read_bytes(reader, &files[i].size);
  }
  reader->is_malformed |= file_count == 0;
  if (file_count == 0) return;
  options->path = files[0].path;

  size_t count;
  gv_inclusion_t* inclusions = read_array(reader, &count, sizeof *inclusions);
  for (size_t i = 0; i < count; i++) {
    inclusions[i].includer = &files[read_number(reader, file_count - 1)];
    inclusions[i].name = read_string(reader);
    inclusions[i].file = &files[read_number(reader, file_count - 1)];
  }
  *source =
      (gv_preprocess_input_t){files[0].text, files[0].size, options, false, inclusions, count};
}

static void read_binary(reader_t* reader, gv_bundled_t* binary) {
  size_t key_size;
  const char* key = read_bytes(reader, &key_size);
  reader->is_malformed |= key_size != sizeof binary->key;
  if (key_size == sizeof binary->key) memcpy(&binary->key, key, key_size);
  binary->name = read_string(reader);
  binary->backend = read_string(reader);
  binary->arch = read_string(reader);
  binary->data = read_bytes(reader, &binary->size);
}

// Counts the sections of each kind in `bundle`, and reads them if it has the arrays for them.
static void read_sections(reader_t* reader, gv_bundle_t* bundle) {
  bundle->source_count = bundle->binary_count = 0;
  while (reader->left > 0 && !reader->is_malformed && !reader->is_out_of_memory) {
    uint64_t kind = read_number(reader, SECTION_BINARY);
    size_t size = read_number(reader, reader->left);
    reader_t section = {reader->arena, take(reader, size), size};
    reader->is_malformed |= kind == 0;
    if (reader->is_malformed) return;
    size_t index = kind == SECTION_SOURCE ? bundle->source_count++ : bundle->binary_count++;
    if (!bundle->sources) continue;
    if (kind == SECTION_SOURCE) read_source(&section, &bundle->sources[index]);
    if (kind == SECTION_BINARY) read_binary(&section, &bundle->binaries[index]);
    reader->is_malformed |= section.is_malformed || section.left > 0;
    reader->is_out_of_memory |= section.is_out_of_memory;
  }
}

bool gv_bundle_is_one(const char* data, size_t size) {
  // A damaged magic should still be reported as a damaged bundle, and no source starts so.
  return size > 0 && data[0] == MAGIC[0] && memcmp(data, MAGIC, GV_MIN(size, 2)) == 0;
}

static galvan_status_t corrupt(const char* reason) {
  return galvan_status_create(GALVAN_DATA_LOSS, "the bundle is corrupt: %s; build it again",
                              reason);
}

galvan_status_t gv_bundle_read(gv_arena_t* arena, const char* data, size_t size,
                               gv_bundle_t* out_bundle) {
  if (size < MAGIC_SIZE + NUMBER_SIZE + sizeof(gv_digest_t)) return corrupt("it is truncated");
  size -= sizeof(gv_digest_t);
  gv_digest_t checksum = gv_digest_of(data, size);
  if (memcmp(&checksum, data + size, sizeof checksum) != 0 ||
      memcmp(data, MAGIC, MAGIC_SIZE) != 0) {
    return corrupt("its checksum does not match, so it is truncated or damaged");
  }
  reader_t reader = {arena, data + MAGIC_SIZE, size - MAGIC_SIZE};
  uint64_t version = read_number(&reader, UINT64_MAX);
  const char* writer = read_string(&reader);
  if (version != FORMAT_VERSION) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the bundle has format version %ju, from Galvan %.32s; this Galvan "
                                "reads version %d",
                                (uintmax_t)version, writer, FORMAT_VERSION);
  }
  gv_bundle_t bundle = {0};
  reader_t counter = reader;
  read_sections(&counter, &bundle);
  bundle.sources = allocate(&reader, &bundle.source_count, sizeof *bundle.sources);
  bundle.binaries = allocate(&reader, &bundle.binary_count, sizeof *bundle.binaries);
  read_sections(&reader, &bundle);
  if (reader.is_out_of_memory) return gv_out_of_memory();
  if (reader.is_malformed) return corrupt("its contents are malformed");
  *out_bundle = bundle;
  return NULL;
}
