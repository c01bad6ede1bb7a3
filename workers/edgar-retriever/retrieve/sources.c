#include "workers/edgar-retriever/retrieve/sources.h"

#include <math.h>

enum { REACH = 3, WINDOW = 2 * REACH + 1 };

/* The passages around a candidate, which is in the middle; from..to are those shown. */
struct window {
    struct passage *passages;
    struct hit places[WINDOW];
    size_t from, to;
};

static str snippet_of(struct arena *arena, const struct passage *parts, size_t count) {
    struct buf text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        bool introduced =
            i && (str_eq(parts[i].lead, parts[i - 1].lead) || str_contains(parts[i - 1].body, parts[i].lead.ptr));
        if (i) buf_add_char(&text, '\n');
        buf_add(&text, introduced ? parts[i].body : passage_text(arena, &parts[i]));
    }
    return buf_str(&text);
}

/* A filing often says the same thing twice, and so do its successors. */
static bool is_shown(const struct sources *sources, struct hit place, const struct passage *passage) {
    for (size_t s = 0; s < sources->count; s++) {
        const struct source *source = &sources->items[s];
        if (source->best->hit.entry != place.entry) continue;
        if (place.number >= source->first && place.number < source->first + source->count) return true;
        if (!passage->table && str_find(source->snippet, passage->body) != STR_NOT_FOUND) return true;
    }
    return false;
}

/* How much a neighbour would add: its own rank if it has one. -INFINITY if it cannot join. */
static double appeal(struct arena *arena, const struct ranking *ranking, const struct sources *sources,
                     const struct window *window, size_t at) {
    if (at >= WINDOW) return -INFINITY;
    const struct passage *passage = &window->passages[at], *middle = &window->passages[REACH];
    size_t from = at < window->from ? at : window->from, to = at < window->from ? window->to : at;
    if (!passage->body.len || !str_eq(passage->section, middle->section) ||
        !str_eq(passage->document, middle->document) || is_shown(sources, window->places[at], passage) ||
        snippet_of(arena, window->passages + from, to - from + 1).len > SNIPPET_MAX_BYTES)
        return -INFINITY;
    double kinship = str_eq(passage->heading, middle->heading) + (middle->table && str_eq(passage->lead, middle->lead));
    for (size_t i = 0; i < ranking->count; i++)
        if (ranking->items[i].hit.entry == window->places[at].entry &&
            ranking->items[i].hit.number == window->places[at].number)
            return kinship + 10.0 / sqrt(i + 1.0);
    return kinship;
}

status sources_gather(const struct retrieval *retrieval, const struct ranking *ranking, size_t most,
                      struct sources *out, struct error *err) {
    struct arena *arena = retrieval->index->arena;
    *out = (struct sources){ARENA_NEW(arena, struct source, most), 0};
    for (size_t i = 0; i < ranking->count && out->count < most; i++) {
        const struct candidate *best = &ranking->items[i];
        if (is_shown(out, best->hit, &best->passage)) continue;
        struct window window = {.from = REACH, .to = REACH};
        /* A number before the first wraps round, and reads as absent. */
        for (size_t at = 0; at < WINDOW; at++)
            window.places[at] = (struct hit){best->hit.entry, best->hit.number + at - REACH, 0};
        TRY(index_read(retrieval->index, retrieval->entries, (struct hits){window.places, WINDOW}, &window.passages,
                       err));
        window.passages[REACH] = best->passage;
        for (;;) {
            double before = appeal(arena, ranking, out, &window, window.from - 1),
                   after = appeal(arena, ranking, out, &window, window.to + 1);
            if (isinf(before) && isinf(after)) break;
            if (before > after) {
                window.from--;
            } else {
                window.to++;
            }
        }
        struct passage *parts = window.passages + window.from;
        size_t count = window.to - window.from + 1;
        out->items[out->count++] =
            (struct source){best, window.places[window.from].number, parts, count, snippet_of(arena, parts, count)};
    }
    return ST_OK;
}
