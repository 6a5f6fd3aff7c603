// How a function gets its overloads. As in Apple's headers, each type and width has an ordinary
// function. That decides which calls are ambiguous, and which of a user's own overloads win.
#pragma once

#define __GALVAN_PARAMETERS_1(T) T x
#define __GALVAN_PARAMETERS_2(T) T x, T y
#define __GALVAN_PARAMETERS_3(T) T x, T y, T z
#define __GALVAN_ARGUMENTS_1(at) x at
#define __GALVAN_ARGUMENTS_2(at) x at, y at
#define __GALVAN_ARGUMENTS_3(at) x at, y at, z at

// The vector overloads of `name`, which call the scalar one for each component. `parameters(T)` and
// `arguments(at)` are macros like those above.
#define __GALVAN_VECTORS(Result, name, T, parameters, arguments)                                 \
  inline Result##2 name(parameters(T##2)) { return {name(arguments(.x)), name(arguments(.y))}; } \
  inline Result##3 name(parameters(T##3)) {                                                      \
    return {name(arguments(.x)), name(arguments(.y)), name(arguments(.z))};                      \
  }                                                                                              \
  inline Result##4 name(parameters(T##4)) {                                                      \
    return {name(arguments(.x)), name(arguments(.y)), name(arguments(.z)), name(arguments(.w))}; \
  }

// The overloads for T and its vectors. The rest is the scalar one's value, in terms of parameters
// named x, y and z.
#define __GALVAN_FUNCTION(Result, name, T, parameters, arguments, ...) \
  inline Result name(parameters(T)) { return Result(__VA_ARGS__); }    \
  __GALVAN_VECTORS(Result, name, T, parameters, arguments)

// The same, for `count` parameters of type T.
#define __GALVAN_MAPPING(T, Result, name, count, ...)                                         \
  __GALVAN_FUNCTION(Result, name, T, __GALVAN_PARAMETERS_##count, __GALVAN_ARGUMENTS_##count, \
                    __VA_ARGS__)
#define __GALVAN_OVERLOADS(T, ...) __GALVAN_MAPPING(T, T, __VA_ARGS__)

#define __GALVAN_EACH_WIDTH(F, T) F(T, 2) F(T, 3) F(T, 4)

#define __GALVAN_EACH_INTEGER(F, ...) \
  F(char, __VA_ARGS__)                \
  F(uchar, __VA_ARGS__)               \
  F(short, __VA_ARGS__)               \
  F(ushort, __VA_ARGS__)              \
  F(int, __VA_ARGS__)                 \
  F(uint, __VA_ARGS__)                \
  F(long, __VA_ARGS__)                \
  F(ulong, __VA_ARGS__)

// A method takes objects in one address space, so a class repeats it for each.
#define __GALVAN_EACH_SHARED_SPACE(F) \
  F(device) F(threadgroup) F(threadgroup_imageblock) F(ray_data) F(object_data)
#define __GALVAN_EACH_WRITABLE_SPACE(F) F(thread) __GALVAN_EACH_SHARED_SPACE(F)
#define __GALVAN_EACH_SPACE(F) __GALVAN_EACH_WRITABLE_SPACE(F) F(constant)
