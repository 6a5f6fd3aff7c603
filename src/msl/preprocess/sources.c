#include "msl/preprocess/sources.h"

#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/strings.h"

// The place that remembers the file known by `key`. Valid until the next call.
static gv_source_t** remembered(gv_sources_t* sources, const char* key) {
  size_t index = gv_msl_intern(sources->context, key, strlen(key))->index;
  while (sources->by_key.count <= index) GV_LIST_PUSH(sources->context, &sources->by_key, NULL);
  return &sources->by_key.items[index];
}

static size_t normalise_line_ends(char* text, size_t size) {
  char* out = memchr(text, '\r', size);
  if (!out) return size;
  for (const char* at = out; at < text + size; at++) {
    if (at[0] == '\r' && at[1] == '\n') continue;
    *out++ = (char)(*at == '\r' ? '\n' : *at);
  }
  *out = '\0';
  return (size_t)(out - text);
}

// `text` is in the arena already.
static gv_source_t* adopt(gv_sources_t* sources, const char* path, char* text, size_t size) {
  gv_msl_context_t* context = sources->context;
  if (!text) gv_msl_throw(context, gv_out_of_memory());
  if (gv_starts_with(text, "\xFF\xFE") || gv_starts_with(text, "\xFE\xFF")) {
    gv_msl_fail(context, GALVAN_COMPILE_ERROR, NULL, "'%s' is UTF-16; save it as UTF-8", path);
  }
  if (gv_starts_with(text, "\xEF\xBB\xBF")) {
    text += 3;
    size -= 3;
  }
  size = normalise_line_ends(text, size);
  gv_source_t* source = gv_msl_allocate(context, 1, sizeof *source);
  source->file = (gv_source_file_t){gv_msl_format(context, "%s", path), text, size};
  source->spliced = gv_splice_lines(context, text, size);
  source->number = sources->count++;
  return source;
}

static void count_size(gv_sources_t* sources, const char* path, uint64_t size) {
  if (size > GV_MSL_MAX_SOURCE_BYTES - sources->total_size) {
    gv_msl_fail(sources->context, GALVAN_OUT_OF_RANGE, NULL,
                "'%s' takes the source past the limit of %zu MiB", path,
                GV_MSL_MAX_SOURCE_BYTES >> 20);
  }
  sources->total_size += size;
}

gv_source_t* gv_sources_add(gv_sources_t* sources, const char* path, const char* text,
                            size_t size) {
  count_size(sources, path, size);
  return adopt(sources, path, gv_arena_copy(&sources->context->arena, text, size), size);
}

// Loads text that lies in memory, once for each `identity`.
static gv_source_t* add_once(gv_sources_t* sources, const void* identity, const char* path,
                             const char* text, size_t size) {
  gv_source_t** known = remembered(sources, gv_msl_format(sources->context, "@%p", identity));
  if (!*known) *known = gv_sources_add(sources, path, text, size);
  return *known;
}

gv_source_t* gv_sources_main(gv_sources_t* sources) {
  const gv_preprocess_input_t* input = sources->input;
  const char* path = input->options->path ? input->options->path : "<source>";
  gv_source_t* source = gv_sources_add(sources, path, input->text, input->size);
  return source;
}

gv_source_t* gv_sources_defines(gv_sources_t* sources) {
  const galvan_library_options_t* options = sources->input->options;
  gv_text_t* text = &sources->context->scratch;
  text->size = 0;
  for (size_t i = 0; i < options->define_count; i++) {
    const char* define = options->defines[i];
    if (strpbrk(define, "\r\n") || gv_ends_with(define, "\\")) {
      gv_msl_fail(sources->context, GALVAN_INVALID_ARGUMENT, NULL,
                  "the define '%s' must be one line", define);
    }
    int name_length = (int)strcspn(define, "=");
    gv_text_format(text, "#define %.*s %s\n", name_length, define,
                   define[name_length] ? define + name_length + 1 : "1");
  }
  if (text->failed) gv_msl_throw(sources->context, gv_out_of_memory());
  return gv_sources_add(sources, "<defines>", gv_text_get(text), text->size);
}

static gv_source_t* find_builtin(gv_sources_t* sources, const char* path) {
  const gv_embedded_file_t* file = gv_embedded_find(path);
  gv_source_t* source = file ? add_once(sources, file, path, file->text, file->size) : NULL;
  if (source) source->file.is_builtin = true;
  return source;
}

static gv_source_t* find_in_memory(gv_sources_t* sources, const char* name) {
  const galvan_library_options_t* options = sources->input->options;
  for (size_t i = 0; i < options->header_count; i++) {
    const galvan_header_t* header = &options->headers[i];
    if (strcmp(header->name, name) != 0) continue;
    return add_once(sources, header, name, header->text, strlen(header->text));
  }
  return NULL;
}

