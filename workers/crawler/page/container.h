/* container.h - chooses the element that holds a page's article. */
#pragma once

#include "workers/crawler/page/blocks.h"

struct container {
    const struct node *element; /* NULL if the page has no text. */
    const struct node *core;    /* The part of it that holds the most. */
    size_t headline;            /* The index of the headline's block, or SIZE_MAX. */
    const double *prose;        /* By node index: roughly the letters of running text in the node. */
};

struct container container_choose(struct arena *arena, const struct node *root, const struct outline *outline,
                                  str title, str summary);
