/* quoted.h - JSON in test tables, written with ' for ". */
#pragma once

#include "common/base/str.h"

static inline str requote(struct arena *arena, const char *text) {
    struct buf out = {.arena = arena};
    for (; *text; text++) buf_add(&out, *text == '\'' ? STR("\"") : (str){text, 1});
    return buf_str(&out);
}
