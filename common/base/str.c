#include "common/base/str.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

str str_copy(struct arena *arena, str s) {
    char *copy = arena_alloc(arena, s.len + 1, 1);
    if (s.len) memcpy(copy, s.ptr, s.len);
    return (str){copy, s.len};
}

str str_concat(struct arena *arena, str first, str second) {
    char *both = arena_alloc(arena, first.len + second.len + 1, 1);
    if (first.len) memcpy(both, first.ptr, first.len);
    if (second.len) memcpy(both + first.len, second.ptr, second.len);
    return (str){both, first.len + second.len};
}

static str map_bytes(struct arena *arena, str s, int (*convert)(int)) {
    char *copy = arena_alloc(arena, s.len + 1, 1);
    for (size_t i = 0; i < s.len; i++) copy[i] = (char)convert((unsigned char)s.ptr[i]);
    return (str){copy, s.len};
}

str str_lower(struct arena *arena, str s) {
    return map_bytes(arena, s, tolower);
}

str str_upper(struct arena *arena, str s) {
    return map_bytes(arena, s, toupper);
}

int str_compare(str a, str b) {
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_starts_nocase(str s, const char *prefix) {
    size_t len = strlen(prefix);
    return len == 0 || (s.len >= len && strncasecmp(s.ptr, prefix, len) == 0);
}

bool str_is_nocase(str s, const char *text) {
    return s.len == strlen(text) && str_starts_nocase(s, text);
}

bool str_is_any(str s, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (str_is(s, list[i])) return true;
    return false;
}

bool str_ends(str s, const char *suffix) {
    size_t len = strlen(suffix);
    return s.len >= len && str_is(str_slice(s, s.len - len, s.len), suffix);
}

size_t str_find(str s, str needle) {
    if (needle.len == 0) return 0;
    const char *at = s.len ? memmem(s.ptr, s.len, needle.ptr, needle.len) : NULL;
    return at ? (size_t)(at - s.ptr) : STR_NOT_FOUND;
}

bool str_contains(str s, const char *needle) {
    return str_find(s, str_from(needle)) != STR_NOT_FOUND;
}

str str_replace(struct arena *arena, str text, str old, str new) {
    struct buf out = {.arena = arena};
    for (size_t at; (at = str_find(text, old)) != STR_NOT_FOUND; text = str_slice(text, at + old.len, text.len)) {
        buf_add(&out, str_slice(text, 0, at));
        buf_add(&out, new);
    }
    buf_add(&out, text);
    return buf_str(&out);
}

str str_clip(str s, size_t max_bytes) {
    if (s.len <= max_bytes) return s;
    while (max_bytes && ((unsigned char)s.ptr[max_bytes] & 0xC0) == 0x80) max_bytes--;
    return str_slice(s, 0, max_bytes);
}

str str_trim(str s) {
    while (s.len && isspace((unsigned char)s.ptr[s.len - 1])) s.len--;
    while (s.len && isspace((unsigned char)s.ptr[0])) s = (str){s.ptr + 1, s.len - 1};
    return s;
}

str str_cut(str *rest, char separator) {
    str all = *rest;
    const char *at = all.len ? memchr(all.ptr, separator, all.len) : NULL;
    size_t len = at ? (size_t)(at - all.ptr) : all.len;
    *rest = str_slice(all, len + 1, all.len);
    return str_slice(all, 0, len);
}

enum { NUMBER_BYTES = 64, FIRST_CAPACITY = 16 };

static bool copy_number(str s, const char *allowed, char text[static NUMBER_BYTES]) {
    if (s.len == 0 || s.len >= NUMBER_BYTES) return false;
    memcpy(text, s.ptr, s.len);
    text[s.len] = '\0';
    return strspn(text, allowed) == s.len;
}

bool str_to_int(str s, int64_t *out) {
    char text[NUMBER_BYTES], *end = NULL;
    if (!copy_number(s, "+-0123456789", text)) return false;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || *end) return false;
    *out = value;
    return true;
}

bool str_to_double(str s, double *out) {
    char text[NUMBER_BYTES], *end = NULL;
    if (!copy_number(s, "+-0123456789.eE", text)) return false;
    double value = strtod(text, &end);
    if (*end || !isfinite(value)) return false;
    *out = value;
    return true;
}

void buf_grow(struct buf *buf, size_t extra) {
    size_t needed = buf->len + extra + 1, doubled = buf->cap ? buf->cap * 2 : FIRST_CAPACITY;
    size_t cap = doubled > needed ? doubled : needed;
    buf->ptr = arena_extend(buf->arena, buf->ptr, buf->cap, cap);
    buf->cap = cap;
}

void buf_add_int(struct buf *buf, int64_t number) {
    char text[24], *at = text + sizeof text;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--at = '-';
    buf_add(buf, (str){at, (size_t)(text + sizeof text - at)});
}

__attribute__((format(printf, 2, 0))) static void buf_vprintf(struct buf *buf, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    char small[256];
    int len = vsnprintf(small, sizeof small, format, args);
    if (len >= (int)sizeof small) {
        vsnprintf(buf_reserve(buf, (size_t)len), (size_t)len + 1, format, again);
        buf->len += (size_t)len;
    } else if (len > 0) {
        buf_add(buf, (str){small, (size_t)len});
    }
    va_end(again);
}

void buf_printf(struct buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

str buf_str(struct buf *buf) {
    *buf_reserve(buf, 0) = '\0';
    return (str){buf->ptr, buf->len};
}

str str_printf(struct arena *arena, const char *format, ...) {
    struct buf out = {.arena = arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&out, format, args);
    va_end(args);
    return buf_str(&out);
}
