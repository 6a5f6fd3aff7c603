// Foundation, dispatch and Mach. What is expected follows from Apple's reference pages.
#include <sys/sysctl.h>

#include "check.h"

CASE(strings) {
  NSString* text = @"naïve 😀 ok";
  CHECK(text.length == 11 && [text characterAtIndex:2] == 0xef &&
        [text characterAtIndex:6] == 0xd83d);
  CHECK(strcmp(text.UTF8String, "naïve 😀 ok") == 0 &&
        [text lengthOfBytesUsingEncoding:NSUTF8StringEncoding] == 14);
  CHECK([text rangeOfString:@"ok"].location == 9 &&
        [text rangeOfString:@"no"].location == NSNotFound);
  SAME([text substringWithRange:NSMakeRange(2, 6)], @"ïve 😀");
  SAME([NSString stringWithCString:"caf\xe9" encoding:NSISOLatin1StringEncoding], @"café");
  CHECK(![NSString stringWithUTF8String:"caf\xe9"] &&
        ![text cStringUsingEncoding:NSASCIIStringEncoding]);
  CHECK([@"abab" hasSuffix:@"ab"] && ![@"abab" hasPrefix:@"b"] && ![@"ab" containsString:@""]);
  CHECK([@"a" compare:@"B"] == NSOrderedDescending &&
        [@"a" caseInsensitiveCompare:@"B"] == NSOrderedAscending);
  SAME([@"a,,b," componentsSeparatedByString:@","], @[ @"a", @"", @"b", @"" ]);
  SAME([@" \té x\u00a0" stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet],
       @"é x");
  CHECK(@" 12x".intValue == 12 && @"1.5e1".doubleValue == 15);
  RAISES(NSRangeException, [text substringFromIndex:12]);
  NSMutableString* growing = [NSMutableString stringWithString:@"ab"];
  for (int i = 0; i < 3; i++) [growing appendString:growing];
  SAME(growing, @"abababababababab");
}

CASE(formats) {
  SAME(([NSString stringWithFormat:@"%@ %@ %5.2f %-3d| %lu %llx %s %c %% %*d", @[].firstObject,
                                   @1.5, 3.14159, 7, ULONG_MAX, 255ull, "s", 'c', 3, 4]),
       @"(null) 1.5  3.14 7  | 18446744073709551615 ff s c %   4");
}

CASE(scanners) {
  NSScanner* scanner = [NSScanner scannerWithString:@" # Include \"a b.h\" "];
  NSString* name = nil;
  CHECK([scanner scanString:@"#" intoString:NULL] && ![scanner scanString:@"if" intoString:NULL]);
  CHECK([scanner scanString:@"include \"" intoString:NULL] && [scanner scanUpToString:@"\""
                                                                           intoString:&name]);
  SAME(name, @"a b.h");
  CHECK(!scanner.atEnd && [scanner scanString:@"\"" intoString:NULL] && scanner.atEnd);
}

CASE(paths) {
  SAME(@"/tmp/scratch/".lastPathComponent, @"scratch");
  SAME(@"/tmp".stringByDeletingLastPathComponent, @"/");
  SAME(@"scratch.tiff".stringByDeletingLastPathComponent, @"");
  SAME(@"/tmp/scratch.bundle/".stringByDeletingPathExtension, @"/tmp/scratch");
  SAME(@".tiff".stringByDeletingPathExtension, @".tiff");
  SAME(@"/tmp/scratch..tiff".pathExtension, @"tiff");
  SAME([@"/tmp/" stringByAppendingPathComponent:@"a"], @"/tmp/a");
  SAME([@"" stringByAppendingPathComponent:@"a"], @"a");
  SAME(@"/a//b/./../c/".stringByStandardizingPath, @"/a/c");
  SAME([NSURL fileURLWithPath:@"/a b/é"].absoluteString, @"file:///a%20b/%C3%A9");
  SAME([NSURL URLWithString:@"file:///a%20b"].path, @"/a b");
}

