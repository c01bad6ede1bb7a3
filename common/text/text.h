/* text.h - turning what publishers write into text to show, and into text to compare. */
#pragma once

#include "common/base/str.h"

/* Plain text in NFC: markup dropped, entities decoded (twice-escaped ones too), ill-formed UTF-8 repaired, control
 * characters removed, white space collapsed and trimmed. Cleaning clean text changes nothing. */
str text_clean(struct arena *arena, str raw);
/* The same, but paragraphs stay apart, separated by "\n". */
str text_clean_paragraphs(struct arena *arena, str raw);
/* Like text_clean, for text that is known to be plain: what looks like a tag or an entity stays. */
str text_clean_literal(struct arena *arena, str raw);

/* For matching only: NFKC, case-folded, with each run of anything but letters, marks and digits as one space, trimmed.
 */
str text_fold(struct arena *arena, str text);

/* For a terminal: control, escape and direction-override characters become spaces. */
str text_printable(struct arena *arena, str text);
size_t text_width(str text); /* In terminal columns. */
/* Printable, and cut with an ellipsis to at most `columns`; with `pad`, filled with spaces to exactly that. */
str text_fit(struct arena *arena, str text, size_t columns, bool pad);
