/* seeded.h - repeatable random input for property tests. */
#pragma once

#include "common/base/str.h"

/* Below `bound`, by SplitMix64. */
static inline uint64_t seeded_below(uint64_t *seed, uint64_t bound) {
    uint64_t z = *seed += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (z ^ (z >> 31)) % bound;
}

#define SEEDED_PICK(seed, array) ((array)[seeded_below(seed, COUNT_OF(array))])

/* Up to `most` of the pieces, joined. */
static inline str seeded_text(struct arena *arena, uint64_t *seed, const char *const *pieces, size_t count,
                              size_t most) {
    struct buf text = {.arena = arena};
    for (uint64_t left = seeded_below(seed, most + 1); left; left--)
        buf_add_text(&text, pieces[seeded_below(seed, count)]);
    return buf_str(&text);
}
