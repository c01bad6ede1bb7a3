/* roster.h - the sources to poll just now: those on the command line and in FORESAIL_SOURCES, which is read again
 * whenever it or the watch list changes. */
#pragma once

#include "workers/crawler/sources/list.h"

/* Start one as `struct roster roster = {.urls = ..., .url_count = ...};`. */
struct roster {
    char **urls;
    size_t url_count;
    struct source_list list;
    int64_t *ask_ms;  /* By source: when to next try for its lease, by the steady clock. */
    str path;         /* The file's absolute path, or empty. */
    uint64_t version; /* Of the files as they were last read. */
};

/* Sets *changed if the sources were replaced. On failure the old ones stay, and the same files do not fail again. */
status roster_refresh(struct roster *roster, bool *changed, struct error *err);
void roster_free(struct roster *roster);
