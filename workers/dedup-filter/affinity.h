/* affinity.h - how likely two independently written reports are to tell one event, rather than share a subject.
 *
 * The cosine alone cannot say: everything about a war is close to everything else about it, and the model puts Korean
 * that it cannot read all in one spot. So it is weighed with shared words and names, with the time between the two, and
 * against how close the article's other neighbours are. */
#pragma once

#include "workers/dedup-filter/report.h"

struct affinity {
    struct report *report;
    double cosine;
    double odds; /* Roughly the log-odds that the two tell one event. */
};

/* One result for each of the neighbours, in their order. They are the nearest of `population` reports, and all of them
 * and the report itself must have a meaning. */
struct affinity *affinity_measure(struct arena *arena, struct report *report, struct report *const *neighbours,
                                  size_t count, double population);

/* The odds for joining the neighbour's story, whose reports have this mean cosine with the article, and `supporters` of
 * which have odds above 0. Resembling one report at a story's edge is not enough, so stories do not drift into topics.
 */
double affinity_with_story(const struct affinity *affinity, double mean_cosine, size_t supporters);
