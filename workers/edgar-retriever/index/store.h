/* store.h - what differs between RediSearch and vector sets. For index/; others use index.h. */
#pragma once

#include "workers/edgar-retriever/index/index.h"

struct store {
    const char *name;
    const char *command; /* A server that knows it has this store. */
    status (*prepare)(struct index *index, struct error *err);
    void (*queue_vector)(struct index *index, str accession, size_t number, str vector);
    status (*nearest)(struct index *index, struct scope scope, str vector, struct hits *out, struct error *err);
    status (*matching)(struct index *index, struct scope scope, struct words terms, struct hits *out,
                       struct error *err);
};

extern const struct store redisearch_store, vector_set_store;

/* "<prefix><kind>:<recipe>:<accession>" */
str index_key(const struct index *index, const char *kind, str accession);
/* A hash with the passage's parts, its `terms` and its `filing`, which is the accession's digits. */
str store_passage_key(const struct index *index, str accession, size_t number);
str store_filing_tag(struct arena *arena, str accession);

/* Sorts, and keeps the best `most`. */
void hits_keep_best(struct hits *hits, size_t most);
