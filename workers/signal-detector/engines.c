#include "workers/signal-detector/engines.h"

#include "common/article/embedding.h"

status engines_open(struct engines *engines, struct error *err) {
    TRY(heads_check(err));
    return embedder_open(&engines->embedder, err);
}

void engines_close(struct engines *engines) {
    if (engines->judge.close) engines->judge.close(engines->judge.self);
    embedder_close(engines->embedder);
}

status engines_study(struct engines *engines, struct arena *arena, struct article *art, struct study *out,
                     struct error *err) {
    TRY(article_vector(engines->embedder, arena, art, &out->embedding, err));
    out->features = features_of(arena, art, out->embedding);
    out->reading = reading_of(&out->features);
    return ST_OK;
}

status engines_hear(struct engines *engines, struct arena *arena, struct hearing *hearings, size_t count,
                    struct error *err) {
    return engines->judge.hear && count ? engines->judge.hear(engines->judge.self, arena, hearings, count, err) : ST_OK;
}
