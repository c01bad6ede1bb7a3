/* clutter.h - finds the elements inside an article's container that are no part of the article. */
#pragma once

#include "workers/crawler/page/container.h"

/* By node index: whether the node is such an element, or lies in one. */
const bool *clutter_find(struct arena *arena, const struct outline *outline, const struct container *container);
