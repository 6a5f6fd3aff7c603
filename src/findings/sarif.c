// Findings as SARIF 2.1.0, which code hosts turn into annotations on a pull request.
#include <inttypes.h>
#include <string.h>

#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"
#include "findings/findings.h"

static void write_uri(gv_text_t* json, const char* path) {
  gv_text_string(json, path[0] == '/' ? "\"file://" : "\"");
  for (; *path; path++) {
    char lower = (char)(*path | 0x20);
    if ((lower >= 'a' && lower <= 'z') || strchr("0123456789/._-~", *path)) {
      gv_text_char(json, *path);
    } else {
      gv_text_format(json, "%%%02X", (unsigned char)*path);
    }
  }
  gv_text_char(json, '"');
}

// A name such as <stdin> is no file's, and so has no URI.
static void write_artifact(gv_text_t* json, const char* path) {
  if (path[0] == '<' && gv_ends_with(path, ">")) {
    gv_text_string(json, "{\"description\": {\"text\": ");
    gv_text_json_string(json, path);
    gv_text_string(json, "}}");
    return;
  }
  gv_text_string(json, "{\"uri\": ");
  write_uri(json, path);
  gv_text_char(json, '}');
}

// The site counts bytes. Gives 0 if the line's text is not known as far as the column.
static uint32_t utf16_column(const galvan_finding_site_t* site) {
  if (site->column == 0 || site->column > strlen(site->source)) return 0;
  uint32_t column = 1;
  for (size_t at = 0; at + 1 < site->column;) {
    size_t length = gv_utf8_length((const unsigned char*)site->source + at);
    column += length == 4 ? 2 : 1;
    at += length ? length : 1;
  }
  return column;
}

static void write_region(gv_text_t* json, const galvan_finding_site_t* site) {
  gv_text_format(json, "{\"startLine\": %u", site->line);
  uint32_t column = utf16_column(site);
  if (column) gv_text_format(json, ", \"startColumn\": %u", column);
  if (*site->source) {
    gv_text_string(json, ", \"snippet\": {\"text\": ");
    gv_text_json_string(json, site->source);
    gv_text_char(json, '}');
  }
  gv_text_char(json, '}');
}

static void write_location(gv_text_t* json, const char* key, const galvan_finding_site_t* site) {
  if (!site || !*site->file || !site->line) return;
  gv_text_format(json, ",\n     \"%s\": [{\"physicalLocation\": {\"artifactLocation\": ", key);
  write_artifact(json, site->file);
  gv_text_string(json, ", \"region\": ");
  write_region(json, site);
  if (!*site->action) return gv_text_string(json, "}}]");
  gv_text_format(json,
                 "},\n       \"message\": {\"text\": \"%s by thread (%u,%u,%u) of threadgroup "
                 "(%u,%u,%u)\"}}]",
                 site->action, site->thread.x, site->thread.y, site->thread.z, site->threadgroup.x,
                 site->threadgroup.y, site->threadgroup.z);
}

static void write_result(gv_text_t* json, const galvan_finding_t* finding) {
  gv_text_format(
      json, "\n    {\"ruleId\": \"%s\", \"level\": \"%s\", \"occurrenceCount\": %" PRIu64,
      gv_finding_kinds[finding->kind].name, gv_finding_level_names[finding->level], finding->count);
  gv_text_string(json, ",\n     \"message\": {\"text\": ");
  gv_text_json_string(json, finding->message);
  gv_text_string(json, "},\n     \"properties\": {\"kernel\": ");
  gv_text_json_string(json, finding->kernel);
  gv_text_char(json, '}');
  write_location(json, "locations", finding->site);
  write_location(json, "relatedLocations", finding->other);
  gv_text_char(json, '}');
}

galvan_status_t galvan_findings_write_sarif(galvan_findings_t* const* lists, size_t list_count,
                                            galvan_blob_t* out_json) {
  GV_REQUIRE(out_json);
  *out_json = (galvan_blob_t){0};
  if (list_count) GV_REQUIRE(lists);
  gv_text_t json = {0};
  gv_text_format(
      &json,
      "{\"version\": \"2.1.0\",\n"
      " \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n"
      " \"runs\": [{\n"
      "  \"tool\": {\"driver\": {\"name\": \"Galvan\", \"version\": \"%s\", \"rules\": [",
      galvan_version());
  for (size_t i = 0; i < GV_FINDING_KIND_COUNT; i++) {
    gv_text_format(&json, "%s\n    {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
                   i ? "," : "", gv_finding_kinds[i].name, gv_finding_kinds[i].description);
  }
  gv_text_string(&json, "]}},\n  \"columnKind\": \"utf16CodeUnits\",\n  \"results\": [");
  const char* separator = "";
  for (size_t list = 0; list < list_count; list++) {
    for (size_t i = 0; i < galvan_findings_count(lists[list]); i++) {
      gv_text_string(&json, separator);
      write_result(&json, galvan_findings_at(lists[list], i));
      separator = ",";
    }
  }
  gv_text_string(&json, "]}]}\n");
  return gv_text_finish(&json, out_json);
}
