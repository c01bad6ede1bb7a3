/* metadata.h - what a page says about its article: in JSON-LD, then in Open Graph and other tags, then in its text. */
#pragma once

#include "workers/crawler/document/tree.h"
#include "workers/crawler/entry.h"

/* The body is JSON-LD's articleBody, if there is one. */
struct entry metadata_read(struct arena *arena, const struct node *root, str url);

/* What the page's relative links are relative to. */
str metadata_base(struct arena *arena, const struct node *root, str url);
