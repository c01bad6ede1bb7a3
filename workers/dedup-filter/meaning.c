#include "workers/dedup-filter/meaning.h"

#include <math.h>

/* A sketch is a byte of weight, 0 for a word of the lead, then the sign of each dimension of the word's state. */
enum { VECTOR_BYTES = EMBEDDING_DIMS / 3 * 4, SKETCH_BYTES = 1 + SIGN_BYTES, MAX_SKETCHES = 128 };
/* Taking some of the sentence's mean off each state leaves more of the word itself. */
static const float CENTRING = 0.5F;

VECTORISED struct meaning *meaning_of(struct arena *arena, const struct reading *reading) {
    float centre[EMBEDDING_DIMS] = {0};
    for (size_t token = 0; token < reading->token_count; token++)
        for (size_t i = 0; i < EMBEDDING_DIMS; i++) centre[i] += reading->states[token * EMBEDDING_DIMS + i];
    for (size_t i = 0; i < EMBEDDING_DIMS; i++) centre[i] *= CENTRING / fmaxf((float)reading->token_count, 1);

    struct buf out = {.arena = arena};
    buf_add(&out, vector_encode(arena, reading->vector));
    for (size_t token = 0; token < reading->token_count; token++) {
        if (reading->rarities[token] <= 0) continue;
        const float *state = reading->states + token * EMBEDDING_DIMS;
        uint8_t sketch[SKETCH_BYTES] = {
            token < reading->head_count ? (uint8_t)ceilf(10 * fminf(reading->rarities[token], 25)) : 0};
        vector_signs(state, centre, sketch + 1);
        buf_add(&out, (str){(const char *)sketch, sizeof sketch});
    }
    return meaning_decode(arena, buf_str(&out));
}

struct meaning *meaning_decode(struct arena *arena, str encoded) {
    struct meaning *meaning = ARENA_NEW(arena, struct meaning, 1);
    meaning->encoded = encoded;
    return vector_decode(str_slice(encoded, 0, VECTOR_BYTES), meaning->vector) ? meaning : NULL;
}

bool meaning_is_sketched(const struct meaning *meaning) {
    return meaning->encoded.len > VECTOR_BYTES;
}

static int nearest_distance(const char *signs, str other) {
    uint16_t distances[MAX_SKETCHES], least = EMBEDDING_DIMS / 2;
    size_t count = (str_slice(other, VECTOR_BYTES, VECTOR_BYTES + MAX_SKETCHES * SKETCH_BYTES).len) / SKETCH_BYTES;
    vector_sign_distances((const uint8_t *)signs, (const uint8_t *)other.ptr + VECTOR_BYTES + 1, SKETCH_BYTES, count,
                          distances);
    for (size_t i = 0; i < count; i++) least = distances[i] < least ? distances[i] : least;
    return least;
}

static double headline_match(str own, str other) {
    double matched = 0, total = 0;
    for (size_t at = VECTOR_BYTES; at + SKETCH_BYTES <= own.len && own.ptr[at]; at += SKETCH_BYTES) {
        double weight = (uint8_t)own.ptr[at];
        matched += weight * (1 - 2.0 * nearest_distance(own.ptr + at + 1, other) / EMBEDDING_DIMS);
        total += weight;
    }
    return total > 0 ? matched / total : 0;
}

double meaning_alignment(const struct meaning *a, const struct meaning *b) {
    return (headline_match(a->encoded, b->encoded) + headline_match(b->encoded, a->encoded)) / 2;
}
