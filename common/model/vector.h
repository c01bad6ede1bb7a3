/* vector.h - embeddings of EMBEDDING_DIMS floats, and their compact form for messages and stored state. */
#pragma once

#include "common/base/str.h"

enum { EMBEDDING_DIMS = 384, SIGN_BYTES = EMBEDDING_DIMS / 8 };

/* Compiles a function again for AVX2 and AVX-512, which are used where the processor has them. On Arm, NEON always is.
 * Results are the same either way, since the build neither reorders nor fuses floating-point operations. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"), optimize("O3")))
#elif defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define VECTORISED
#endif

float vector_dot(const float *a, const float *b); /* The cosine, for unit vectors. The same on every processor. */
void vector_normalise(float *vector);             /* Zeros stay zeros. */

/* One signed byte per dimension, the largest being 127 or -127. */
void vector_quantise(const float *vector, int8_t *out);

/* A quarter of the memory, for cosines to about two decimals. */
struct compact_vector {
    int8_t bytes[EMBEDDING_DIMS]; /* From vector_quantise. */
    float scale;                  /* Brings them to unit length. */
};
void compact_from_bytes(const int8_t *bytes, struct compact_vector *out);
void compact_from_floats(const float *vector, struct compact_vector *out);
float compact_cosine(const struct compact_vector *a, const struct compact_vector *b);

/* SIGN_BYTES bytes with a bit for each dimension in which the vector is above `centre`. */
void vector_signs(const float *vector, const float *centre, uint8_t *out);
/* For each of `count` such rows, `stride` bytes apart, in how many bits it differs from `signs`. */
void vector_sign_distances(const uint8_t *signs, const uint8_t *rows, size_t stride, size_t count, uint16_t *out);

/* Base64 of vector_quantise's bytes: 512 characters. */
str vector_encode(struct arena *arena, const float *vector);
/* Writes a unit vector. False if text is not such an encoding. */
bool vector_decode(str text, float *out);
