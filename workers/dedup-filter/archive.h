/* archive.h - the reports and stories seen so far, and the indexes that lead to them, over one view of the store.
 *
 *   r:<uid>   a report       l:<link hash>  the latest report at a link     b:<band>  the latest reports in a band
 *   s:<uid>   a story        t:<text hash>  the first report of a text      u:<uid>   the report that a copy copied
 *   e:<uid>   a report's meaning            c:<uid>  the mean of a story's vectors, once it has two
 *   n:<day>   how many reports were indexed that day
 *
 * The vector index holds each report as <uid><model id>:<language>. */
#pragma once

#include "common/base/map.h"
#include "common/state/store.h"
#include "workers/dedup-filter/report.h"

struct archive {
    struct store *store;
    struct arena *arena;
    str model_id; /* Vectors that another model made are passed over. */
    int64_t story_window_ms, repeat_window_ms;
    struct map reports; /* By uid, decoded once. */
    bool fast;
};

struct archive archive_view(struct store *store, struct arena *arena, str model_id);

/* Have a report's index entries, its nearest reports, or a story fetched along with the next read. */
void archive_expect(struct archive *archive, const struct report *report);
void archive_expect_near(struct archive *archive, const struct report *report);
void archive_expect_story(struct archive *archive, str story_id);

struct matches {
    struct report **items;
    size_t count;
};

/* Each looks only inside its window around the report's time, and gives NULL or nothing when there is no match. */
struct report *archive_by_uid(struct archive *archive, const struct report *report);
struct report *archive_by_text(struct archive *archive, const struct report *report);
struct report *archive_by_link(struct archive *archive, const struct report *report);
struct matches archive_by_fingerprint(struct archive *archive, const struct report *report);

/* The nearest reports in the report's language, and some in others, with their meaning. */
struct matches archive_by_vector(struct archive *archive, const struct report *report);

double archive_population(struct archive *archive, const struct report *report); /* Reports within a day or so. */

void archive_add(struct archive *archive, struct report *report);
/* Makes the copy's own uid and text lead to the original. A copy at a new link is kept too, to notice its corrections.
 */
void archive_add_copy(struct archive *archive, struct report *copy, const struct report *original);

cJSON *archive_story(struct archive *archive, str story_id); /* NULL if it has been evicted. */
/* The mean cosine of a vector with a story's reports, or `fallback` if fewer than two have a vector. */
double archive_story_cosine(struct archive *archive, str story_id, const float *vector, double fallback);
void archive_put_story(struct archive *archive, str story_id, const cJSON *story, int64_t time_ms);
