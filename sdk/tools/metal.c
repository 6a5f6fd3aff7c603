// `metal` and `metallib`. An .air or .metallib file that they write is a Galvan bundle of sources
// that have been checked. Its kernels are compiled for the device when a pipeline needs them.
#include <errno.h>

#include "galvan/galvan.h"
#include "tools/tools.h"

typedef struct request_t {
  tool_words_t inputs, folders, defines, included;
  const char *output, *dependency_file, *dependency_target;
  galvan_math_t math;
  galvan_std_t std;
  bool compiles_only, checks_only, writes_dependencies;
} request_t;

static void check(galvan_status_t status) {
  if (!status) return;
  if (galvan_status_code(status) != GALVAN_COMPILE_ERROR)
    tool_fail("%s", galvan_status_message(status));
  fprintf(stderr, "%s\n", galvan_status_message(status));
  exit(EXIT_FAILURE);
}

// For a flag whose value may be joined to it.
static const char* value_of(char*** next) { return (**next)[2] ? **next + 2 : tool_value(next); }

static void forget(tool_words_t* defines, const char* name) {
  size_t kept = 0;
  SDK_EACH (define, *defines) {
    if (!tool_is(*define, sdk_format("%s %s=*", name, name))) defines->items[kept++] = *define;
  }
  defines->count = kept;
}

// Those with a system in their name, such as macos-metal2.4, are parts of 3.0.
static galvan_std_t read_std(const char* word) {
  galvan_std_t std = GALVAN_STD_METAL_3_0;
  if (!tool_is(word, "-std=macos-* -std=ios-* -std=osx-*")) {
    check(galvan_std_find(word + strlen("-std="), &std));
  }
  return std;
}

static void read_word(char*** next, request_t* request) {
  const char* word = **next;
  if (word[0] != '-' || !word[1]) {
    TOOL_ADD(&request->inputs, word);
  } else if (tool_is(word, "-I*")) {
    TOOL_ADD(&request->folders, value_of(next));
  } else if (tool_is(word, "-isystem -iquote")) {
    TOOL_ADD(&request->folders, tool_value(next));
  } else if (tool_is(word, "-D*")) {
    TOOL_ADD(&request->defines, value_of(next));
  } else if (tool_is(word, "-U*")) {
    forget(&request->defines, value_of(next));
  } else if (tool_is(word, "-o*")) {
    request->output = value_of(next);
  } else if (tool_is(word, "-MF")) {
    request->dependency_file = tool_value(next);
  } else if (tool_is(word, "-MT -MQ")) {
    request->dependency_target = tool_value(next);
  } else if (tool_is(word, "-x -target -isysroot -arch")) {
    tool_value(next);
  } else if (tool_is(word,
                     "-fno-fast-math -fmetal-math-mode=safe -fmetal-math-fp32-functions=precise")) {
    request->math = GALVAN_MATH_SAFE;
  } else if (tool_is(word, "-fmetal-math-mode=relaxed")) {
    request->math = GALVAN_MATH_RELAXED;
  } else if (tool_is(word, "-ffast-math -fmetal-math-mode=fast")) {
    request->math = GALVAN_MATH_FAST;
  } else if (tool_is(word, "-std=*")) {
    request->std = read_std(word);
  } else if (!tool_is(
                 word,
                 "-c -fsyntax-only -MD -MMD -MP -W* -w -O* -g* -mmacos* -mios* -mtargetos=* "
                 "-frecord-sources* -fmodules* -fno-modules* -fno-inline -fpreserve-invariance "
                 "-fmetal-enable-logging "
                 "-fmetal-math-fp32-functions=fast -fdiagnostics* -fcolor-diagnostics "
                 "-fno-caret-diagnostics")) {
    tool_fail("the SDK's metal command does not have the flag '%s'", word);
  }
  if (tool_is(word, "-mios* -std=ios-* -mtargetos=ios*"))
    TOOL_ADD(&request->defines, "__METAL_IOS__");
  request->compiles_only |= tool_is(word, "-c");
  request->checks_only |= tool_is(word, "-fsyntax-only");
  request->writes_dependencies |= tool_is(word, "-MD -MMD");
}

// Only the preprocessor runs, so clang's serves, with empty headers in place of Metal's. Builds
// tell Apple's headers from their own by the name of this folder.
static _Noreturn void preprocess(char** arguments) {
  tool_words_t words = {0};
  TOOL_ADD(&words, tool_find_clang(), "-x", "c++", "-std=c++17", "-undef", "-nostdinc", "-isystem",
           sdk_format("%s/Xcode.app/include", tool_root),
           sdk_format("@%s/Xcode.app/macros", tool_root));
  for (char** next = arguments; *next; next++) {
    if (tool_is(*next, "-x -target -isysroot -arch")) {
      tool_value(&next);
    } else if (tool_is(*next, "-std=*")) {
      TOOL_ADD(&words, "-U__METAL_VERSION__",
               sdk_format("-D__METAL_VERSION__=%d", read_std(*next)));
    } else if (!tool_is(*next, "-m* -f* -W*")) {
      TOOL_ADD(&words, *next);
    }
  }
  tool_become(words);
}

