/* ledger.h - enters one article in the stored histories of its story and its topic, in two steps with the judgement
 * between them. Both work on the store's current view, so under store_peek they are a rehearsal. */
#pragma once

#include "common/state/store.h"
#include "workers/signal-detector/engines.h"
#include "workers/signal-detector/record.h"

struct entry {
    struct store *store;
    struct arena *arena;
    int64_t time_ms, news_ms; /* See article_window_ms and article_news_ms. */

    /* The ledger's: */
    cJSON *story, *topic;   /* topic is NULL for an article that is judged on its content alone. */
    const cJSON *published; /* While restoring. */
};

str ledger_story_key(struct arena *arena, str story_id);

/* Has most of what ledger_count will read fetched along with the next read. */
void ledger_expect(const struct entry *entry, const struct study *study, const struct hearing *hearing);

/* Counts the article, and fills in the hearing's hints and its built-in judgement. */
void ledger_count(struct entry *entry, const struct study *study, struct hearing *hearing);

/* Notes the outcome. Returns the priority topics that are to hear of it, as a set of `1 << priority`. */
unsigned ledger_settle(struct entry *entry, const struct hearing *hearing, struct standing *out);

/* Both steps for an article that is a record from signals.classified: its topic, type and revision stand. */
void ledger_restore(struct entry *entry, const struct study *study, struct hearing *hearing);
