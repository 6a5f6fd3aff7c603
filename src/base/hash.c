// SHA-256 as FIPS 180-4 defines it. The library links nothing but libc, so it carries its own.
#include "base/hash.h"

#include <string.h>

#include "base/memory.h"

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t value, unsigned count) {
  return value >> count | value << (32 - count);
}

static void expand_block(const unsigned char* block, uint32_t words[64]) {
  for (size_t i = 0; i < 16; i++) {
    const unsigned char* at = block + 4 * i;
    words[i] = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
  }
  for (size_t i = 16; i < 64; i++) {
    uint32_t early = words[i - 15];
    uint32_t late = words[i - 2];
    words[i] = words[i - 16] + words[i - 7] + (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) +
               (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
  }
}

static void compress(uint32_t state[8], const unsigned char* block) {
  uint32_t words[64];
  expand_block(block, words);
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
  for (size_t i = 0; i < 64; i++) {
    uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                     round_constants[i] + words[i];
    uint32_t second =
        (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first;
    d = c, c = b, b = a, a = first + second;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

void gv_hash_begin(gv_hash_t* hash) {
  *hash = (gv_hash_t){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

void gv_hash_bytes(gv_hash_t* hash, const void* data, size_t size) {
  const unsigned char* bytes = data;
  while (size > 0) {
    size_t used = hash->size % sizeof hash->block;
    size_t taken = GV_MIN(size, sizeof hash->block - used);
    memcpy(hash->block + used, bytes, taken);
    if (used + taken == sizeof hash->block) compress(hash->state, hash->block);
    hash->size += taken;
    bytes += taken;
    size -= taken;
  }
}

void gv_hash_number(gv_hash_t* hash, uint64_t value) {
  unsigned char bytes[8];
  for (size_t i = 0; i < 8; i++) bytes[i] = (unsigned char)(value >> (56 - 8 * i));
  gv_hash_bytes(hash, bytes, sizeof bytes);
}

void gv_hash_string(gv_hash_t* hash, const char* text) {
  size_t length = strlen(text);
  gv_hash_number(hash, length);
  gv_hash_bytes(hash, text, length);
}

gv_digest_t gv_hash_end(gv_hash_t* hash) {
  static const unsigned char padding[64] = {0x80};
  uint64_t bit_count = hash->size * 8;
  gv_hash_bytes(hash, padding, 64 - (hash->size + 8) % 64);
  gv_hash_number(hash, bit_count);
  gv_digest_t digest;
  for (size_t i = 0; i < 32; i++) {
    digest.bytes[i] = (unsigned char)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
  }
  return digest;
}

gv_digest_t gv_digest_of(const void* data, size_t size) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_bytes(&hash, data, size);
  return gv_hash_end(&hash);
}

void gv_digest_to_hex(const gv_digest_t* digest, char out_hex[65]) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < 32; i++) {
    out_hex[2 * i] = digits[digest->bytes[i] >> 4];
    out_hex[2 * i + 1] = digits[digest->bytes[i] & 15];
  }
  out_hex[64] = '\0';
}
