/* tickers.h - the briefing's lines on companies. */
#pragma once

#include "cli/briefing/selection.h"

/* Sets `watched`, with a line for each watched or asked-for ticker, and `moved`, with the `most_moved` whose sentiment
 * changed most in the last 24 hours. Each line lists up to `most_stories`. If `redis` is NULL, lines have no sentiment.
 */
status tickers_add(struct redis *redis, const struct selection *selection, size_t most_moved, size_t most_stories,
                   cJSON *briefing, struct error *err);
