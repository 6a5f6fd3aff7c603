// The files of one translation: finding them, loading each once, and recording what was found.
#ifndef GALVAN_MSL_PREPROCESS_SOURCES_H
#define GALVAN_MSL_PREPROCESS_SOURCES_H

#include "msl/preprocess/lexer.h"
#include "msl/preprocess/preprocess.h"

typedef struct gv_source_t {
  gv_source_file_t file;  // Without a byte order mark, and with every line ending as "\n".
  gv_spliced_t spliced;
  size_t number;  // In the order of loading.
  bool is_once;   // It has `#pragma once`, or was named by `#import`.
  bool was_read;
  const gv_atom_t* guard;  // The macro of the `#ifndef` that surrounds all of it.
} gv_source_t;

typedef struct gv_sources_t {
  gv_msl_context_t* context;
  const gv_preprocess_input_t* input;
  GV_LIST(gv_source_t*) by_key;  // Indexed by the atom that spells a file's identity or a search.
  GV_LIST(gv_inclusion_t) inclusions;
  size_t count;
  size_t total_size;
} gv_sources_t;

// Copies text that is no file's.
gv_source_t* gv_sources_add(gv_sources_t* sources, const char* path, const char* text, size_t size);

gv_source_t* gv_sources_main(gv_sources_t* sources);

// The options' defines, as `#define` lines.
gv_source_t* gv_sources_defines(gv_sources_t* sources);

// The file that `header`, spelled with its quotes or brackets, names in `includer`, or NULL.
gv_source_t* gv_sources_find(gv_sources_t* sources, const gv_source_t* includer,
                             const gv_token_t* header);

#endif  // GALVAN_MSL_PREPROCESS_SOURCES_H
