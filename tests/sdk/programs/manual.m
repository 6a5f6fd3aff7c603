// Objective-C without ARC.
#include "check.h"

static int retains, destroyed;

@interface Counted : NSObject
@end

@implementation Counted
- (instancetype)retain {
  retains++;
  return [super retain];
}
- (void)dealloc {
  destroyed++;
  [super dealloc];
}
@end

CASE(counting) {
  Counted* object = [[Counted alloc] init];
  NSArray* array = [[NSArray alloc] initWithObjects:object, nil];
  CHECK(retains == 1 && [object retainCount] == 2);
  [object release];
  CHECK(destroyed == 0);
  [array release];
  CHECK(destroyed == 1);
  for (int i = 0; i < 3; i++) [@"a literal" release];
}

CASE(pools) {
  NSAutoreleasePool* outer = [NSAutoreleasePool new];
  [[Counted new] autorelease];
  @autoreleasepool {
    [[Counted new] autorelease];
  }
  CHECK(destroyed == 1);
  [outer drain];
  CHECK(destroyed == 2);
}

CASE(blocks_own_what_they_capture) {
  Counted* captured = [Counted new];
  __block Counted* unowned = [Counted new];
  void (^block)(void) = Block_copy(^{
    (void)[captured isEqual:unowned];
  });
  [captured release];
  [unowned release];
  CHECK(destroyed == 1);
  Block_release(block);
  CHECK(destroyed == 2);
}
