// objc_msgSend. It saves the argument registers, then reads each argument from where the calling
// convention puts the type that the facts give it. A caller that used another type has left
// something else there, which the checks on objects, enumerations and blocks then catch.
#include <stdio.h>

#include "metal_standin/system/standin.h"

typedef struct frame_t {
  uint64_t integers[8];
  double reals[4];
  const uint64_t* stack;
  uint64_t* large_result;  // Where a result of more than 16 bytes goes.
  uint64_t result;
} frame_t;

_Static_assert(offsetof(frame_t, stack) == 96 && sizeof(frame_t) <= 128, "the assembly knows this");

void standin_send(frame_t* frame);

// clang-format off
#if defined(__x86_64__)
#define INTEGER_REGISTERS 6
#define ENTRY(name, large_result) \
  ".globl " name "\n.type " name ",@function\n" name ":\n.cfi_startproc\n" \
  "push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset 6,-16\nmov %rsp,%rbp\n.cfi_def_cfa_register 6\n" \
  "sub $128,%rsp\n" \
  "mov %rdi,0(%rsp)\nmov %rsi,8(%rsp)\nmov %rdx,16(%rsp)\n" \
  "mov %rcx,24(%rsp)\nmov %r8,32(%rsp)\nmov %r9,40(%rsp)\n" \
  "movq %xmm0,64(%rsp)\nmovq %xmm1,72(%rsp)\nmovq %xmm2,80(%rsp)\nmovq %xmm3,88(%rsp)\n" \
  "lea 16(%rbp),%rax\nmov %rax,96(%rsp)\nmovq " large_result ",104(%rsp)\n" \
  "mov %rsp,%rdi\ncall standin_send\n" \
  "mov 112(%rsp),%rax\nmovq %rax,%xmm0\nleave\n.cfi_def_cfa 7,8\nret\n.cfi_endproc\n"
__asm__(".pushsection .text\n" ENTRY("objc_msgSend", "$0") ENTRY("objc_msgSend_stret", "%rdi")
        ".popsection\n");
#elif defined(__aarch64__)
#define INTEGER_REGISTERS 8
__asm__(".pushsection .text\n.p2align 2\n.globl objc_msgSend\n.type objc_msgSend,%function\n"
        "objc_msgSend:\nstp x29,x30,[sp,#-16]!\nmov x29,sp\nsub sp,sp,#128\n"
        "stp x0,x1,[sp]\nstp x2,x3,[sp,#16]\nstp x4,x5,[sp,#32]\nstp x6,x7,[sp,#48]\n"
        "stp d0,d1,[sp,#64]\nstp d2,d3,[sp,#80]\nadd x9,x29,#16\nstp x9,x8,[sp,#96]\n"
        "mov x0,sp\nbl standin_send\n"
        "ldr x0,[sp,#112]\nfmov d0,x0\nmov sp,x29\nldp x29,x30,[sp],#16\nret\n.popsection\n");
#endif
// clang-format on

#define IS_X86 (INTEGER_REGISTERS == 6)

uint64_t message_count;
EXPORT void* _NSConcreteStackBlock[32];  // NOLINT: Apple's name.

// Reading arguments -------------------------------------------------------------------------------

typedef struct reader_t {
  frame_t* frame;
  size_t integers;
  size_t reals;
} reader_t;

static bool is(const char* type, const char* name) { return strcmp(type, name) == 0; }

static bool is_large(const char* type) {
  return is(type, "MTLSize") || is(type, "MTLOrigin") || is(type, "NSOperatingSystemVersion");
}

static value_t read_words(reader_t* reader, size_t count) {
  value_t value = {0};
  if (count <= 2 && reader->integers + count <= INTEGER_REGISTERS) {
    memcpy(value.words, &reader->frame->integers[reader->integers], 8 * count);
    reader->integers += count;
  } else {
    memcpy(value.words, reader->frame->stack, 8 * count);
    reader->frame->stack += count;
  }
  return value;
}

static value_t read_argument(reader_t* reader, const char* type) {
  if (is(type, "double") || is(type, "float"))
    return (value_t){.real = reader->frame->reals[reader->reals++]};
  if (is_large(type))
    return IS_X86 ? read_words(reader, 3) : *(value_t*)read_words(reader, 1).pointer;
  value_t value = read_words(reader, is(type, "NSRange") ? 2 : 1);
  if (is(type, "BOOL") || is(type, "uint8_t")) value.number &= 0xff;
  if (is(type, "MPSDataType")) value.number &= 0xffffffff;
  return value;
}

// Checking them -----------------------------------------------------------------------------------

// `declared` is "id<MTLBuffer>", "NSString*" or the like, with a final '?' if it can be nil.
static void check_declared_object(const object_t* object, const char* declared,
                                  const char* context) {
  if (!object) {
    require(declared[strlen(declared) - 1] == '?', "%s: nil for a %s", context, declared);
    return;
  }
  char owner[64];
  if (strncmp(declared, "id<", 3) == 0) declared += 3;
  snprintf(owner, sizeof owner, "%.*s", (int)strcspn(declared, "<>*?"), declared);
  check_object(object, is(owner, "id") ? NULL : owner, context);
}

