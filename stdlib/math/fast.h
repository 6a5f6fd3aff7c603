// The functions whose fast form differs from their precise one. They are built on nine that a
// back end can replace with instructions, and still give infinities and NaNs where those are due.
#pragma once

#define __GALVAN_REPLACEABLE(name)                            \
  inline float fast_##name(float) __asm("metal.fast." #name); \
  inline float fast_##name(float x)

namespace __galvan {

__GALVAN_REPLACEABLE(exp2) {
  x = limit(x, -127, 128);
  const float whole = floor(x);
  const float power = polynomial(x - whole, 1, 0.69314706f, 0.24022909f, 0.055486184f, 0.009673775f,
                                 0.001248229f, 0.00021565972f);
  // The addition leaves the biased exponent in the last bits.
  return power * float_of(bits_of(whole + (0x1p23f + 127)) << 23);
}
__GALVAN_REPLACEABLE(log2) { return log2(x); }
// For the functions whose own bounds allow it to be off by 3 units.
__GALVAN_REPLACEABLE(rough_log2) { return fast_log2(x); }

// An angle with no fraction left to find still gives a result between -1 and 1.
inline angle reduce_fast(float x) {
  const angle a = reduce_moderate(x);
  return {a.quarters, limit(a.rest, -1, 1)};
}
__GALVAN_REPLACEABLE(sin) { return sine(reduce_fast(x)); }
__GALVAN_REPLACEABLE(cos) { return cosine(reduce_fast(x)); }
__GALVAN_REPLACEABLE(tanh) { return tanh(x); }
__GALVAN_REPLACEABLE(sqrt) { return sqrt(x); }
__GALVAN_REPLACEABLE(rsqrt) { return 1 / sqrt(x); }
__GALVAN_REPLACEABLE(reciprocal) { return 1 / x; }

inline float fast_divide(float x, float y) { return x * fast_reciprocal(y); }
inline float fast_exp(float x) { return fast_exp2(x * M_LOG2E_F); }
inline float fast_exp10(float x) { return fast_exp2(x * 3.321928095f); }
inline float fast_log(float x) { return fast_rough_log2(x) * M_LN2_F; }
inline float fast_log10(float x) { return fast_rough_log2(x) * 0.3010299957f; }
inline float fast_powr(float x, float y) { return fast_exp2(y * fast_rough_log2(x)); }
inline float fast_pow(float x, float y) { return finish_pow(x, y, fast_powr(fabs(x), y)); }
inline float fast_tan(float x) { return fast_divide(fast_sin(x), fast_cos(x)); }

}  // namespace __galvan
