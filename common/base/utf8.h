/* utf8.h - reading and writing code points in text that may be ill-formed. */
#pragma once

#include "common/base/str.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

int32_t utf8_next_beyond_ascii(str s, size_t *at);

/* The code point at *at, which must be below s.len and is advanced. An ill-formed byte reads as UTF8_REPLACEMENT. */
static inline int32_t utf8_next(str s, size_t *at) {
    return (uint8_t)s.ptr[*at] < 0x80 ? s.ptr[(*at)++] : utf8_next_beyond_ascii(s, at);
}

/* Advances like utf8_next, and says whether what it passed was an ill-formed byte. */
static inline bool utf8_next_is_stray(str s, size_t *at) {
    size_t start = *at;
    return utf8_next(s, at) == UTF8_REPLACEMENT && *at - start == 1;
}

void utf8_add(struct buf *buf, int32_t code_point);
bool utf8_is_valid(str s);
size_t utf8_length(str s); /* In code points. */
