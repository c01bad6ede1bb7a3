/* arena.h - memory that is released all at once. Code that is given an arena allocates and never frees.
 * Running out of memory aborts, so bound the size of input before reading it. One thread at a time. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

enum { CACHE_LINE_BYTES = 64 };

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Invalidates everything allocated so far, and keeps one block for reuse. */
void arena_reset(struct arena *arena);

/* Zeroed, and aligned for any type. Never NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Enlarges an allocation, in place if it was the latest. The added bytes are zeroed, and the old ones stay valid. */
void *arena_extend(struct arena *arena, void *memory, size_t old_bytes, size_t bytes) __attribute__((returns_nonnull));

/* Appends a zeroed element to `items` (NULL when `count` is 0), and evaluates to its address. The capacity is implied
 * by the count, so the array must have been built by ARENA_PUSH alone. Earlier elements may move. */
#define ARENA_PUSH(arena, items, count)                                                                                \
    ((items) = arena_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* For what outlives an arena: calloc that aborts rather than return NULL. Release with free. */
void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
