// Paths as text, and file URLs.
#include "foundation/foundation.h"

static bool is_absolute(NSString* path) { return *ns_text(path) == '/'; }

static bool is(NSString* part, const char* text) { return strcmp(ns_text(part), text) == 0; }

static NSArray* parts_of(NSString* path) {
  NSArray* parts = ns_string_split(path, ns_string("/"));
  ns_array_remove(parts, ns_string(""));
  return parts;
}

static NSString* path_of(bool has_root, NSArray* parts) {
  return ns_string_add(ns_string(has_root ? "/" : ""), ns_array_join(parts, ns_string("/")));
}

NSString* ns_path_append(NSString* self, NSString* component) {
  if (!component) return self;
  return path_of(is_absolute(ns_text_size(self) ? self : component),
                 ns_array_add_all(parts_of(self), parts_of(component)));
}

NSString* ns_path_join(NSArray* components) {
  NSString* path = ns_string("");
  for (size_t i = 0; i < ns_count(components); i++)
    path = ns_path_append(path, ns_array_at(components, i));
  return path;
}

NSString* ns_path_last(NSString* self) {
  NSArray* parts = parts_of(self);
  return ns_count(parts) ? ns_array_at(parts, ns_count(parts) - 1)
                         : path_of(is_absolute(self), parts);
}

NSString* ns_path_parent(NSString* self) {
  NSArray* parts = parts_of(self);
  if (ns_count(parts)) ns_array_remove_at(parts, ns_count(parts) - 1);
  return path_of(is_absolute(self), parts);
}

// The last part's last dot, unless it begins with that. Otherwise its end.
static const char* find_dot(const char* name) {
  const char* dot = strrchr(name, '.');
  return dot && dot != name ? dot : name + strlen(name);
}

NSString* ns_path_extension(NSString* self) {
  const char* dot = find_dot(ns_text(ns_path_last(self)));
  return ns_string(dot + (*dot == '.'));
}

NSString* ns_path_stem(NSString* self) {
  const char* name = ns_text(ns_path_last(self));
  return ns_path_append(ns_path_parent(self), ns_string_of(name, (size_t)(find_dot(name) - name)));
}

NSString* ns_path_add_extension(NSString* self, NSString* extension) {
  NSString* path = path_of(is_absolute(self), parts_of(self));
  return ns_text_size(extension) ? ns_string_add(ns_string_append(path, ".", 1), extension) : path;
}

// Only an absolute path loses its "..".
NSString* ns_path_standardize(NSString* self) {
  NSArray *parts = parts_of(self), *kept = ns_array();
  const char* home = getenv("HOME");
  if (home && *ns_text(self) == '~' && is(ns_array_at(parts, 0), "~")) {
    self = ns_path_append(ns_string(home), ns_string(ns_text(self) + 1));
    parts = parts_of(self);
  }
  SDK_EACH (part, parts->objects) {
    bool climbs = is_absolute(self) && is(*part, "..");
    if (climbs && ns_count(kept)) ns_array_remove_at(kept, ns_count(kept) - 1);
    if (!climbs && !is(*part, ".")) ns_array_add(kept, part, 1);
  }
  return path_of(is_absolute(self), kept);
}

NSURL* ns_url_init(NSURL* self, NSString* path) {
  NS_REQUIRE(path, "a URL was given a path that is nil");
  self->path = objc_retain(
      ns_path_append(is_absolute(path) ? ns_string("/") : ns_current_directory(), path));
  return self;
}

NSURL* ns_url_parse(NSString* text) {
  const char* next = ns_text(text);
  if (strncmp(next, "file://", strlen("file://")) == 0) next += strlen("file://");
  SDK_REQUIRE(!strstr(next, "://"), "Galvan's SDK has only file URLs, and not '%s'", next);
  NSString* path = ns_string("");
  for (; *next; next++) {
    char byte = *next;
    if (byte == '%' && isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2])) {
      byte = (char)strtol((char[]){next[1], next[2], 0}, NULL, 16);
      next += 2;
    }
    ns_string_append(path, &byte, 1);
  }
  return text ? ns_url(path) : nil;
}

NSString* ns_url_text(NSURL* self) {
  NSString* text = ns_string("file://");
  for (const char* next = ns_text(self->path); *next; next++) {
    char escape[4];
    bool is_plain = *next > ' ' && *next < 0x7f && !strchr("\"#%;<>?[\\]^`{|}", *next);
    snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*next);
    ns_string_append(text, is_plain ? next : escape, is_plain ? 1 : 3);
  }
  return text;
}
