// Sending messages. Cast each function to the exact type of the method.
#ifndef GALVAN_SDK_OBJC_MESSAGE_H
#define GALVAN_SDK_OBJC_MESSAGE_H

#include <objc/runtime.h>

struct objc_super {
  void* receiver;
  Class super_class;
};

GALVAN_SDK_API void objc_msgSend(void);
GALVAN_SDK_API void objc_msgSendSuper(void);

#ifdef __x86_64__
GALVAN_SDK_API void objc_msgSend_stret(void);
GALVAN_SDK_API void objc_msgSend_fpret(void);
GALVAN_SDK_API void objc_msgSendSuper_stret(void);
#endif

#endif  // GALVAN_SDK_OBJC_MESSAGE_H
