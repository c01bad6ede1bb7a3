/* sources.h - the excerpts that a response cites: the best passages, each with as much of its surroundings as fits. */
#pragma once

#include "workers/edgar-retriever/retrieve/retrieve.h"

enum { SNIPPET_MAX_BYTES = 1500 };

struct source {
    const struct candidate *best;
    size_t first;          /* The number of the first passage shown. */
    struct passage *parts; /* Consecutive. */
    size_t count;
    str snippet;
};

struct sources {
    struct source *items; /* Best first. No passage is in two of them. */
    size_t count;
};

status sources_gather(const struct retrieval *retrieval, const struct ranking *ranking, size_t most,
                      struct sources *out, struct error *err);
