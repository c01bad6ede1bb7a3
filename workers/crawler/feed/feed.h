/* feed.h - reads RSS, Atom, JSON Feed and sitemaps, telling them apart by their content alone. */
#pragma once

#include "workers/crawler/document/document.h"
#include "workers/crawler/entry.h"

enum { FEED_MAX_ENTRIES = 50000 };

struct feed {
    /* The entries of an index are its sitemaps. */
    enum feed_kind { FEED_OF_ENTRIES, FEED_SITEMAP, FEED_SITEMAP_INDEX } kind;
    str title, language;
    struct entry *entries; /* In document order, with repeats and untitled ones. */
    size_t count;
};

/* ST_INVALID, saying what it is instead, if the document is no feed. */
status feed_parse(struct arena *arena, const struct document *document, struct feed *out, struct error *err);
