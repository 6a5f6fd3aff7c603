// What Clang defines by itself and sources test for. Only the library's preprocessor reads this.
#pragma once

#define __clang__ 1
#define __clang_major__ 22
#define __GNUC__ 4
#define __LITTLE_ENDIAN__ 1
#define __LP64__ 1
#define __CHAR_BIT__ 8
#define __INT_MAX__ 2147483647

#define __cpp_constexpr 201603L
#define __cpp_decltype_auto 201304L
#define __cpp_fold_expressions 201603L
#define __cpp_if_constexpr 201606L
#define __cpp_lambdas 200907L
#define __cpp_static_assert 201411L
#define __cpp_variable_templates 201304L
#define __cpp_variadic_templates 200704L
