// Lets OpenCL C compile the plain MSL of the everyday kernels. opencl.py rewrites their signatures.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half real16;
#else
typedef _Float16 real16;
#endif

#define half real16
#define device global
#define threadgroup local
#define thread private
#define threadgroup_barrier(flags) barrier(CLK_LOCAL_MEM_FENCE)

#define MAKE static inline __attribute__((overloadable))
#define CONSTRUCTORS(T)                                                   \
  MAKE T##2 make_##T##2(T a, T b) { return (T##2)(a, b); }                \
  MAKE T##3 make_##T##3(T a, T b, T c) { return (T##3)(a, b, c); }        \
  MAKE T##3 make_##T##3(T##2 a, T b) { return (T##3)(a, b); }             \
  MAKE T##4 make_##T##4(T a, T b, T c, T d) { return (T##4)(a, b, c, d); } \
  MAKE T##4 make_##T##4(T##3 a, T b) { return (T##4)(a, b); }             \
  MAKE T##2 make_##T##2(uint2 a) { return convert_##T##2(a); }            \
  MAKE T##4 make_##T##4(uchar4 a) { return convert_##T##4(a); }           \
  MAKE T##4 make_##T##4(float4 a) { return convert_##T##4(a); }

CONSTRUCTORS(float)
CONSTRUCTORS(int)
CONSTRUCTORS(uchar)

#define float2(...) make_float2(__VA_ARGS__)
#define float3(...) make_float3(__VA_ARGS__)
#define float4(...) make_float4(__VA_ARGS__)
#define int2(...) make_int2(__VA_ARGS__)
#define uchar4(...) make_uchar4(__VA_ARGS__)

#define float(x) ((float)(x))
#define real16(x) ((real16)(x))
#define int(x) ((int)(x))
#define uchar(x) ((uchar)(x))
#define uint(x) ((uint)(x))
#define ulong(x) ((ulong)(x))
