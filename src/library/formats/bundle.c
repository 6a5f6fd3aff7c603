#include "library/formats/bundle.h"

#include "base/memory.h"

#define MAGIC "\x89GALVAN\n"
enum { MAGIC_SIZE = 8 };
enum { FORMAT_VERSION = 1 };

enum { SECTION_SOURCE = 1, SECTION_BINARY = 2 };

// Writing -----------------------------------------------------------------------------------------

// Returns where the section's contents start, for end_section to fill in their size.
static size_t begin_section(gv_text_t* out, uint64_t kind) {
  gv_write_number(out, kind);
  gv_write_number(out, 0);
  return out->size;
}

static void end_section(gv_text_t* out, size_t start) {
  if (!out->failed) gv_wire_store(out->data + start - GV_WIRE_NUMBER_SIZE, out->size - start);
}

void gv_bundle_begin(gv_text_t* bundle) {
  gv_text_append(bundle, MAGIC, MAGIC_SIZE);
  gv_write_number(bundle, FORMAT_VERSION);
  gv_write_string(bundle, galvan_version());
}

void gv_bundle_add_source(gv_text_t* bundle, const gv_snapshot_t* source) {
  gv_write_number(bundle, SECTION_SOURCE);
  gv_write_bytes(bundle, source->bytes.data, source->bytes.size);
}

void gv_bundle_add_binary(gv_text_t* bundle, const gv_bundled_t* binary) {
  size_t start = begin_section(bundle, SECTION_BINARY);
  gv_write_bytes(bundle, &binary->key, sizeof binary->key);
  gv_write_string(bundle, binary->name);
  gv_write_string(bundle, binary->backend);
  gv_write_string(bundle, binary->arch);
  gv_write_bytes(bundle, binary->data, binary->size);
  end_section(bundle, start);
}

galvan_status_t gv_bundle_finish(gv_text_t* bundle, galvan_blob_t* out_bundle) {
  gv_digest_t checksum = gv_digest_of(bundle->data, bundle->size);
  gv_text_append(bundle, &checksum, sizeof checksum);
  return gv_text_finish(bundle, out_bundle);
}

// Reading -----------------------------------------------------------------------------------------

static void read_binary(gv_reader_t* reader, gv_bundled_t* binary) {
  size_t key_size;
  const char* key = gv_read_bytes(reader, &key_size);
  reader->is_malformed |= key_size != sizeof binary->key;
  if (key_size == sizeof binary->key) memcpy(&binary->key, key, key_size);
  binary->name = gv_read_string(reader);
  binary->backend = gv_read_string(reader);
  binary->arch = gv_read_string(reader);
  binary->data = gv_read_bytes(reader, &binary->size);
}

// Counts the sections of each kind in `bundle`, and reads them if it has the arrays for them.
static void read_sections(gv_reader_t* reader, gv_bundle_t* bundle) {
  bundle->source_count = bundle->binary_count = 0;
  while (reader->left > 0 && !reader->is_malformed && !reader->is_out_of_memory) {
    uint64_t kind = gv_read_number(reader, SECTION_BINARY);
    size_t size = gv_read_number(reader, reader->left);
    gv_reader_t section = {reader->arena, gv_read_raw(reader, size), size};
    reader->is_malformed |= kind == 0;
    if (reader->is_malformed) return;
    size_t index = kind == SECTION_SOURCE ? bundle->source_count++ : bundle->binary_count++;
    if (!bundle->sources) continue;
    if (kind == SECTION_SOURCE) gv_snapshot_read(&section, &bundle->sources[index]);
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
  if (size < MAGIC_SIZE + GV_WIRE_NUMBER_SIZE + sizeof(gv_digest_t))
    return corrupt("it is truncated");
  size -= sizeof(gv_digest_t);
  gv_digest_t checksum = gv_digest_of(data, size);
  if (memcmp(&checksum, data + size, sizeof checksum) != 0 ||
      memcmp(data, MAGIC, MAGIC_SIZE) != 0) {
    return corrupt("its checksum does not match, so it is truncated or damaged");
  }
  gv_reader_t reader = {arena, data + MAGIC_SIZE, size - MAGIC_SIZE};
  uint64_t version = gv_read_number(&reader, UINT64_MAX);
  const char* writer = gv_read_string(&reader);
  if (version != FORMAT_VERSION) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "the bundle has format version %ju, from Galvan %.32s; this Galvan "
                                "reads version %d",
                                (uintmax_t)version, writer, FORMAT_VERSION);
  }
  gv_bundle_t bundle = {0};
  gv_reader_t counter = reader;
  read_sections(&counter, &bundle);
  bundle.sources = gv_reader_allocate(&reader, &bundle.source_count, sizeof *bundle.sources);
  bundle.binaries = gv_reader_allocate(&reader, &bundle.binary_count, sizeof *bundle.binaries);
  read_sections(&reader, &bundle);
  if (reader.is_out_of_memory) return gv_out_of_memory();
  if (reader.is_malformed) return corrupt("its contents are malformed");
  *out_bundle = bundle;
  return NULL;
}
