// Files, bundles and the process. A bundle is a plain folder: the main one is the program's.
#include <dlfcn.h>
#include <sys/stat.h>

#include "foundation/foundation.h"

static id fail_on(NSString* path, bool is_writing, id* out_error) {
  NSInteger reading = errno == ENOENT ? NSFileReadNoSuchFileError : NSFileReadUnknownError;
  const char* cause = strerror(errno);
  return ns_fail(out_error, NSCocoaErrorDomain, is_writing ? NSFileWriteUnknownError : reading,
                 "cannot %s '%s': %s", is_writing ? "write" : "read", ns_text(path), cause);
}

NSData* ns_file_read(NSString* path, id* out_error) {
  FILE* file = fopen(ns_text(path), "rbe");
  if (!file) return fail_on(path, false, out_error);
  NSData* data = ns_temporary(&NSData_class);
  size_t size = 0;
  while (size == data->length) {
    ns_data_resize(data, 2 * size + BUFSIZ);
    size += fread(data->bytes + size, 1, data->length - size, file);
  }
  if (!ferror(file)) ns_data_resize(data, size);
  if (ferror(file)) data = fail_on(path, false, out_error);
  fclose(file);
  return data;
}

NSString* ns_file_read_text(NSString* path, NSStringEncoding encoding, id* out_error) {
  NSData* data = ns_file_read(path, out_error);
  if (!data) return nil;
  NSString* text = ns_string_init(RT_NEW(NSString), data->bytes, data->length, encoding);
  if (!text) {
    return ns_fail(out_error, NSCocoaErrorDomain, NSFileReadInapplicableStringEncodingError,
                   "'%s' is not text in the encoding that was asked for", ns_text(path));
  }
  bool has_mark = strncmp(ns_text(objc_autorelease(text)), "\xef\xbb\xbf", 3) == 0;
  return has_mark ? ns_string_of(text->bytes + 3, text->size - 3) : text;
}

bool ns_file_write(NSData* data, NSString* path, id* out_error) {
  FILE* file = data ? fopen(ns_text(path), "wbe") : NULL;
  bool is_written = file && (!data->length || fwrite(data->bytes, data->length, 1, file) == 1);
  if (file && fclose(file) != 0) is_written = false;
  if (!is_written) fail_on(path, true, out_error);
  return is_written;
}

bool ns_file_replace(NSData* data, NSString* path, id* out_error) {
  static atomic_uint count;
  NSString* draft = ns_string_taking(sdk_format("%s.%d-%u", ns_text(path), getpid(), count++));
  bool is_written = path && ns_file_write(data, draft, out_error);
  if (is_written && rename(ns_text(draft), ns_text(path)) == 0) return true;
  if (is_written) fail_on(path, true, out_error);
  unlink(ns_text(draft));
  return false;
}

bool ns_file_exists(NSString* path, BOOL* out_is_directory) {
  struct stat facts;
  if (stat(ns_text(path), &facts) != 0) return false;
  if (out_is_directory) *out_is_directory = S_ISDIR(facts.st_mode);
  return true;
}

NSDictionary* ns_file_attributes(NSString* path, id* out_error) {
  struct stat facts;
  if (lstat(ns_text(path), &facts) != 0) return fail_on(path, false, out_error);
  NSString* type = S_ISLNK(facts.st_mode)   ? NSFileTypeSymbolicLink
                   : S_ISDIR(facts.st_mode) ? NSFileTypeDirectory
                   : S_ISREG(facts.st_mode) ? NSFileTypeRegular
                                            : NSFileTypeUnknown;
  id values[] = {type, ns_number_init(ns_temporary(&NSNumber_class), 'Q', facts.st_size)};
  return ns_dictionary_add(ns_temporary(&NSDictionary_class), values,
                           (id[]){NSFileType, NSFileSize}, 2);
}

NSString* ns_file_link(NSString* path, id* out_error) {
  char target[PATH_MAX];
  ssize_t size = readlink(ns_text(path), target, sizeof target);
  return size < 0 ? fail_on(path, false, out_error) : ns_string_of(target, (size_t)size);
}

NSString* ns_current_directory(void) {
  char* path = getcwd(NULL, 0);
  return path ? ns_string_taking(path) : ns_string(".");
}

NSString* NSTemporaryDirectory(void) {
  const char* folder = getenv("TMPDIR");
  return ns_string_taking(sdk_format("%s/", folder && *folder ? folder : P_tmpdir));
}

NSString* ns_executable(void) {
  NSString* path = ns_file_link(ns_string("/proc/self/exe"), NULL);
  return path ? path : ns_string(program_invocation_name);
}

NSBundle* ns_bundle_init(NSBundle* self, NSString* path) {
  BOOL is_directory = NO;
  if (!ns_file_exists(path, &is_directory) || !is_directory) return ns_discard(self);
  self->bundle_path = objc_retain(ns_url(path)->path);
  return self;
}

static NSBundle* main_bundle;

static void find_main_bundle(void) {
  main_bundle = ns_bundle_init(RT_NEW(NSBundle), ns_path_parent(ns_executable()));
}

NSBundle* ns_main_bundle(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_main_bundle);
  return main_bundle;
}

// The loader knows a program only by the name that it was started with.
NSBundle* ns_class_bundle(Class cls) {
  Dl_info file;
  if (!dladdr(cls, &file) || strcmp(file.dli_fname, program_invocation_name) == 0)
    return ns_main_bundle();
  NSString* folder = ns_path_parent(ns_url(ns_string(file.dli_fname))->path);
  return objc_autorelease(ns_bundle_init(RT_NEW(NSBundle), folder));
}

NSString* ns_bundle_find(NSBundle* self, NSString* name, NSString* extension) {
  if (!self || !name) return nil;
  NSString* path = ns_path_add_extension(ns_path_append(self->bundle_path, name), extension);
  return ns_file_exists(path, NULL) ? path : nil;
}

NSArray* ns_arguments(void) {
  NSArray* arguments = ns_array();
  NSData* line = ns_file_read(ns_string("/proc/self/cmdline"), NULL);
  for (size_t at = 0, size; line && at < line->length; at += size + 1) {
    size = strnlen(line->bytes + at, line->length - at);
    ns_array_add(arguments, &(id){ns_string_of(line->bytes + at, size)}, 1);
  }
  return arguments;
}

NSDictionary* ns_environment(void) {
  NSDictionary* variables = ns_temporary(&NSDictionary_class);
  for (char** next = environ; *next; next++) {
    const char* sign = strchr(*next, '=');
    if (!sign) continue;
    ns_dictionary_add(variables, &(id){ns_string(sign + 1)},
                      &(id){ns_string_of(*next, (size_t)(sign - *next))}, 1);
  }
  return variables;
}

void ns_sleep(NSTimeInterval seconds) {
  if (!(seconds > 0)) return;
  struct timespec left = {(time_t)fmin(seconds, 1e15), (long)(fmod(seconds, 1) * 1e9)};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}