// The signature that clang gives a block of the type "block(void(id,...))".
static void spell_signature(const char* type, char signature[128]) {
  char parameters[96] = "";
  size_t offset = 8;
  for (const char* at = type + strlen("block(void("); *at != ')'; at += *at == ',', offset += 8) {
    char name[48];
    int length = snprintf(name, sizeof name, "%.*s", (int)strcspn(at, ",)"), at);
    const char* code = is(name, "id")                ? "@"
                       : is(name, "void*")           ? "^v"
                       : is_signed_enumeration(name) ? "q"
                                                     : "Q";
    size_t used = strlen(parameters);
    snprintf(parameters + used, sizeof parameters - used, "%s%zu", code, offset);
    at += length;
  }
  snprintf(signature, 128, "v%zu@?0%s", offset, parameters);
}

static void check_block(const block_t* block, const char* type, const char* context) {
  char signature[128];
  spell_signature(type, signature);
  require(block->isa == _NSConcreteStackBlock, "%s: that is not a block on the stack", context);
  require(block->flags == 1 << 30, "%s: the block's flags must announce just a signature", context);
  require(block->descriptor->size >= sizeof *block, "%s: the block's size is wrong", context);
  require(is(block->descriptor->signature, signature),
          "%s: the block's signature is '%s', not '%s'", context, block->descriptor->signature,
          signature);
}

block_t* copy_block(const block_t* block) {
  return memcpy(malloc(block->descriptor->size), block, block->descriptor->size);
}

static void check_argument(value_t value, const char* type, const char* declared,
                           const char* context) {
  if (is(type, "id")) {
    check_declared_object(value.object, declared, context);
  } else if (strncmp(type, "block(", 6) == 0) {
    if (value.pointer)
      check_block(value.pointer, type, context);
    else
      check_declared_object(NULL, declared, context);
  } else if (is(type, "BOOL")) {
    require(value.number <= 1, "%s: a BOOL is 0 or 1", context);
  } else if (is(type, "SEL")) {
    require(is_selector(value.pointer), "%s: that is not a selector", context);
  } else {
    check_enumeration(type, value.number, context);
  }
}

// Sending -----------------------------------------------------------------------------------------

static void run_accessor(const method_t* method, message_t* message) {
  bool is_setter = method->argument_count == 1 && strncmp(message->selector, "set", 3) == 0 &&
                   message->self->owner->is_class;
  if (is_setter && is(method->types[1], "id")) {
    put_object(message->self, message->selector, retain(message->arguments[0].object));
  } else if (is_setter) {
    put(message->self, message->selector, message->arguments[0]);
  } else {
    const property_t* property = find_property(message->self, message->selector);
    require(property, "'%s' of a %s is real, but the stand-in does not play it", message->selector,
            message->self->owner->name);
    message->result = property->value;
    if (property->is_object) retain(property->value.object);
  }
}

static void deliver_result(const method_t* method, const message_t* message, frame_t* frame) {
  const char* type = method->types[0];
  frame->result = message->result.number;
  if (is(type, "id")) {
    (method->ownership[0] == '+' ? hand_over : autorelease)(message->result.object);
  } else if (is(type, "BOOL")) {
    frame->result |= 0xbadbadbad00;  // Only the lowest byte is defined.
  } else if (is_large(type)) {
    memcpy(frame->large_result, message->result.words, sizeof message->result.words);
    frame->result = (uintptr_t)frame->large_result;
  }
}

static const method_t* resolve(const object_t* self, const selector_t* selector, bool used_stret) {
  check_object(self, NULL, selector->name);
  require_pool(selector->name);
  const method_t* method = find_method(self, selector);
  require(method, "unrecognized selector '%s' sent to a %s", selector->name, self->owner->name);
  require(method->macos <= machine()->macos, "'%s' needs macOS %d.%d", selector->name,
          method->macos / 100, method->macos % 100);
  require(!IS_X86 || used_stret == is_large(method->types[0]),
          "'%s' must go through objc_msgSend%s", selector->name, used_stret ? "" : "_stret");
  return method;
}

static void send(frame_t* frame) {
  bool used_stret = IS_X86 && frame->large_result;
  reader_t reader = {frame, used_stret};
  message_t message = {read_words(&reader, 1).object};
  selector_t* selector = read_words(&reader, 1).pointer;
  require(is_selector(selector), "objc_msgSend: that is not a selector");
  ++message_count;
  ++selector->sent;
  message.selector = selector->name;
  require(message.self || !used_stret, "'%s' sent to nil gives no struct", selector->name);
  if (!message.self) return;
  const method_t* method = resolve(message.self, selector, used_stret);
  for (size_t i = 1; i <= method->argument_count; ++i) {
    message.arguments[i - 1] = read_argument(&reader, method->types[i]);
    check_argument(message.arguments[i - 1], method->types[i], method->objects[i], selector->name);
  }
  selector->last_argument = message.arguments[0].number;
  if (selector->refuses_next) {
    selector->refuses_next = false;
    return;
  }
  bool consumes_receiver = is(method->ownership, "+1 init");
  if (consumes_receiver) take_back(message.self);
  if (method->run)
    method->run(&message);
  else
    run_accessor(method, &message);
  if (consumes_receiver) release(message.self);
  deliver_result(method, &message, frame);
}

__attribute__((used)) void standin_send(frame_t* frame) {
  frame->result = 0;
  lock();
  send(frame);
  unlock();
}
