#include "common/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { RED_ZONE_BYTES = 0 };
#endif

enum { BLOCK_BYTES = 64 * 1024, FIRST_CAPACITY = 8 };

struct block {
    struct block *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

struct arena {
    struct block *current; /* Small allocations come from here; the rest of the list is full. */
};

static _Noreturn void out_of_memory(void) {
    fputs("{\"level\":\"error\",\"message\":\"out of memory\"}\n", stderr);
    abort();
}

void *must_calloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) out_of_memory();
    return memory;
}

static struct block *block_new(size_t size, struct block *next) {
    struct block *block = malloc(sizeof *block + size);
    if (!block) out_of_memory();
    *block = (struct block){.next = next, .size = size};
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block;
}

struct arena *arena_new(void) {
    struct arena *arena = must_calloc(1, sizeof *arena);
    arena->current = block_new(BLOCK_BYTES, NULL);
    return arena;
}

void arena_reset(struct arena *arena) {
    struct block *kept = arena->current;
    while (kept->next) {
        struct block *full = kept->next;
        kept->next = full->next;
        free(full);
    }
    kept->used = 0;
    ASAN_POISON_MEMORY_REGION(kept->bytes, kept->size);
}

void arena_free(struct arena *arena) {
    if (!arena) return;
    arena_reset(arena);
    free(arena->current);
    free(arena);
}

static size_t with_padding(size_t bytes) {
    return (bytes + RED_ZONE_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

void *arena_alloc(struct arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)1 << 40) out_of_memory();
    size_t padded = with_padding(bytes);

    struct block *block = arena->current;
    if (padded > BLOCK_BYTES / 4) block = block->next = block_new(padded, block->next);
    if (padded > block->size - block->used) block = arena->current = block_new(BLOCK_BYTES, block);

    char *memory = block->bytes + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memset(memory, 0, bytes);
}

void *arena_extend(struct arena *arena, void *memory, size_t old_bytes, size_t bytes) {
    if (old_bytes == 0) return arena_alloc(arena, bytes, 1);
    struct block *block = arena->current;
    size_t more = with_padding(bytes) - with_padding(old_bytes);
    if ((char *)memory + with_padding(old_bytes) != block->bytes + block->used || more > block->size - block->used)
        return memcpy(arena_alloc(arena, bytes, 1), memory, old_bytes);
    block->used += more;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    memset((char *)memory + old_bytes, 0, bytes - old_bytes);
    return memory;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size) {
    if (count == 0) return arena_alloc(arena, FIRST_CAPACITY, size);
    if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)
        return arena_extend(arena, items, count * size, 2 * count * size);
    memset((char *)items + count * size, 0, size);
    return items;
}
