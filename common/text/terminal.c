/* Publishers' text on an operator's terminal: it must not move the cursor, recolour the screen or break the columns. */
#include <utf8proc.h>

#include "common/base/utf8.h"
#include "common/text/text.h"

static bool is_unsafe(int32_t c) {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

str text_printable(struct arena *arena, str text) {
    struct buf out = {.arena = arena};
    for (size_t at = 0; at < text.len;) {
        bool held_nul = str_starts(str_slice(text, at, text.len), "\xC0\x80");
        at += held_nul;
        int32_t c = utf8_next(text, &at);
        utf8_add(&out, held_nul || is_unsafe(c) ? ' ' : c);
    }
    return buf_str(&out);
}

size_t text_width(str text) {
    size_t width = 0;
    for (size_t at = 0; at < text.len;) width += (size_t)utf8proc_charwidth(utf8_next(text, &at));
    return width;
}

str text_fit(struct arena *arena, str text, size_t columns, bool pad) {
    text = text_printable(arena, text);
    struct buf out = {.arena = arena};
    size_t width = text_width(text);
    if (width <= columns) {
        buf_add(&out, text);
    } else if (columns > 0) {
        width = 1;
        for (size_t at = 0; at < text.len;) {
            int32_t c = utf8_next(text, &at);
            if (width + (size_t)utf8proc_charwidth(c) > columns) break;
            width += (size_t)utf8proc_charwidth(c);
            utf8_add(&out, c);
        }
        buf_add_text(&out, "…");
    }
    for (; pad && width < columns; width++) buf_add_char(&out, ' ');
    return buf_str(&out);
}
