// Objective-C under ARC. What is expected follows from clang's documents on ARC and blocks.
#import <objc/message.h>

#include "check.h"

typedef struct {
  long a, b, c, d;
} Wide;

static _Atomic int alive;
static char events[64];

static void note(const char* event) { strcat(events, event); }

@protocol Named <NSObject>
- (NSString*)name;
@end

@protocol Titled <Named>
@end

@interface Base : NSObject <Titled>
@property(copy) NSString* name;
@property(weak) id weak;
@property(strong) id strong;
@property Wide wide;
@end

@implementation Base
+ (void)load {
  note("B");
}
+ (void)initialize {
  note(self == [Base class] ? "i" : "j");
}
+ (instancetype)make {
  return [self new];
}
- (instancetype)init {
  if ((self = [super init])) alive++;
  return self;
}
- (void)dealloc {
  alive--;
}
- (double)add:(int)a
            b:(double)b
            c:(long)c
            d:(float)d
            e:(long)e
            f:(long)f
            g:(long)g
            h:(long)h
            i:(long)i {
  return a + b + (double)(c + e + f + g + h + i) + d;
}
- (Wide)twice:(Wide)wide {
  return (Wide){2 * wide.a, 2 * wide.b, 2 * wide.c, 2 * wide.d};
}
- (int)one {
  return 1;
}
- (int)two {
  return 2;
}
@end

@interface Derived : Base
@end

@implementation Derived
+ (void)load {
  note("D");
}
- (Wide)twice:(Wide)wide {
  return [super twice:[super twice:wide]];
}
- (int)one {
  return [super one] + 10;
}
@end

@interface NSString (Shouting) <Named>
@end

@implementation NSString (Shouting)
+ (void)load {
  note("C");
}
- (NSString*)name {
  return [self stringByAppendingString:@"!"];
}
@end

// Its header shows none of NSError's variables, so its own must be moved past them.
@interface Failure : NSError
@property long first, second;
@end

@implementation Failure
@end

@interface Special : NSException
@end

@implementation Special
@end

CASE(loading) {
  CHECK(strcmp(events, "BDC") == 0);
  [Derived make];
  [Base make];
  CHECK(strcmp(events, "BDCij") == 0);
}

CASE(messages) {
  Base* object = [Derived new];
  for (int time = 0; time < 2; time++) {
    CHECK([object add:1 b:0.5 c:2 d:0.25f e:4 f:8 g:16 h:32 i:64] == 127.75);
    CHECK([object twice:(Wide){1, 2, 3, 4}].d == 16 && [object one] == 11);
  }
  object = nil;
  CHECK([object one] == 0 && [object twice:(Wide){1}].a == 0);
  CHECK([object add:1 b:1 c:1 d:1 e:1 f:1 g:1 h:1 i:1] == 0);
  RAISES(NSInvalidArgumentException, [(id)[Base new] length]);
}

CASE(classes_and_protocols) {
  id object = [Derived new];
  CHECK(@selector(one) == sel_registerName("one") &&
        NSClassFromString(@"Derived") == [object class]);
  CHECK([object isKindOfClass:[Base class]] && ![object isMemberOfClass:[Base class]]);
  CHECK([object conformsToProtocol:@protocol(Named)] &&
        ![object conformsToProtocol:@protocol(NSCopying)]);
  CHECK([object respondsToSelector:@selector(two)] &&
        ![object respondsToSelector:@selector(count)]);
  CHECK([Base respondsToSelector:@selector(make)] &&
        [@"" conformsToProtocol:objc_getProtocol("Named")]);
  SAME([@"hey" name], @"hey!");
  SAME(NSStringFromClass([object superclass]), @"Base");
}

static int three(id self, SEL selector) { return self && selector ? 3 : 0; }

CASE(changing_classes) {
  Base* object = [Derived new];
  CHECK([object two] == 2);
  CHECK(class_addMethod([Derived class], @selector(two), (IMP)three, "i@:") && [object two] == 3);
  CHECK(!class_addMethod([Derived class], @selector(two), (IMP)three, "i@:"));
  method_exchangeImplementations(class_getInstanceMethod([Base class], @selector(one)),
                                 class_getInstanceMethod([Base class], @selector(two)));
  CHECK([object one] == 12);
  Class made = objc_allocateClassPair([Base class], "Made", 0);
  class_addMethod(made, @selector(one), (IMP)three, "i@:");
  objc_registerClassPair(made);
  CHECK([(Base*)[NSClassFromString(@"Made") new] one] == 3);
}

CASE(variables_move) {
  Failure* failure = [[Failure alloc] initWithDomain:@"here" code:7 userInfo:nil];
  failure.first = -1;
  failure.second = -2;
  CHECK(failure.code == 7 && failure.first == -1 && failure.second == -2);
  SAME(failure.domain, @"here");
}

CASE(properties_and_weak_references) {
  __weak Base* watcher;
  @autoreleasepool {
    Base* object = [Base make];
    NSMutableString* name = [@"a" mutableCopy];
    object.name = name;
    [name appendString:@"b"];
    object.strong = [Base make];
    object.weak = watcher = object.strong;
    object.wide = (Wide){1, 2, 3, 4};
    objc_setAssociatedObject(object, &alive, [Base make], OBJC_ASSOCIATION_RETAIN);
    SAME(object.name, @"a");
    CHECK(alive == 3 && watcher && object.weak == watcher && object.wide.c == 3);
    CHECK(objc_getAssociatedObject(object, &alive) && !objc_getAssociatedObject(object, events));
  }
  CHECK(alive == 0 && !watcher);
}

CASE(weak_references_race_with_release) {
  for (int round = 0; round < 200; round++) {
    __block Base* object = [Base new];
    __weak Base* watcher = object;
    dispatch_apply(2, DISPATCH_APPLY_AUTO, ^(size_t turn) {
      if (turn) object = nil;
      for (int i = 0; !turn && i < 100; i++) {
        Base* held = watcher;
        CHECK(!held || [held one] == 1);
      }
    });
  }
  CHECK(alive == 0);
}

static int (^counter(void))(void) {
  __block int count = 0;
  __block Base* kept = [Base new];
  return ^{
    return count += [kept one];
  };
}

CASE(blocks) {
  @autoreleasepool {
    int (^first)(void) = counter(), (^second)(void) = counter();
    NSArray* both = @[
      first, second,
      ^{
        return 9;
      }
    ];
    CHECK(first() == 1 && first() == 2 && second() == 1 && alive == 2);
    CHECK(((int (^)(void))both[0])() == 3 && ((int (^)(void))both[2])() == 9);
  }
  CHECK(alive == 0);
}

CASE(exceptions) {
  events[0] = '\0';
  id lock = [NSObject new];
  @try {
    @try {
      @synchronized(lock) {
        @throw [Special exceptionWithName:@"Odd" reason:@"why" userInfo:nil];
      }
    } @catch (NSString* text) {
      note("x");
    } @catch (Special* special) {
      note(special.reason.UTF8String);
      @throw;
    } @finally {
      note("f");
    }
  } @catch (NSException* exception) {
    note(exception.name.UTF8String);
  } @
  try {
    @throw @"text";
  } @catch (NSException* exception) {
    note("x");
  } @catch (id any) {
    note([any UTF8String]);
  }
  CHECK(strcmp(events, "whyfOddtext") == 0);
  __block long sum = 0;
  dispatch_apply(10000, DISPATCH_APPLY_AUTO, ^(size_t i) {
    @synchronized(lock) {
      sum += (long)i;
    }
  });
  CHECK(sum == 49995000);
}