// A file reached by two paths is loaded once, which is what `#pragma once` needs.
static gv_source_t* find_on_disk(gv_sources_t* sources, const char* path, const gv_token_t* at) {
  gv_msl_context_t* context = sources->context;
  struct stat info;
  if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return NULL;
  gv_source_t** known = remembered(
      sources, gv_msl_format(context, "@%jx:%jx", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino));
  if (*known) return *known;
  const galvan_library_options_t* options = sources->input->options;
  if (options->on_include) options->on_include(options->on_include_user_data, path);
  count_size(sources, path, (uint64_t)info.st_size);
  galvan_blob_t contents;
  galvan_status_t status = gv_file_read(path, GV_MSL_MAX_SOURCE_BYTES, &contents);
  if (status) {
    gv_msl_throw(context,
                 galvan_status_annotate(status, "included at %s:%u", at->file->path, at->line));
  }
  size_t size = contents.size;
  char* text = gv_arena_copy(&context->arena, contents.data, size);
  galvan_blob_free(&contents);
  *known = adopt(sources, path, text, size);
  return *known;
}

// `name` in the folder of `includer`.
static char* path_beside(gv_msl_context_t* context, const gv_source_t* includer, const char* name) {
  const char* path = includer->file.path;
  const char* slash = name[0] == '/' ? NULL : strrchr(path, '/');
  return gv_msl_format(context, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

// Removes "./" and "folder/../", for the names that no file system resolves.
static char* simplify(char* path) {
  char* out = path;
  const char* root = path;  // After the leading "../"s, which have no folder to remove.
  for (const char* at = path; *at;) {
    size_t length = strcspn(at, "/");
    length += at[length] == '/';
    if (gv_starts_with(at, "../") && out > root) {
      for (out--; out > root && out[-1] != '/';) out--;
    } else if (!gv_starts_with(at, "./")) {
      if (gv_starts_with(at, "../")) root += length;
      memmove(out, at, length);
      out += length;
    }
    at += length;
  }
  *out = '\0';
  return path;
}

static gv_source_t* find_recorded(gv_sources_t* sources, const gv_inclusion_t* wanted) {
  for (size_t i = 0; i < sources->input->recorded_count; i++) {
    const gv_inclusion_t* known = &sources->input->recorded[i];
    if (strcmp(known->name, wanted->name) == 0 &&
        strcmp(known->includer->path, wanted->includer->path) == 0) {
      return add_once(sources, known->file, known->file->path, known->file->text,
                      known->file->size);
    }
  }
  return NULL;
}

static gv_source_t* find_users_file(gv_sources_t* sources, const gv_source_t* includer,
                                    const char* name, const gv_token_t* header) {
  gv_msl_context_t* context = sources->context;
  const galvan_library_options_t* options = sources->input->options;
  bool looks_beside = header->atom->text[0] == '"' || name[0] == '/';
  gv_source_t* found = NULL;
  if (looks_beside) found = find_in_memory(sources, simplify(path_beside(context, includer, name)));
  if (!found) found = find_in_memory(sources, name);
  if (!found && looks_beside) {
    found = find_on_disk(sources, path_beside(context, includer, name), header);
  }
  for (size_t i = 0; !found && i < options->include_directory_count; i++) {
    const char* folder = *options->include_directories[i] ? options->include_directories[i] : ".";
    const char* slash = gv_ends_with(folder, "/") ? "" : "/";
    found = find_on_disk(sources, gv_msl_format(context, "%s%s%s", folder, slash, name), header);
  }
  return found;
}

static gv_source_t* search(gv_sources_t* sources, const gv_source_t* includer,
                           const gv_token_t* header) {
  gv_msl_context_t* context = sources->context;
  const char* name =
      gv_msl_format(context, "%.*s", (int)header->atom->length - 2, header->atom->text + 1);
  gv_source_t* found = NULL;
  if (includer->file.is_builtin) {
    found = find_builtin(sources, simplify(path_beside(context, includer, name)));
    if (!found) found = find_builtin(sources, gv_msl_format(context, "stdlib/%s", name));
  } else {
    gv_inclusion_t inclusion = {&includer->file, header->atom->text};
    found = sources->input->recorded ? find_recorded(sources, &inclusion)
                                     : find_users_file(sources, includer, name, header);
    inclusion.file = found ? &found->file : NULL;
    if (found) GV_LIST_PUSH(context, &sources->inclusions, inclusion);
  }
  return found ? found : find_builtin(sources, gv_msl_format(context, "stdlib/include/%s", name));
}

gv_source_t* gv_sources_find(gv_sources_t* sources, const gv_source_t* includer,
                             const gv_token_t* header) {
  const char* key = gv_msl_format(sources->context, "@%zu%s", includer->number, header->atom->text);
  gv_source_t* found = *remembered(sources, key);
  if (!found) found = search(sources, includer, header);
  *remembered(sources, key) = found;
  return found;
}
