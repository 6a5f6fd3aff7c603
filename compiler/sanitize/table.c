// write-sites: numbers the checks, and describes them in the table that the checker reads.
//
//   metal.check(index into !metal.checks, ...), !dbg position  ->  metal.check(site, ...)
//
// The library has no source positions, so its inlined code has that of the user's call.
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "base/memory.h"
#include "sanitize/checks.h"

enum { MAX_SOURCE_LENGTH = 400, SITE_FIELDS = sizeof(gv_site_t) / sizeof(uint32_t) };

typedef struct table_t {
  gv_ir_t* ir;
  gv_values_t texts;  // Constant strings, each with its 0.
  uint32_t text_size;
  gv_values_t sites;
  gv_map_t numbers;  // One more than the number of each site, or the offset of each text.
  gv_map_t lines;    // For each DIFile, where its lines start.
} table_t;

static uint32_t add_text(table_t* table, const char* text, size_t length) {
  LLVMValueRef string = LLVMConstStringInContext2(table->ir->context, text, length, false);
  if (!gv_table_get(&table->numbers, string)) {
    gv_table_put(&table->numbers, string, (void*)((uintptr_t)table->text_size + 1));
    gv_values_add(&table->texts, string);
    table->text_size += length + 1;
  }
  return (uint32_t)(uintptr_t)gv_table_get(&table->numbers, string) - 1;
}

// Source lines ------------------------------------------------------------------------------------

typedef struct lines_t {
  const char* end;
  size_t count;
  const char* starts[];
} lines_t;

// As Clang counts lines, a carriage return alone ends one too.
static bool ends_line(const char* at, const char* end) {
  return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

static const lines_t* lines_of(table_t* table, LLVMMetadataRef file) {
  lines_t* lines = gv_table_get(&table->lines, file);
  if (lines) return lines;
  unsigned size;
  const char* text = LLVMDIFileGetSource(file, &size);
  size_t count = 1;
  for (size_t i = 0; i < size; i++) count += ends_line(text + i, text + size);
  lines = gv_ir_allocate(1, sizeof *lines + count * sizeof *lines->starts);
  lines->end = text + size;
  lines->starts[lines->count++] = text;
  for (size_t i = 0; i < size; i++) {
    if (ends_line(text + i, lines->end)) lines->starts[lines->count++] = text + i + 1;
  }
  gv_table_put(&table->lines, file, lines);
  return lines;
}

static uint32_t add_line(table_t* table, LLVMMetadataRef file, uint32_t line) {
  const lines_t* lines = lines_of(table, file);
  if (line > lines->count) return add_text(table, "", 0);
  const char* text = lines->starts[line - 1];
  size_t room = (size_t)(lines->end - text);
  size_t length = 0;
  while (length < GV_MIN(room, MAX_SOURCE_LENGTH) && !strchr("\r\n", text[length])) length++;
  while (length && length < room && (text[length] & 0xc0) == 0x80) length--;
  return add_text(table, text, length);
}

static void locate(table_t* table, LLVMMetadataRef position, gv_site_t* site) {
  while (position && !LLVMDILocationGetLine(position))
    position = LLVMDILocationGetInlinedAt(position);
  if (!position) return;
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(position));
  unsigned length;
  const char* path = LLVMDIFileGetFilename(file, &length);
  site->file = add_text(table, path, length);
  site->line = LLVMDILocationGetLine(position);
  site->column = LLVMDILocationGetColumn(position);
  site->source = add_line(table, file, site->line);
}

// Sites -------------------------------------------------------------------------------------------

// Checks that are described alike share a site, unless their being different ones is what matters.
static uint32_t add_site(table_t* table, const gv_site_t* site) {
  LLVMValueRef fields = LLVMConstDataArray(table->ir->i32, (const char*)site, sizeof *site);
  uintptr_t known = (uintptr_t)gv_table_get(&table->numbers, fields);
  if (known && site->event != GV_ON_BARRIER && site->event != GV_ON_VARIABLE) return known - 1;
  gv_values_add(&table->sites, fields);
  gv_table_put(&table->numbers, fields, (void*)table->sites.count);
  return table->sites.count - 1;
}

static void number_check(table_t* table, LLVMValueRef call, const gv_check_t* check) {
  gv_site_t site = {
      check->event,  check->flags,     check->size,
      check->offset, check->alignment, check->granule,
      check->origin, check->type,      add_text(table, check->subject, strlen(check->subject))};
  locate(table, LLVMInstructionGetDebugLoc(call), &site);
  LLVMSetOperand(call, 0, gv_ir_i32(table->ir, add_site(table, &site)));
}

static void export_table(const table_t* table, size_t variable_count) {
  const gv_ir_t* ir = table->ir;
  LLVMValueRef parts[] = {
      gv_ir_i32(ir, (int64_t)table->sites.count),
      gv_ir_i32(ir, (int64_t)variable_count),
      LLVMConstArray2(LLVMArrayType2(ir->i32, SITE_FIELDS), table->sites.items, table->sites.count),
      LLVMConstStructInContext(ir->context, table->texts.items, table->texts.count, true),
  };
  LLVMValueRef contents = LLVMConstStructInContext(ir->context, parts, GV_COUNT(parts), false);
  LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(contents), GV_SITES_SYMBOL);
  LLVMSetInitializer(global, contents);
  LLVMSetGlobalConstant(global, true);
}

void gv_sanitize_write_sites(gv_ir_kernel_t* kernel) {
  table_t table = {gv_ir_open(kernel->module)};
  add_text(&table, "", 0);
  const gv_check_t* checks = gv_check_list(table.ir);
  gv_values_t variables = {0};
  gv_values_t others = {0};
  GV_EACH (call, gv_ir_all_instructions(kernel->module)) {
    if (!gv_ir_called(call, "metal.check")) continue;
    gv_event_t event = checks[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))].event;
    if (LLVMIsNull(LLVMGetOperand(call, 1)) && event != GV_ON_UNWRITTEN) {
      gv_ir_replace(call, LLVMGetFirstUse(call) ? LLVMConstNull(LLVMTypeOf(call)) : NULL);
    } else {
      gv_values_add(event == GV_ON_VARIABLE ? &variables : &others, call);
    }
  }
  size_t variable_count = variables.count;
  GV_EACH (call, others) gv_values_add(&variables, call);
  GV_EACH (call, variables) {
    number_check(&table, call, &checks[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))]);
  }
  export_table(&table, variable_count);
}