CASE(files) {
  NSError* error = nil;
  CHECK([@"\ufeffé\r\n" writeToFile:@"a.txt"
                         atomically:YES
                           encoding:NSUTF8StringEncoding
                              error:NULL]);
  SAME([NSString stringWithContentsOfFile:@"a.txt" encoding:NSUTF8StringEncoding error:NULL],
       @"é\r\n");
  CHECK([NSData dataWithContentsOfFile:@"a.txt"].length == 7);
  SAME([NSFileManager.defaultManager attributesOfItemAtPath:@"a.txt" error:NULL][NSFileSize], @7);
  CHECK(![NSString stringWithContentsOfFile:@"b.txt" encoding:NSUTF8StringEncoding error:&error]);
  CHECK(error.code == 260 && [error.localizedDescription containsString:@"b.txt"]);
  NSBundle* bundle = [NSBundle bundleWithPath:@"."];
  CHECK([bundle pathForResource:@"a" ofType:@"txt"] && ![bundle URLForResource:@"b"
                                                                 withExtension:@"txt"]);
  SAME(NSProcessInfo.processInfo.arguments[1], @"files");
  SAME(NSProcessInfo.processInfo.environment[@"PATH"], @(getenv("PATH")));
}

CASE(arrays_and_numbers) {
  NSMutableArray<NSNumber*>* array = [@[ @1, @2.0, @YES ] mutableCopy];
  [array insertObject:@(UINT64_MAX) atIndex:1];
  array[4] = @-1.5f;
  [array removeObject:@1];
  SAME([array componentsJoinedByString:@" "], @"18446744073709551615 2 -1.5");
  CHECK(array[0].unsignedLongLongValue == UINT64_MAX && array[2].intValue == -1 &&
        ![array[0] isEqual:@-1]);
  RAISES(NSRangeException, array[3]);
  @try {
    for (NSNumber* number in array) [array removeObject:number];
    CHECK(false);
  } @catch (NSException* exception) {
    SAME(exception.name, NSGenericException);
  }
}

// A plain array is the other implementation.
CASE(dictionaries_and_sets) {
  enum { KEYS = 300 };
  int expected[KEYS] = {0};
  NSMutableDictionary<NSString*, NSNumber*>* dictionary = [NSMutableDictionary dictionary];
  NSMutableSet* set = [NSMutableSet set];
  srand(1);
  for (int step = 1; step < 20000; step++) {
    int key = rand() % KEYS;
    NSString* name = @(key).stringValue;
    CHECK(dictionary[name].intValue == expected[key] &&
          [set containsObject:@(key)] == !!expected[key]);
    expected[key] = rand() % 2 ? step : 0;
    dictionary[name] = expected[key] ? @(step) : nil;
    expected[key] ? [set addObject:@(key)] : [set removeObject:@(key)];
  }
  SAME([dictionary copy], dictionary);
  CHECK(set.count == dictionary.count);
  for (NSString* name in dictionary.keyEnumerator)
    expected[name.intValue] -= dictionary[name].intValue;
  for (int key = 0; key < KEYS; key++) CHECK(expected[key] == 0);
}

CASE(serial_queues_keep_order) {
  dispatch_queue_t queue = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
  __block int next = 0;
  for (int i = 0; i < 1000; i++)
    dispatch_async(queue, ^{
      CHECK(next++ == i);
    });
  dispatch_sync(queue, ^{
    CHECK(next == 1000);
  });
}

CASE(concurrent_queues_and_barriers) {
  enum { COUNT = 8 };
  dispatch_queue_t queue = dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT);
  dispatch_group_t arrived = dispatch_group_create();
  __block _Atomic int left = 0;
  for (int i = 0; i < COUNT; i++) dispatch_group_enter(arrived);
  for (int i = 0; i < COUNT; i++) {
    dispatch_async(queue, ^{
      dispatch_group_leave(arrived);
      dispatch_group_wait(arrived, DISPATCH_TIME_FOREVER);
      left++;
    });
  }
  dispatch_barrier_sync(queue, ^{
    CHECK(left == COUNT);
  });
}

