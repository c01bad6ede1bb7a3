/* embedder.h - the multilingual sentence model: texts that mean the same, in any language, get vectors that are close.
 */
#pragma once

#include "common/base/error.h"
#include "common/model/vector.h"

struct embedder;

/* In the fast profile, static_model.h stands in for the transformer.
 * ST_FATAL if the model's files are missing. They are loaded on first use, so a process that only reuses vectors
 * never pays for them. */
status embedder_open(struct embedder **out, struct error *err);
void embedder_close(struct embedder *embedder);
status embedder_load(struct embedder *embedder, struct error *err); /* Loads them now. */

/* Changes when the weights do. Vectors compare only under one id. */
const char *embedder_id(const struct embedder *embedder);

/* Writes EMBEDDING_DIMS floats of unit length for each text, of which the first max_tokens (8 to 512) are read. A
 * vector does not depend on the other texts. ST_RETRY if a stop is requested meanwhile. */
status embedder_run(struct embedder *embedder, struct arena *arena, const str *texts, size_t count, size_t max_tokens,
                    float *out, struct error *err);

/* All that the model makes of one text. The vector lives in the arena, and the rest until the embedder's next call. */
struct reading {
    float *vector;
    size_t token_count; /* 0 in the fast profile, which knows no word in its context. */
    float *states;      /* EMBEDDING_DIMS floats for each token. */
    float *rarities;    /* For each token; see tokenizer_rarity. */
    size_t head_count;  /* The first so many tokens are those of the text's first head_bytes. */
};
status embedder_read(struct embedder *embedder, struct arena *arena, str text, size_t head_bytes, size_t max_tokens,
                     struct reading *out, struct error *err);
