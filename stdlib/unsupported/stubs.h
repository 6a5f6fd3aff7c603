// How to declare what only Apple GPUs have. A source that mentions such a thing still parses, and
// a kernel that reaches it is refused by name and line. The declarations check no arguments.
#pragma once

// A method that takes anything, on objects in the spaces that can hold a handle.
#define __GALVAN_STUB_IN(space, Result, name) \
  template <class... A>                       \
  Result name(A...) const space;
#define __GALVAN_STUB(Result, name)      \
  __GALVAN_STUB_IN(thread, Result, name) \
  __GALVAN_STUB_IN(device, Result, name) \
  __GALVAN_STUB_IN(constant, Result, name)

// Such a method of a type that is otherwise supported.
#define __GALVAN_UNSUPPORTED_METHOD(feature, Result, name) \
  template <class... A>                                    \
  [[galvan::unsupported(feature)]] Result name(A...) const;

// A constructor that takes anything.
#define __GALVAN_STUB_CONSTRUCTOR(name) \
  template <class... A>                 \
  constexpr name(A...) {}
