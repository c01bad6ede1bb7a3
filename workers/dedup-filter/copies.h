/* copies.h - whether an article says anything that an earlier one did not, judged on wording alone. */
#pragma once

#include "workers/dedup-filter/report.h"

/* Two articles with the same text_hash: false if the text is a label that recurs, rather than a piece of news. */
bool is_exact_repeat(const struct report *new, const struct report *old);

/* Two articles at one link: true for a correction or a rewrite, false for a retouched headline. */
bool is_real_change(struct arena *arena, struct report *new, struct report *old);

/* True if two articles under different headlines have one lead, which is then their site's boilerplate. */
bool shares_boilerplate(const struct report *new, const struct report *old);

/* Two articles at different links: their similarity if one is a syndicated or lightly edited copy, else 0. */
double copy_similarity(struct arena *arena, struct report *new, struct report *old);
