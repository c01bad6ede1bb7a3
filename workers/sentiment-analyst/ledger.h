/* ledger.h - adds scored articles to their tickers' recent news. What is kept depends on the articles, not their order.
 */
#pragma once

#include "common/sentiment/ticker_news.h"

enum { LEDGER_MOST_ITEMS = 400, LEDGER_MOST_PER_STORY = 12 };

/* `record` is an article's on sentiment.articles, and `entry` the ticker's in it. */
void ledger_add(struct arena *arena, struct ticker_news *news, const cJSON *record, const cJSON *entry, str summary);

/* Sorts, newest first, and drops repeats, corrected texts and what is over the limits. Call it after adding. */
void ledger_trim(struct arena *arena, struct ticker_news *news);
