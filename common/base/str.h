/* str.h - a borrowed run of bytes, and a growing buffer to build one in.
 * Whatever a function makes in an arena ends in a NUL that len does not count. A slice need not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "common/base/arena.h"

typedef struct {
    const char *ptr; /* May be NULL when len is 0. */
    size_t len;
} str;

#define STR(literal) ((str){"" literal, sizeof(literal) - 1})
#define STR_FMT "%.*s"
#define STR_ARG(s) (int)(s).len, ((s).ptr ? (s).ptr : "")
#define STR_NOT_FOUND SIZE_MAX

/* NULL gives the empty string. */
static inline str str_from(const char *text) {
    return text ? (str){text, strlen(text)} : STR("");
}

/* Both ends are clamped, so SIZE_MAX means "to the end". */
static inline str str_slice(str s, size_t from, size_t to) {
    if (to > s.len) to = s.len;
    return from < to ? (str){s.ptr + from, to - from} : STR("");
}

static inline bool str_eq(str a, str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, b.len) == 0);
}

static inline bool str_is(str s, const char *text) {
    return str_eq(s, str_from(text));
}

static inline bool str_starts(str s, const char *prefix) {
    return str_is(str_slice(s, 0, strlen(prefix)), prefix);
}

str str_copy(struct arena *arena, str s);
str str_concat(struct arena *arena, str first, str second);
str str_printf(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
str str_lower(struct arena *arena, str s); /* ASCII letters only, like every _nocase below. */
str str_upper(struct arena *arena, str s);

bool str_is_nocase(str s, const char *text);
bool str_is_any(str s, const char *const *list, size_t count);
int str_compare(str a, str b);
bool str_starts_nocase(str s, const char *prefix);
bool str_ends(str s, const char *suffix);
size_t str_find(str s, str needle); /* The offset, or STR_NOT_FOUND. */
bool str_contains(str s, const char *needle);

str str_clip(str s, size_t max_bytes); /* Never cuts inside a UTF-8 sequence. */
str str_trim(str s);                   /* ASCII white space. */
/* A copy with `new` for each `old`, which must not be empty. */
str str_replace(struct arena *arena, str text, str old, str new);

/* Returns what precedes the first separator (or everything), and leaves what follows it in *rest. */
str str_cut(str *rest, char separator);

/* True only if all of s is one number. Infinities and NaN are not numbers here. */
bool str_to_int(str s, int64_t *out);
bool str_to_double(str s, double *out);

/* Start one as `struct buf out = {.arena = arena};`. */
struct buf {
    struct arena *arena;
    char *ptr;
    size_t len, cap;
};

void buf_grow(struct buf *buf, size_t extra);

/* Makes room for `extra` bytes and a NUL, and returns where they go. The caller advances len. */
static inline char *buf_reserve(struct buf *buf, size_t extra) {
    if (buf->len + extra >= buf->cap) buf_grow(buf, extra);
    return buf->ptr + buf->len;
}

static inline void buf_add(struct buf *buf, str s) {
    if (s.len) memcpy(buf_reserve(buf, s.len), s.ptr, s.len);
    buf->len += s.len;
}

static inline void buf_add_char(struct buf *buf, char c) {
    *buf_reserve(buf, 1) = c;
    buf->len++;
}

static inline void buf_add_text(struct buf *buf, const char *text) {
    buf_add(buf, str_from(text));
}

void buf_add_int(struct buf *buf, int64_t number);
void buf_printf(struct buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
str buf_str(struct buf *buf);
