// What the sanitizer knows of textures: which texels have been written, and where a byte lies.
#ifndef GALVAN_SANITIZER_TEXTURES_H
#define GALVAN_SANITIZER_TEXTURES_H

#include "base/text.h"
#include "galvan/backend.h"

// Keeps the marks in the texture's `state`. A texture over a buffer has none, and counts as
// written.
galvan_status_t gv_texel_marks_create(galvan_backend_texture_t* texture);
void gv_texel_marks_destroy(const galvan_backend_texture_t* texture);

// The byte that says whether the texel at `address` has been written, or NULL.
unsigned char* gv_texel_mark(const galvan_backend_texture_t* texture, uintptr_t address);

// Follows the copy of one row.
void gv_texel_marks_copy(const galvan_backend_texel_copy_t* copy, const char* source,
                         const char* target);

// Writes "pixel (3, 4)" or the like.
void gv_texel_describe(gv_text_t* text, const galvan_backend_texture_t* texture, uintptr_t address);

#endif  // GALVAN_SANITIZER_TEXTURES_H
