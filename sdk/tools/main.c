// Picks the command that the first argument names, and holds the small ones.
#include <limits.h>
#include <unistd.h>

#include "tools/tools.h"

const char* tool_root;

static const char* command_path(const char* name) {
  const char* path = sdk_format("%s/bin/%s", tool_root, name);
  return access(path, X_OK) == 0 ? path : name;
}

static int answer(const char* text) { return puts(text) < 0; }

static int xcrun(char** next) {
  bool only_finds = false;
  for (; *next && **next == '-'; next++) {
    if (tool_is(*next, "--show-sdk-version -show-sdk-version")) return answer(SDK_MACOS_VERSION);
    if (tool_is(*next, "--show-sdk-path -show-sdk-path")) return answer(tool_root);
    if (tool_is(*next, "-sdk --sdk")) {
      setenv("SDKROOT", tool_value(&next), true);
    } else if (tool_is(*next, "-toolchain --toolchain")) {
      tool_value(&next);
    } else if (tool_is(*next, "-f -find --find")) {
      only_finds = true;
    } else if (!tool_is(*next, "-r --run")) {
      tool_fail("the SDK's xcrun does not have the flag '%s'", *next);
    }
  }
  if (!*next) tool_fail("xcrun needs the name of a tool");
  const char* path = command_path(*next);
  if (only_finds && path == *next) tool_fail("the SDK does not have the tool '%s'", path);
  if (only_finds) return answer(path);
  tool_words_t words = {0};
  TOOL_ADD(&words, path);
  tool_add(&words, (const char**)next + 1);
  tool_become(words);
}

// They are for a shell to split, as pkg-config's are.
static int print_flags(char** kinds) {
  tool_words_t words = {0};
  for (; *kinds; kinds++)
    (tool_is(*kinds, "libs") ? tool_add_link_flags : tool_add_compile_flags)(&words);
  SDK_EACH (word, words) {
    for (const char* next = *word; *next; next++) {
      if (strchr(" \t\n\\'\"`$&|;<>()*?[]#~!{}", *next)) putchar('\\');
      putchar(*next);
    }
    putchar(word_index + 1 < words.count ? ' ' : '\n');
  }
  return EXIT_SUCCESS;
}

static void set(const char* name, const char* place, bool is_list) {
  const char* old = is_list ? getenv(name) : NULL;
  setenv(name, sdk_format("%s/%s%s%s", tool_root, place, old && *old ? ":" : "", old ? old : ""),
         true);
}

static _Noreturn void run_inside(char** command) {
  set("PATH", "bin", true);
  set("LD_LIBRARY_PATH", "lib", true);
  set("PKG_CONFIG_PATH", "lib/pkgconfig", true);
  set("PYTHONPATH", "python", true);
  set("CMAKE_TOOLCHAIN_FILE", "toolchain.cmake", false);
  set("CC", "bin/galvan-cc", false);
  set("CXX", "bin/galvan-c++", false);
  set("OBJC", "bin/galvan-cc", false);
  set("OBJCXX", "bin/galvan-c++", false);
  tool_words_t words = {0};
  TOOL_ADD(&words, command_path(*command));
  tool_add(&words, (const char**)command + 1);
  tool_become(words);
}

int main(int count, char** arguments) {
  static char root[PATH_MAX];
  if (count < 2 || !realpath("/proc/self/exe", root))
    tool_fail("run this through `galvan sdk`, or a command in the SDK's bin");
  *strrchr(root, '/') = '\0';
  tool_root = root;
  const char* name = arguments[1];
  arguments += 2;
  if (tool_is(name, "galvan-cc cc gcc clang")) return tool_compile(arguments, false);
  if (tool_is(name, "galvan-c++ c++ g++ clang++")) return tool_compile(arguments, true);
  if (tool_is(name, "metal metallib")) return tool_metal(arguments);
  if (tool_is(name, "xcrun")) return xcrun(arguments);
  if (tool_is(name, "sw_vers"))
    return answer(*arguments && tool_has_suffix(*arguments, "Name") ? "macOS" : SDK_MACOS_VERSION);
  if (tool_is(name, "run") && *arguments) run_inside(arguments);
  if (tool_is(name, "path")) return answer(root);
  tool_find_clang();
  if (tool_is(name, "cflags libs")) return print_flags(arguments - 1);
  if (tool_is(name, "cmake")) return answer(sdk_format("%s/toolchain.cmake", root));
  tool_fail("the SDK has no command named '%s'", name);
}
