#include "workers/dedup-filter/copies.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/clock.h"

/* In shingles: about three English words or five Korean ones, and about a sentence. */
enum { SHORTEST_HEADLINE = 12, SHORTEST_LEAD = 40 };
#define SAME_LEAD 0.8
#define RELATED_TITLES 0.25

static bool has_lead(const struct report *report) {
    return report->lead_runs.count >= SHORTEST_LEAD;
}

/* Feeds cut one lead at different lengths, so the shorter is looked for in the longer. */
static double overlap(struct shingles a, struct shingles b) {
    return a.count < b.count ? shingles_containment(a, b) : shingles_containment(b, a);
}

/* One publisher running the same headline at a new link on another day has a column or a daily slot. */
static bool is_next_instalment(const struct report *new, const struct report *old) {
    bool dated = new->published_ms != TIME_UNKNOWN && old->published_ms != TIME_UNKNOWN;
    return dated && llabs(new->published_ms - old->published_ms) > 18 * HOUR_MS &&
           str_eq(new->publisher.name, old->publisher.name) && !str_eq(new->link_hash, old->link_hash);
}

bool is_exact_repeat(const struct report *new, const struct report *old) {
    if (str_eq(new->uid, old->uid) || new->wording.lead.len) return true;
    if (is_next_instalment(new, old)) return false;
    return new->wording.title_runs.count >= SHORTEST_HEADLINE || str_eq(new->publisher.name, old->publisher.name);
}

static bool announces_correction(struct arena *arena, const struct report *report) {
    static const char *const markers[] = {"correction:", "corrected",  "[correction",  "(correction",
                                          "corrects ",   "정정",       "바로잡습니다", "訂正",
                                          "更正",        "korrektur:", "berichtigung", "rectificatif",
                                          "corrección:", "исправлен",  "تصحيح",        "תיקון:"};
    str text = str_lower(
        arena, str_printf(arena, STR_FMT " " STR_FMT, STR_ARG(report->wording.title), STR_ARG(report->wording.lead)));
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (str_contains(text, markers[i])) return true;
    return false;
}

/* Compares the leads as if they were headlines, as far as both go. */
static enum conflict lead_conflict(struct arena *arena, const struct report *a, const struct report *b) {
    struct wording x = wording_of(arena, a->wording.lead, a->wording.title),
                   y = wording_of(arena, b->wording.lead, b->wording.title);
    return wording_conflict(arena, &x, &y);
}

bool is_real_change(struct arena *arena, struct report *new, struct report *old) {
    if (new->navigation) return false; /* A menu's label for a page that is known already. */
    if (announces_correction(arena, new) && !announces_correction(arena, old)) return true;
    if (new->body_hash.len && old->body_hash.len && !str_eq(new->body_hash, old->body_hash)) return true;

    bool leads = new->wording.lead.len && old->wording.lead.len;
    if (leads && (overlap(new->lead_runs, old->lead_runs) < 0.6 || lead_conflict(arena, new, old))) return true;
    double titles = overlap(new->wording.title_runs, old->wording.title_runs);
    enum conflict conflict = wording_conflict(arena, &new->wording, &old->wording);
    /* Retouching swaps words freely, so a differing word counts as another name only when little else moved. */
    if (conflict && (conflict != CONFLICT_NAME || titles >= NEAR_IDENTICAL)) return true;
    return !leads && titles < RELATED_TITLES;
}

static double lead_overlap(const struct report *a, const struct report *b) {
    return has_lead(a) && has_lead(b) ? overlap(a->lead_runs, b->lead_runs) : 0;
}

/* Papers write their own headline over a wire's text, and take its words from that text. */
static bool is_retitled(const struct report *new, const struct report *old) {
    return !str_eq(new->publisher.name, old->publisher.name) &&
           shingles_containment(new->wording.title_runs, new->lead_runs) >= RELATED_TITLES &&
           shingles_containment(old->wording.title_runs, old->lead_runs) >= RELATED_TITLES;
}

bool shares_boilerplate(const struct report *new, const struct report *old) {
    if (new->lead_runs.count == 0 || old->lead_runs.count == 0) return false;
    return shingles_similarity(new->lead_runs, old->lead_runs) >= SAME_LEAD &&
           shingles_containment(new->wording.title_runs, new->lead_runs) < 2 * RELATED_TITLES;
}

double copy_similarity(struct arena *arena, struct report *new, struct report *old) {
    double titles = shingles_similarity(new->wording.title_runs, old->wording.title_runs),
           leads = lead_overlap(new, old);
    bool by_title =
        titles >= NEAR_IDENTICAL && new->wording.title_runs.count >= SHORTEST_HEADLINE && !is_next_instalment(new, old);
    bool by_lead = leads >= SAME_LEAD && (titles >= NEAR_IDENTICAL || is_retitled(new, old));
    if (!by_title && !by_lead) return 0;

    /* A rewritten headline opens with another word, which is no other name if the text below is the same. */
    enum conflict conflict = wording_conflict(arena, &new->wording, &old->wording);
    if (conflict && (conflict != CONFLICT_NAME || titles >= NEAR_IDENTICAL)) return 0;
    if (leads >= 0.5 && lead_conflict(arena, new, old)) return 0;
    return fmax(by_title ? titles : 0, by_lead ? leads : 0);
}
