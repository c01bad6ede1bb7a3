#include "common/base/utf8.h"

#include <utf8proc.h>

int32_t utf8_next_beyond_ascii(str s, size_t *at) {
    const uint8_t *bytes = (const uint8_t *)s.ptr + *at;
    size_t left = s.len - *at;
    /* These two cases, which are nearly all of the world's news, cannot be overlong or a surrogate. */
    if (bytes[0] >= 0xC2 && bytes[0] <= 0xDF && left >= 2 && bytes[1] >> 6 == 2) {
        *at += 2;
        return (bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F);
    }
    if (bytes[0] >= 0xE1 && bytes[0] <= 0xEC && left >= 3 && bytes[1] >> 6 == 2 && bytes[2] >> 6 == 2) {
        *at += 3;
        return (bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
    }
    int32_t code_point = 0;
    utf8proc_ssize_t used = utf8proc_iterate(bytes, (utf8proc_ssize_t)left, &code_point);
    *at += used > 0 ? (size_t)used : 1;
    return used > 0 ? code_point : UTF8_REPLACEMENT;
}

void utf8_add(struct buf *buf, int32_t code_point) {
    if (!utf8proc_codepoint_valid(code_point)) code_point = UTF8_REPLACEMENT;
    uint8_t *end = (uint8_t *)buf_reserve(buf, 4);
    buf->len += (size_t)utf8proc_encode_char(code_point, end);
}

bool utf8_is_valid(str s) {
    for (size_t at = 0; at < s.len;) {
        while (at + 1 < s.len && (unsigned char)s.ptr[at] < 0x80) at++;
        if (utf8_next_is_stray(s, &at)) return false;
    }
    return true;
}

size_t utf8_length(str s) {
    size_t length = 0;
    for (size_t at = 0; at < s.len; length++) utf8_next(s, &at);
    return length;
}
