/* story.h - the coverage of one event. It only ever grows, so the order in which reports arrive cannot lower a count.
 */
#pragma once

#include "workers/dedup-filter/report.h"

/* A story is held as the JSON that is stored:
 * {first_seen, publishers[], copiers[], regions[], languages[]}. Its id is the uid of its first report. */
cJSON *story_new(struct arena *arena, int64_t time_ms);

int64_t story_first_seen_ms(const cJSON *story);

void story_add_report(struct arena *arena, cJSON *story, const struct report *report);
void story_add_copy(struct arena *arena, cJSON *story, const struct report *copy);

/* Writes the counts into an article's dedup block. */
void story_describe(struct arena *arena, const cJSON *story, cJSON *dedup);
