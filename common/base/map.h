/* map.h - a hash table from strings to pointers, in an arena. Entries stay in the order they were added.
 * Start one as `struct map seen = {.arena = arena};`. Keys are borrowed, not copied. */
#pragma once

#include "common/base/str.h"

struct map_entry {
    str key;
    void *value;
};

struct map {
    struct arena *arena;
    struct map_entry *entries;
    size_t count;
    uint32_t *slots; /* Index into entries, plus one; 0 is free. */
    size_t slot_count;
};

void *map_get(const struct map *map, str key); /* NULL if absent. */
/* Where key's value lives, after adding it as NULL if absent. Valid until the next addition. */
void **map_slot(struct map *map, str key);
/* Treats the map as a set. True if key was not in it before. */
bool map_add(struct map *map, str key);
bool map_has(const struct map *map, str key);
