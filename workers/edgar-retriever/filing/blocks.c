#include "workers/edgar-retriever/filing/blocks.h"

#include <ctype.h>

#include "common/base/utf8.h"

void blocks_add(struct blocks *blocks, struct block block) {
    block.text = str_trim(block.text);
    if (block.emphasised > block.text.len) block.emphasised = block.text.len;
    if (block.text.len || block.kind == BLOCK_PAGE_BREAK)
        *ARENA_PUSH(blocks->arena, blocks->items, blocks->count) = block;
}

static bool is_blank(int32_t c) {
    return c <= ' ' || (c >= 0x7F && c <= 0xA0) || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 ||
           c == 0x202F;
}

static bool is_invisible(int32_t c) {
    return c == 0xAD || (c >= 0x200B && c <= 0x200F) || (c >= 0x202A && c <= 0x202E) || c == 0x2060 || c == 0xFEFF;
}

void line_append(struct buf *line, str text) {
    for (size_t at = 0; at < text.len;) {
        int32_t c = utf8_next(text, &at);
        if (!is_blank(c)) {
            if (!is_invisible(c)) utf8_add(line, c);
        } else if (line->len && line->ptr[line->len - 1] != ' ') {
            buf_add_char(line, ' ');
        }
    }
}

size_t count_digits(str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++) count += isdigit((unsigned char)text.ptr[i]) != 0;
    return count;
}

size_t count_letters(str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++) count += isalpha((unsigned char)text.ptr[i]) != 0;
    return count;
}
