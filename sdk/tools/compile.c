// `galvan-cc` and `galvan-c++`: clang, with the SDK's flags, and with Apple's own flags translated.
#include <unistd.h>

#include "tools/tools.h"

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

// Apple's linker takes each with a value, directly or through clang. They mean nothing for ELF.
#define MACH_O_FLAGS "-undefined -install_name -current_version -compatibility_version"

// It passes over the commands of any SDK, which stand in for these.
static char* find_program(const char* name) {
  const char* path = getenv("PATH");
  for (char *rest = sdk_format("%s", path ? path : ""), *folder; (folder = strsep(&rest, ":"));) {
    char* program = sdk_format("%s/%s", *folder ? folder : ".", name);
    if (access(program, X_OK) == 0 && access(sdk_format("%s/galvan-cc", folder), F_OK) != 0)
      return program;
  }
  return NULL;
}

const char* tool_find_clang(void) {
  const char* clang = getenv("GALVAN_SDK_CLANG");
  if (clang && *clang) {
    const char* program = strchr(clang, '/') ? clang : find_program(clang);
    if (!program) tool_fail("GALVAN_SDK_CLANG names '%s', which is not on the PATH", clang);
    return program;
  }
  for (int version = NEWEST_CLANG; version >= OLDEST_CLANG; version--) {
    if ((clang = find_program(sdk_format("clang-%d", version)))) return clang;
  }
  if ((clang = find_program("clang"))) return clang;
  tool_fail(
      "the SDK needs clang %d or later; install the package clang, or name one in GALVAN_SDK_CLANG",
      OLDEST_CLANG);
}

// Its headers lie beside clang's own folder, or with the system's.
static void require_libcxx(const char* clang) {
  char* real = realpath(clang, NULL);
  if (!real || !tool_is(strrchr(real, '/') + 1, "clang*")) return;
  *strrchr(real, '/') = '\0';
  if (access(sdk_format("%s/../include/c++/v1/vector", real), F_OK) == 0 ||
      access("/usr/include/c++/v1/vector", F_OK) == 0)
    return;
  const char* version = strrchr(clang, '-');
  version = version && !strchr(version, '/') ? version : "";
  tool_fail(
      "C++ for Apple's systems needs libc++; install the packages libc++%s-dev and libc++abi%s-dev",
      version, version);
}

void tool_add_compile_flags(tool_words_t* words) {
  TOOL_ADD(words, "-fblocks", ("-fobjc-runtime=macosx-" SDK_MACOS_VERSION), "-isystem",
           sdk_format("%s/include", tool_root));
}

// The system's unwinder comes before the one that libc++ brings, as a mixture of the two crashes.
void tool_add_link_flags(tool_words_t* words) {
  const char* folder = sdk_format("%s/lib", tool_root);
  TOOL_ADD(words, sdk_format("-L%s", folder), "-Xlinker", "-rpath", "-Xlinker", folder,
           "-lgalvan-metal", "-Wl,--push-state,--no-as-needed,-lgcc_s,--pop-state", "-pthread",
           "-ldl", "-lm");
}

// Every framework that the SDK has is in its one library.
static void check_framework(const char* name) {
  if (access(sdk_format("%s/lib/lib%s.so", tool_root, name), F_OK) != 0)
    tool_fail("the SDK does not have the framework '%s'", name);
}

// `@FILE` stands for the words in that file.
static void take_linker_word(tool_words_t* words, const char* word) {
  if (word[0] != '@' || tool_is(word, "@loader_path* @executable_path* @rpath*")) {
    TOOL_ADD(words, word);
    return;
  }
  for (char* rest = tool_read(word + 1, &(size_t){0}); (word = strsep(&rest, " \t\r\n"));) {
    if (*word) TOOL_ADD(words, word);
  }
}

// Takes the linker's words from a run of -Wl and -Xlinker flags, and moves to the last of those.
static tool_words_t take_linker_words(char*** next) {
  tool_words_t words = {0};
  for (;; ++*next) {
    if (tool_is(**next, "-Xlinker")) {
      take_linker_word(&words, tool_value(next));
    } else {
      char* list = sdk_format("%s", **next + strlen("-Wl,"));
      while (list) take_linker_word(&words, strsep(&list, ","));
    }
    if (!(*next)[1] || !tool_is((*next)[1], "-Wl,* -Xlinker")) break;
  }
  SDK_APPEND(words, NULL);
  return words;
}

static void add_linker_words(tool_words_t* words, tool_words_t given) {
  for (char** next = (char**)given.items; *next; next++) {
    const char* word = *next;
    if (tool_is(word, "-framework -weak_framework")) {
      check_framework(tool_value(&next));
    } else if (tool_is(word, "-force_load")) {
      TOOL_ADD(words, "-Wl,--whole-archive", tool_value(&next), "-Wl,--no-whole-archive");
    } else if (tool_is(word, "-U " MACH_O_FLAGS)) {
      tool_value(&next);
    } else if (tool_is(word, "@loader_path* @executable_path*")) {
      TOOL_ADD(words, "-Xlinker", sdk_format("$ORIGIN%s", word + strcspn(word, "/")));
    } else if (!tool_is(word,
                        "-dead_strip -ObjC -search_paths_first -headerpad_max_install_names "
                        "-no_warn_duplicate_libraries")) {
      TOOL_ADD(words, "-Xlinker", word);
    }
  }
}

int tool_compile(char** arguments, bool is_cxx) {
  tool_words_t words = {0}, copies = {0};
  TOOL_ADD(&words, tool_find_clang(), "-Qunused-arguments");
  if (is_cxx) require_libcxx(words.items[0]);
  if (is_cxx) TOOL_ADD(&words, "--driver-mode=g++");
  TOOL_ADD(&words, "-stdlib=libc++");
  tool_add_compile_flags(&words);
  bool links = true, has_input = false;
  for (char** next = arguments; *next; next++) {
    const char* word = *next;
    const char* copy = NULL;
    links &= !tool_is(word, "-c -S -E -M -MM -fsyntax-only -r");
    has_input |= word[0] != '-' || !word[1];
    if (tool_is(word, "-framework -weak_framework")) {
      check_framework(tool_value(&next));
    } else if (tool_is(word, "-arch -isysroot " MACH_O_FLAGS)) {
      tool_value(&next);
    } else if (tool_is(word, "-o -MF -MT -MQ -include -Xclang")) {
      TOOL_ADD(&words, word, tool_value(&next));
    } else if (tool_is(word, "-dynamiclib -bundle")) {
      TOOL_ADD(&words, "-shared");
    } else if (tool_is(word, "-Wl,* -Xlinker")) {
      add_linker_words(&words, take_linker_words(&next));
    } else if (tool_is(word, "-target") && next[1] && strstr(next[1], "-apple-")) {
      next++;
    } else if (tool_is(word, "--target=*") && strstr(word, "-apple-")) {
      continue;
    } else if (word[0] != '-' && (tool_has_suffix(word, ".s") || tool_has_suffix(word, ".S")) &&
               (copy = tool_translate_assembly(word))) {
      TOOL_ADD(&words, copy);
      TOOL_ADD(&copies, copy);
    } else if (!tool_is(word, "-mmacosx-version-min=* -mmacos-version-min=* -mtargetos=*")) {
      TOOL_ADD(&words, word);
    }
  }
  if (links && has_input) tool_add_link_flags(&words);
  if (!copies.count) tool_become(words);
  int status = tool_run(words);
  SDK_EACH (copy, copies) {
    unlink(*copy);
    *strrchr(*copy, '/') = '\0';
    rmdir(*copy);
  }
  return status;
}
