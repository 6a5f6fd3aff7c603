// galvan-redirect ARCHIVE OPTIONS HOOKS.o... -- CLANG.a...: the build's step that lets hooks see
// every call.
//
// The linker's --wrap misses a call from the object file that defines the function, because the
// call names the function's section and not its symbol. ARCHIVE gets a copy of each member of
// CLANG.a that has such a call of a hooked function, with the call naming the symbol. OPTIONS gets
// the linker's options.
#include <ar.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"

#define WRAP_PREFIX "__wrap_"

typedef struct object_t {
  char* bytes;
  Elf64_Shdr* sections;
  size_t section_count;
  const Elf64_Sym* symbols;
  size_t symbol_count;
  const char* names;
} object_t;

static object_t read_object(char* bytes) {
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)bytes;
  object_t object = {bytes, (Elf64_Shdr*)(bytes + header->e_shoff), header->e_shnum};
  for (size_t i = 0; i < object.section_count; i++) {
    const Elf64_Shdr* section = &object.sections[i];
    if (section->sh_type != SHT_SYMTAB) continue;
    object.symbols = (const Elf64_Sym*)(bytes + section->sh_offset);
    object.symbol_count = section->sh_size / sizeof(Elf64_Sym);
    object.names = bytes + object.sections[section->sh_link].sh_offset;
  }
  return object;
}

static galvan_status_t list_hooks(const char* path, gv_map_t* hooks, gv_text_t* options) {
  galvan_blob_t file;
  GALVAN_TRY(gv_file_read(path, SIZE_MAX, &file));
  object_t object = read_object(file.data);
  for (size_t i = 0; i < object.symbol_count; i++) {
    const char* name = object.names + object.symbols[i].st_name;
    if (ELF64_ST_BIND(object.symbols[i].st_info) != STB_GLOBAL) continue;
    if (!gv_starts_with(name, WRAP_PREFIX)) continue;
    name += strlen(WRAP_PREFIX);
    if (!gv_map_put(hooks, name, strlen(name), file.data)) return gv_out_of_memory();
    gv_text_format(options, "--wrap=%s\n", name);
  }
  return NULL;
}

// A call's addend is 0, or on x86-64 takes off the size of its own operand.
static bool is_call_of(const object_t* object, const Elf64_Rela* relocation,
                       const Elf64_Sym* function) {
  const Elf64_Sym* target = &object->symbols[ELF64_R_SYM(relocation->r_info)];
  int64_t offset = (int64_t)(target->st_value - function->st_value) + relocation->r_addend;
  return target->st_shndx == function->st_shndx && target->st_value == function->st_value &&
         (offset == 0 || offset == -4);
}

static void redirect_calls(const object_t* object, size_t function) {
  for (size_t i = 0; i < object->section_count; i++) {
    const Elf64_Shdr* section = &object->sections[i];
    if (section->sh_type != SHT_RELA) continue;
    if (!(object->sections[section->sh_info].sh_flags & SHF_EXECINSTR)) continue;
    Elf64_Rela* relocations = (Elf64_Rela*)(object->bytes + section->sh_offset);
    for (Elf64_Rela* at = relocations; at < relocations + section->sh_size / sizeof *at; at++) {
      if (!is_call_of(object, at, &object->symbols[function])) continue;
      at->r_info = ELF64_R_INFO(function, ELF64_R_TYPE(at->r_info));
    }
  }
}

// Returns whether the object defines a hooked function.
static bool redirect_object(char* bytes, const gv_map_t* hooks) {
  object_t object = read_object(bytes);
  bool is_hooked = false;
  for (size_t i = 0; i < object.symbol_count; i++) {
    const char* name = object.names + object.symbols[i].st_name;
    if (object.symbols[i].st_shndx == SHN_UNDEF || !gv_map_get(hooks, name, strlen(name))) continue;
    redirect_calls(&object, i);
    is_hooked = true;
  }
  return is_hooked;
}

static void append_member(gv_text_t* archive, const char* bytes, size_t size) {
  gv_text_format(archive, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, "hooked.o/", 0, 0, 0, 644, size);
  gv_text_append(archive, bytes, size);
  if (size % 2) gv_text_char(archive, '\n');
}

static galvan_status_t redirect_archive(const char* path, const gv_map_t* hooks, gv_text_t* out) {
  galvan_blob_t file;
  GALVAN_TRY(gv_file_read(path, SIZE_MAX, &file));
  for (size_t at = SARMAG; at + sizeof(struct ar_hdr) < file.size;) {
    const struct ar_hdr* header = (const struct ar_hdr*)((char*)file.data + at);
    size_t size = strtoul(header->ar_size, NULL, 10);
    char* aligned = malloc(size);
    if (!aligned) return gv_out_of_memory();
    memcpy(aligned, header + 1, size);
    bool is_object = size > sizeof(Elf64_Ehdr) && memcmp(aligned, ELFMAG, SELFMAG) == 0;
    if (is_object && redirect_object(aligned, hooks)) append_member(out, aligned, size);
    free(aligned);
    at += sizeof *header + gv_align_up(size, 2);
  }
  galvan_blob_free(&file);
  return NULL;
}

static galvan_status_t run(int argc, char** argv) {
  gv_map_t hooks = {0};
  gv_text_t archive = {0};
  gv_text_t options = {0};
  gv_text_string(&archive, ARMAG);
  int next = 3;
  for (; next < argc && strcmp(argv[next], "--") != 0; next++) {
    GALVAN_TRY(list_hooks(argv[next], &hooks, &options));
  }
  if (next >= argc) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "usage: galvan-redirect ARCHIVE OPTIONS HOOKS.o... -- CLANG.a...");
  }
  while (++next < argc) GALVAN_TRY(redirect_archive(argv[next], &hooks, &archive));
  if (archive.failed || options.failed) return gv_out_of_memory();
  GALVAN_TRY(gv_file_write(argv[1], gv_text_get(&archive), archive.size));
  return gv_file_write(argv[2], gv_text_get(&options), options.size);
}

int main(int argc, char** argv) {
  galvan_status_t status = run(argc, argv);
  if (status) fprintf(stderr, "%s\n", galvan_status_message(status));
  return status != NULL;
}
