#include "common/base/hash.h"

#include <stdlib.h>
#include <sys/random.h>
#include <xxhash.h>

uint64_t hash64(str bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.ptr, bytes.len, seed);
}

str hash_id(struct arena *arena, str bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.ptr, bytes.len);
    char digits[32];
    for (size_t i = 0; i < sizeof digits; i++)
        digits[i] = "0123456789abcdef"[(i < 16 ? hash.high64 : hash.low64) >> (60 - i % 16 * 4) & 0xF];
    return str_copy(arena, (str){digits, sizeof digits});
}

str random_id(struct arena *arena) {
    char noise[16];
    if (getrandom(noise, sizeof noise, 0) != sizeof noise) abort();
    return hash_id(arena, (str){noise, sizeof noise});
}