static void note_include(void* given, const char* path) {
  request_t* request = given;
  SDK_EACH (known, request->included) {
    if (strcmp(*known, path) == 0) return;
  }
  TOOL_ADD(&request->included, sdk_format("%s", path));
}

static galvan_library_t* load(request_t* request, const char* path) {
  size_t size;
  char* bytes = tool_read(path, &size);
  galvan_library_options_t options = {sizeof options, tool_is(path, "-") ? "<stdin>" : path};
  bool is_source = *bytes != '\x89';
  if (is_source) {
    options = (galvan_library_options_t){sizeof options,
                                         options.path,
                                         request->folders.items,
                                         request->folders.count,
                                         request->defines.items,
                                         request->defines.count,
                                         .math = request->math,
                                         .std = request->std,
                                         .on_include = note_include,
                                         .on_include_user_data = request};
  }
  galvan_library_t* library;
  if (!tool_is(path, "-")) note_include(request, path);
  check(galvan_library_create(NULL, bytes, size, &options, &library));
  if (is_source) {
    fputs(galvan_library_warnings(library), stderr);
    check(galvan_library_check(library));
  }
  free(bytes);
  return library;
}

static FILE* create(const char* path) {
  FILE* file = tool_is(path, "-") ? stdout : fopen(path, "wb");
  if (!file) tool_fail("cannot write '%s': %s", path, strerror(errno));
  return file;
}

static void finish(FILE* file, const char* path) {
  if (ferror(file) || fclose(file)) tool_fail("cannot write '%s': %s", path, strerror(errno));
}

static const char* with_extension(const char* path, const char* extension) {
  const char* dot = strrchr(basename(path), '.');
  return sdk_format("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, extension);
}

static void write_for_make(FILE* file, const char* path) {
  for (; *path; path++) {
    if (strchr(" #$", *path)) fputc(*path == '$' ? '$' : '\\', file);
    fputc(*path, file);
  }
}

static void write_dependencies(const request_t* request, const char* output) {
  const char* path =
      request->dependency_file ? request->dependency_file : with_extension(output, ".d");
  FILE* file = create(path);
  write_for_make(file, request->dependency_target ? request->dependency_target : output);
  fputc(':', file);
  SDK_EACH (included, request->included) {
    fputc(' ', file);
    write_for_make(file, *included);
  }
  fputc('\n', file);
  finish(file, path);
}

static void build(request_t* request, const char** inputs, size_t count, const char* output) {
  galvan_library_t** libraries = sdk_resize(NULL, count, sizeof(void*));
  request->included.count = 0;
  for (size_t i = 0; i < count; i++) libraries[i] = load(request, inputs[i]);
  if (!request->checks_only) {
    galvan_blob_t bundle;
    check(galvan_bundle_write(libraries, count, NULL, 0, &bundle));
    FILE* file = create(output);
    fwrite(bundle.data, 1, bundle.size, file);
    finish(file, output);
    galvan_blob_free(&bundle);
  }
  if (request->writes_dependencies) write_dependencies(request, output);
  for (size_t i = 0; i < count; i++) galvan_library_release(libraries[i]);
  free(libraries);
}

int tool_metal(char** arguments) {
  for (char** next = arguments; *next; next++) {
    if (tool_is(*next, "-E -M -MM")) preprocess(arguments);
    if (tool_is(*next, "--version -v"))
      return printf("Galvan's metal command, version %s\n", galvan_version()) < 0;
  }
  static request_t request;
  const char* sdk = getenv("SDKROOT");
  if (sdk && tool_is(sdk, "iphone*")) TOOL_ADD(&request.defines, "__METAL_IOS__");
  for (char** next = arguments; *next; next++) read_word(&next, &request);
  if (!request.inputs.count) tool_fail("no input files");
  if (!request.compiles_only) {
    build(&request, request.inputs.items, request.inputs.count,
          request.output ? request.output : "default.metallib");
    return EXIT_SUCCESS;
  }
  if (request.output && request.inputs.count > 1)
    tool_fail("-o cannot name the outputs of several files");
  SDK_EACH (input, request.inputs)
    build(&request, input, 1,
          request.output ? request.output : with_extension(basename(*input), ".air"));
  return EXIT_SUCCESS;
}
