/* An element is suspect by its role, or by being mostly links. It is cleared if the article would be little without it
 * and its like: page builders call each paragraph a widget. */
#include "workers/crawler/page/clutter.h"

#include "common/base/map.h"

struct tally {
    double length, linked;
    double quoted; /* Of the length, what is in a quotation, a table or a listing. */
    size_t blocks;
};

static struct tally *tally_up(struct arena *arena, const struct outline *outline, const struct node *element) {
    struct tally *tallies = ARENA_NEW(arena, struct tally, element->end);
    for (const struct block *block = outline->blocks; block < outline->blocks + outline->count; block++) {
        bool quoted = false;
        for (const struct node *node = block->owner; node_holds(element, node); node = node->parent) {
            struct tally *tally = &tallies[node->index];
            quoted |= node_is(node, "blockquote table pre");
            tally->length += block->length;
            tally->linked += block->linked;
            tally->quoted += quoted ? block->length : 0;
            tally->blocks++;
        }
    }
    return tallies;
}

static bool quotes_a_post(const struct node *node) {
    EACH_BELOW (below, node) {
        str name = node_is(below, "blockquote") ? node_first_class(below) : STR("");
        if (str_contains(name, "twitter") || str_contains(name, "instagram")) return true;
    }
    return false;
}

static bool is_suspect(const struct node *node, enum role role, const struct tally *tally) {
    bool quotation = tally->quoted > tally->length * 0.7;
    if (role >= ROLE_CLUTTER) return !quotation || !quotes_a_post(node);
    if (node_is(node, "figure article")) return !quotation;
    return tally->blocks > 1 && !quotation && tally->linked > tally->length * 0.6;
}

static double *prose_of_kind(struct map *kinds, const struct node *node) {
    void **slot = map_slot(kinds, node_first_class(node).len ? node_first_class(node) : str_from(node->name));
    if (!*slot) *slot = ARENA_NEW(kinds->arena, double, 1);
    return *slot;
}

const bool *clutter_find(struct arena *arena, const struct outline *outline, const struct container *container) {
    const struct node *element = container->element;
    const struct tally *tallies = tally_up(arena, outline, element);
    bool *dropped = ARENA_NEW(arena, bool, element->end);
    struct map kinds = {.arena = arena};
    EACH_BELOW (node, element) {
        size_t i = node->index;
        dropped[i] =
            tallies[i].blocks && !node_holds(node, container->core) && is_suspect(node, outline->roles[i], &tallies[i]);
        bool plain = outline->roles[i] != ROLE_COMMENTS && !node_is(node, "figure figcaption aside");
        if (dropped[i] && plain) *prose_of_kind(&kinds, node) += container->prose[i];
    }
    EACH_BELOW (node, element) {
        size_t i = node->index;
        if (dropped[i] && *prose_of_kind(&kinds, node) > container->prose[element->index] * 0.6) dropped[i] = false;
        dropped[i] |= dropped[node->parent->index];
    }
    return dropped;
}
