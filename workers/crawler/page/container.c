/* An article is many paragraphs side by side, soon after its headline. Each paragraph votes for the elements around it,
 * the nearer the more, and with less weight from inside clutter. The winner then grows to take in parts of the article
 * that advertisements have split off, which are recognised by being marked up like it. */
#include "workers/crawler/page/container.h"

#include "common/text/text.h"

enum { SHORTEST_PROSE = 20, VOTE_LEVELS = 4, SUMMARY_BYTES = 48, GROWTH_LEVELS = 4, LONGEST_HEADLINE_BYTES = 400 };

struct election {
    const struct node *root, *headline;
    const struct outline *outline;
    /* By node index: */
    double *trust, *votes, *prose;
};

/* Roughly the letters of running text in a block: 0 for a label or a link. */
static double block_prose(const struct block *block) {
    if (block->length < SHORTEST_PROSE || block->linked * 3 > block->length * 2) return 0;
    double prose = block->length - block->linked;
    return node_is(block->box, "h1 h2 h3 h4 h5 h6") ? 0 : block->sentence ? prose : prose / 3;
}

/* The heading that repeats the title, else any block that does, else the first h1. */
static size_t find_headline(struct arena *arena, const struct outline *outline, str title) {
    str wanted = text_fold(arena, title);
    size_t best = SIZE_MAX;
    int best_rank = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const struct block *block = &outline->blocks[i];
        if (block->text.len > LONGEST_HEADLINE_BYTES) continue;
        int rank = node_is(block->box, "h1") ? 3 : node_is(block->box, "h2 h3") ? 2 : 1;
        bool similar_size = block->text.len * 3 > title.len && block->text.len < title.len * 2;
        str folded = similar_size && rank + 3 > best_rank ? text_fold(arena, block->text) : STR("");
        bool repeats = folded.len && wanted.len &&
                       (str_find(wanted, folded) != STR_NOT_FOUND || str_find(folded, wanted) != STR_NOT_FOUND);
        rank = repeats && !(rank == 1 && block->linked) ? 2 * rank : rank == 3 && !block->linked ? 3 : 0;
        if (rank <= best_rank) continue;
        best = i;
        best_rank = rank;
    }
    return best;
}

static void spread_trust(const struct election *e) {
    e->trust[0] = 1;
    EACH_BELOW (node, e->root) {
        enum role role = e->outline->roles[node->index];
        double outer = e->trust[node->parent->index], own = 1;
        /* Layouts name the wrapper of the whole article after its sidebar or its comments too. */
        bool wrapper = node_holds(node, e->headline) && !node_is(node, "header");
        if (role >= ROLE_CLUTTER && !wrapper) own = role == ROLE_COMMENTS ? 0.03 : outer < 1 ? 0.6 : 0.25;
        if (role == ROLE_BODY && outer >= 0.1 && outer < 1) own = 0.7 / outer;
        e->trust[node->index] = outer * own;
    }
}

static size_t element_children(const struct node *node) {
    size_t count = 0;
    EACH_CHILD (child, node)
        if (child->name && child->first && ++count > 1) break;
    return count;
}

static void vote(const struct election *e, const struct block *block, double weight) {
    const struct node *node = block->box;
    while (node->parent && node_is(node, "p li ul ol blockquote pre dd dt dl")) node = node->parent;
    for (int level = 0; node && level < VOTE_LEVELS; node = node->parent) {
        e->votes[node->index] += weight / (1 + level * 0.8);
        level += node->parent && element_children(node->parent) > 1;
    }
}

static void hold_election(const struct election *e, size_t headline, str summary) {
    summary = summary.len >= SUMMARY_BYTES ? str_clip(summary, SUMMARY_BYTES) : STR("");
    double read = 0; /* Since the headline. What comes after a whole article is another. */
    for (size_t i = 0; i < e->outline->count; i++) {
        const struct block *block = &e->outline->blocks[i];
        double prose = block_prose(block), trust = e->trust[block->owner->index];
        if (prose == 0) continue;
        for (const struct node *node = block->owner; node; node = node->parent) e->prose[node->index] += prose;
        bool early = headline != SIZE_MAX && i < headline;
        double weight = prose * trust * (early ? 0.4 : 1 / (1 + read / 4000));
        if (summary.len && str_find(block->text, summary) != STR_NOT_FOUND) weight *= 1.5;
        if (!early) read += prose * trust;
        vote(e, block, weight);
    }
}

static const struct node *winner(const struct election *e) {
    const struct node *best = NULL;
    double most = 0;
    EACH_BELOW (node, e->root) {
        double votes = e->votes[node->index] * (e->outline->roles[node->index] == ROLE_BODY ? 1.4 : 1);
        if (votes <= 0 || votes < most) continue; /* Of a wrapper and its only child, the child. */
        best = node;
        most = votes;
    }
    return best;
}

static bool look_alike(const struct node *a, const struct node *b) {
    return a && b && node_is(a, b->name) && str_eq(node_first_class(a), node_first_class(b));
}

/* Whether a paragraph outside the core is marked up like `model`, one inside. */
static bool continues(const struct node *box, const struct node *model, const struct node *core) {
    if (!look_alike(box, model)) return false;
    if (box->parent == core->parent) return true;
    bool named = node_first_class(box).len;
    for (int level = 0; level < 2 && !named && box->parent && model->parent; level++) {
        box = box->parent;
        model = model->parent;
        if (!look_alike(box, model)) return false;
        named = node_first_class(box).len;
    }
    return named;
}

static const struct node *typical_paragraph(const struct election *e, const struct node *core) {
    const struct block *longest = NULL;
    for (size_t i = 0; i < e->outline->count; i++) {
        const struct block *block = &e->outline->blocks[i];
        if (!node_holds(core, block->owner) || e->trust[block->owner->index] < e->trust[core->index]) continue;
        if (!longest || block_prose(block) > block_prose(longest)) longest = block;
    }
    return longest ? longest->box : core;
}

static const struct node *grow(const struct election *e, const struct node *core) {
    const struct node *model = typical_paragraph(e, core), *chosen = core, *inner = core;
    double other = 0;
    for (int level = 0; level < GROWTH_LEVELS && inner->parent && !node_is(inner, "article"); inner = inner->parent) {
        if (e->prose[inner->parent->index] == e->prose[inner->index]) continue;
        double alike = 0;
        for (size_t i = 0; i < e->outline->count; i++) {
            const struct block *block = &e->outline->blocks[i];
            if (!node_holds(inner->parent, block->owner) || node_holds(inner, block->owner)) continue;
            if (e->trust[block->owner->index] < e->trust[core->index]) continue;
            *(continues(block->box, model, core) ? &alike : &other) += block_prose(block);
        }
        level++;
        if (alike < 80 || alike < other) continue;
        chosen = inner->parent;
        other = 0;
    }
    return chosen;
}

struct container container_choose(struct arena *arena, const struct node *root, const struct outline *outline,
                                  str title, str summary) {
    size_t headline = find_headline(arena, outline, title);
    struct election e = {
        .root = root,
        .headline = headline == SIZE_MAX ? NULL : outline->blocks[headline].owner,
        .outline = outline,
        .trust = ARENA_NEW(arena, double, root->end),
        .votes = ARENA_NEW(arena, double, root->end),
        .prose = ARENA_NEW(arena, double, root->end),
    };
    spread_trust(&e);
    hold_election(&e, headline, summary);
    const struct node *core = winner(&e);
    if (!core) return (struct container){0};
    return (struct container){grow(&e, core), core, headline, e.prose};
}
