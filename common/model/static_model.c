#include "common/model/static_model.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/hash.h"
#include "common/model/vector.h"

EMBED_FILE(projection_file, "models/static/projection.bin");

struct projection {
    float rows[EMBEDDING_DIMS][EMBEDDING_DIMS], offsets[EMBEDDING_DIMS];
};

enum { BYTES_PER_WORD = EMBEDDING_DIMS + sizeof(float) };
static const float LEAST_WEIGHT = 0.5F;

struct static_model {
    str words; /* All the rows, then a scale for each. */
    size_t count;
};

status static_model_open(const char *folder, struct static_model **out, struct error *err) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/words.bin", folder);
    str words = file_map(path);
    if (words.len == 0)
        return error_set(err, ST_FATAL, "cannot read %s: %s; run scripts/models", path, strerror(errno));
    if (words.len % BYTES_PER_WORD) {
        file_unmap(words);
        return error_set(err, ST_FATAL, "%s is damaged; delete its folder and run scripts/models", path);
    }
    *out = must_calloc(1, sizeof **out);
    **out = (struct static_model){words, words.len / BYTES_PER_WORD};
    return ST_OK;
}

void static_model_close(struct static_model *model) {
    if (!model) return;
    file_unmap(model->words);
    free(model);
}

str static_model_tag(struct arena *arena) {
    return str_printf(arena, "-static-%.4s", hash_id(arena, projection_file()).ptr);
}

VECTORISED static void add_word(const int8_t *restrict word, float weight, float *restrict sum) {
    for (size_t i = 0; i < EMBEDDING_DIMS; i++) sum[i] += weight * (float)word[i];
}

void static_model_run(const struct static_model *model, const struct tokenizer *tokenizer, struct tokens tokens,
                      float *vector) {
    const int8_t *rows = (const int8_t *)model->words.ptr, *scales = rows + model->count * EMBEDDING_DIMS;
    /* The table is far larger than any cache, so all the rows are asked for before the first is used. */
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        size_t id = (size_t)tokens.ids[i] % model->count;
        __builtin_prefetch(scales + id * sizeof(float));
        for (size_t at = 0; at < EMBEDDING_DIMS; at += CACHE_LINE_BYTES)
            __builtin_prefetch(rows + id * EMBEDDING_DIMS + at);
    }
    _Alignas(CACHE_LINE_BYTES) float mean[EMBEDDING_DIMS] = {0};
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        size_t id = (size_t)tokens.ids[i] % model->count;
        float scale = 0;
        memcpy(&scale, scales + id * sizeof scale, sizeof scale);
        add_word(rows + id * EMBEDDING_DIMS, scale * (LEAST_WEIGHT + tokenizer_rarity(tokenizer, tokens.ids[i])), mean);
    }
    vector_normalise(mean);
    const struct projection *projection = (const void *)projection_file().ptr;
    for (size_t i = 0; i < EMBEDDING_DIMS; i++)
        vector[i] = vector_dot(projection->rows[i], mean) + projection->offsets[i];
}
