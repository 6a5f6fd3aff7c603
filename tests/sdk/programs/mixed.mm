// Objective-C++: each language's exceptions and destructors inside the other.
#include <stdexcept>
#include <string>

#include "check.h"

static int destroyed;

struct Guard {
  std::string text = "a text that is too long to be kept in place";
  ~Guard() { destroyed++; }
};

@interface Holder : NSObject {
 @public
  Guard guard;
}
@end

@implementation Holder
@end

CASE(members) {
  {
    Holder* holder = [Holder new];
    CHECK(holder->guard.text.size() == 43);
  }
  CHECK(destroyed == 1);
}

CASE(exceptions) {
  std::string path;
  @try {
    try {
      Guard guard;
      (void)@[][0];
    } catch (const std::exception&) {
      path += "x";
    } catch (const char*) {
      path += "x";
    }
  } @catch (NSException* exception) {
    path += exception.name.UTF8String;
  }
  try {
    @try {
      throw std::runtime_error("plain");
    } @catch (id any) {
      path += "x";
    } @finally {
      path += " f ";
    }
  } catch (const std::exception& error) {
    path += error.what();
  }
  CHECK(path == "NSRangeException f plain" && destroyed == 1);
}
