/* Entries are inflected rather than looked up by stem, which would take "care" for "car" and "plan" for "plane". */
#include "workers/edgar-retriever/retrieve/glossary.h"

#include "common/base/file.h"
#include "common/base/map.h"
#include "workers/edgar-retriever/words.h"

EMBED_FILE(glossary_text, "workers/edgar-retriever/retrieve/glossary.txt");

struct glossary {
    struct map meanings; /* By joined words. */
};

static struct words inflections(struct arena *arena, str word) {
    char last = word.ptr[word.len - 1];
    str whole = str_copy(arena, word), short_of_one = str_copy(arena, str_slice(word, 0, word.len - 1));
    const char *root = last == 'e' ? short_of_one.ptr : whole.ptr;
    bool hisses = last == 's' || last == 'h' || last == 'x';
    return words_of(arena, str_printf(arena, "%s%s %sed %sing %s%ced %s%cing %s%s", whole.ptr, hisses ? "es" : "s",
                                      root, root, whole.ptr, last, whole.ptr, last,
                                      last == 'y' ? short_of_one.ptr : whole.ptr, last == 'y' ? "ies" : ""));
}

/* Any one word may be inflected: "walks away", "write downs". An entry of its own outranks an inflection. */
static void add_entry(struct glossary *glossary, struct words words, struct meaning *meaning) {
    struct arena *arena = glossary->meanings.arena;
    *map_slot(&glossary->meanings, words_join(arena, words)) = meaning;
    for (size_t w = 0; w < words.count; w++) {
        str word = words.items[w];
        struct words forms = word.len > 2 ? inflections(arena, word) : (struct words){0};
        for (size_t i = 0; i < forms.count; i++) {
            words.items[w] = forms.items[i];
            void **slot = map_slot(&glossary->meanings, words_join(arena, words));
            if (!*slot) *slot = meaning;
        }
        words.items[w] = word;
    }
}

struct glossary *glossary_load(struct arena *arena) {
    struct glossary *glossary = ARENA_NEW(arena, struct glossary, 1);
    glossary->meanings.arena = arena;
    for (str rest = glossary_text(); rest.len;) {
        str line = str_cut(&rest, '\n');
        if (str_starts(line, "#")) continue;
        str entries = str_cut(&line, '=');
        struct meaning *meaning = ARENA_NEW(arena, struct meaning, 1);
        *meaning = (struct meaning){str_trim(line), !str_starts(str_trim(line), "+")};
        while (entries.len) add_entry(glossary, words_of(arena, str_cut(&entries, ',')), meaning);
    }
    return glossary;
}

const struct meaning *glossary_find(const struct glossary *glossary, struct arena *arena, str phrase) {
    return map_get(&glossary->meanings, words_join(arena, words_of(arena, phrase)));
}
