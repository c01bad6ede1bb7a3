#include "common/base/map.h"

#include "common/base/hash.h"

static uint32_t *probe(const struct map *map, str key) {
    size_t mask = map->slot_count - 1;
    size_t at = hash64(key, 0) & mask;
    while (map->slots[at] && !str_eq(map->entries[map->slots[at] - 1].key, key)) at = (at + 1) & mask;
    return &map->slots[at];
}

bool map_has(const struct map *map, str key) {
    return map->count && *probe(map, key);
}

void *map_get(const struct map *map, str key) {
    uint32_t slot = map->count ? *probe(map, key) : 0;
    return slot ? map->entries[slot - 1].value : NULL;
}

void **map_slot(struct map *map, str key) {
    if (map->count * 2 >= map->slot_count) {
        map->slot_count = map->slot_count ? map->slot_count * 2 : 16;
        map->slots = ARENA_NEW(map->arena, uint32_t, map->slot_count);
        for (size_t i = 0; i < map->count; i++) *probe(map, map->entries[i].key) = (uint32_t)i + 1;
    }
    uint32_t *slot = probe(map, key);
    if (!*slot) {
        ARENA_PUSH(map->arena, map->entries, map->count)->key = key;
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1].value;
}

bool map_add(struct map *map, str key) {
    size_t before = map->count;
    map_slot(map, key);
    return map->count > before;
}
