/* markup.h - recognises HTML inside text that may not be HTML at all. Most code wants text.h instead. */
#pragma once

#include "common/base/str.h"

struct markup {
    size_t len; /* Bytes to drop. 0 if this is no markup. */
    enum { MARKUP_INLINE, MARKUP_SPACE, MARKUP_BLOCK } kind;
};

/* text starts at a '<'. A script or style counts up to its closing tag. Looking for closing tags spends *budget_bytes,
 * which keeps the work on one text linear. */
struct markup markup_tag(str text, size_t *budget_bytes);

/* text starts at an '&'. Returns the length of the character reference there, or 0. *decoded is valid until this
 * thread's next call. */
size_t markup_entity(str text, str *decoded);
