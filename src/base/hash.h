// SHA-256, for cache keys and checksums.
#ifndef GALVAN_BASE_HASH_H
#define GALVAN_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct gv_digest_t {
  unsigned char bytes[32];
} gv_digest_t;

typedef struct gv_hash_t {
  uint32_t state[8];
  uint64_t size;
  unsigned char block[64];
} gv_hash_t;

void gv_hash_begin(gv_hash_t* hash);
void gv_hash_bytes(gv_hash_t* hash, const void* data, size_t size);
gv_digest_t gv_hash_end(gv_hash_t* hash);

// These delimit what they add, so that different sequences of fields never hash alike.
void gv_hash_number(gv_hash_t* hash, uint64_t value);
void gv_hash_string(gv_hash_t* hash, const char* text);

gv_digest_t gv_digest_of(const void* data, size_t size);
void gv_digest_to_hex(const gv_digest_t* digest, char out_hex[65]);

#endif  // GALVAN_BASE_HASH_H
