// Each program is a list of cases, and runs the one that its argument names.
#ifndef GALVAN_TESTS_SDK_CHECK_H
#define GALVAN_TESTS_SDK_CHECK_H

#import <Foundation/Foundation.h>

#define CHECK(...)                                                                   \
  do {                                                                               \
    if (__VA_ARGS__) break;                                                          \
    fprintf(stderr, "%s:%d: this is false: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
    exit(1);                                                                         \
  } while (0)

#define SAME(object, ...) CHECK([(object) isEqual:(__VA_ARGS__)])

#define RAISES(wanted, ...)              \
  do {                                   \
    NSString* raised = nil;              \
    @try {                               \
      (void)(__VA_ARGS__);               \
    } @catch (NSException * exception) { \
      raised = exception.name;           \
    }                                    \
    SAME(raised, wanted);                \
  } while (0)

static struct {
  const char* name;
  void (*run)(void);
} cases[64];
static int case_count;

#define CASE(case_name)                                            \
  static void case_name(void);                                     \
  __attribute__((constructor)) static void add_##case_name(void) { \
    cases[case_count].name = #case_name;                           \
    cases[case_count++].run = case_name;                           \
  }                                                                \
  static void case_name(void)

int main(int count, char** words) {
  for (int i = 0; i < case_count; i++) {
    if (count == 2 && strcmp(words[1], cases[i].name) == 0) {
      @autoreleasepool {
        cases[i].run();
      }
      return 0;
    }
  }
  return 2;
}

#endif  // GALVAN_TESTS_SDK_CHECK_H