CASE(waiting) {
  // Nothing releases them, as dispatch_main does not return.
  static dispatch_semaphore_t done;
  static dispatch_group_t group;
  done = dispatch_semaphore_create(0);
  group = dispatch_group_create();
  dispatch_queue_t global = dispatch_get_global_queue(QOS_CLASS_DEFAULT, 0);
  dispatch_group_async(group, global, ^{
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
  });
  dispatch_group_notify(group, dispatch_get_main_queue(), ^{
    exit(!NSThread.isMainThread);
  });
  CHECK(dispatch_semaphore_wait(done, DISPATCH_TIME_NOW));
  CHECK(dispatch_group_wait(group, dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC)));
  static dispatch_once_t once;
  __block int runs = 0;
  dispatch_apply(50, global, ^(size_t i) {
    dispatch_once(&once, ^{
      runs += 1 + (i > 50);
    });
  });
  CHECK(runs == 1);
  dispatch_after(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC), global, ^{
    dispatch_semaphore_signal(done);
  });
  dispatch_main();
}

@interface NotedError : NSError
@property NSString* note;
@end
@implementation NotedError
@end

CASE(copies_do_not_share_what_changes) {
  NSMutableString* text = [@"abc" mutableCopy];
  NSString* description = text.description;
  const char* bytes = [text cStringUsingEncoding:NSUTF8StringEncoding];
  [text setString:@"a text that needs more room than the first"];
  SAME(description, @"abc");
  CHECK(strcmp(bytes, "abc") == 0 && text.length == 42);
  NotedError* copy;
  @autoreleasepool {
    NotedError* error = [NotedError errorWithDomain:@"here" code:1 userInfo:nil];
    error.note = [text copy];
    copy = [error copy];
  }
  SAME(copy.note, text);
  SAME(copy, [NSError errorWithDomain:@"here" code:1 userInfo:nil]);
}

CASE(a_set_survives_a_member_that_changes) {
  NSMutableArray* member = [NSMutableArray new];
  NSMutableSet* set = [NSMutableSet setWithObjects:NSNull.null, member, nil];
  [member addObject:@1];
  [set removeObject:NSNull.null];
  CHECK(set.count == 1 && set.anyObject == member);
}

CASE(visits_can_stop) {
  __block NSUInteger sum = 0;
  [@[ @5, @6, @7 ] enumerateObjectsUsingBlock:^(NSNumber* item, NSUInteger i, BOOL* stops) {
    sum += item.unsignedIntegerValue;
    *stops = i == 1;
  }];
  [@{
    NSNull.null : @100
  } enumerateKeysAndObjectsUsingBlock:^(id key, NSNumber* item, BOOL* stops) {
    sum += item.unsignedIntegerValue;
  }];
  CHECK(sum == 111);
}

CASE(rare_formats) {
  SAME(([NSString stringWithFormat:@"%C %a %'d 9%", (unichar)0xe9, 1.0, 12]), @"é 0x1p+0 12 9");
}

CASE(delays_hold_no_threads_and_keep_their_order) {
  dispatch_queue_t queue = dispatch_queue_create("serial", NULL);
  for (int i = 0; i < 1000; i++)
    dispatch_after(DISPATCH_TIME_FOREVER - 1, queue, ^{
      exit(1);
    });
  dispatch_time_t soon = dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC);
  __block int order = 0;
  for (int i = 1; i <= 3; i++)
    dispatch_after(soon, queue, ^{
      order = 10 * order + i;
    });
  dispatch_after(soon + 1, queue, ^{
    dispatch_sync(dispatch_get_main_queue(), ^{
      exit(!NSThread.isMainThread || order != 123);
    });
  });
  dispatch_main();
}

CASE(mach) {
  vm_address_t address = 0;
  CHECK(vm_allocate(mach_task_self(), &address, 1, VM_FLAGS_ANYWHERE) == KERN_SUCCESS);
  CHECK(address % vm_page_size == 0 && ((char*)address)[vm_page_size - 1] == 0);
  CHECK(vm_deallocate(mach_task_self(), address, 1) == KERN_SUCCESS);
  uint64_t memory = 0;
  size_t size = sizeof memory;
  CHECK(sysctlbyname("hw.memsize", &memory, &size, NULL, 0) == 0 && memory > 1 << 20);
  CHECK(sysctlbyname("hw.unknown", &memory, &size, NULL, 0) == -1 && errno == ENOENT);
}
