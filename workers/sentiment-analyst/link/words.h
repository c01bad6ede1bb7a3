/* words.h - splits text into the words that company names are matched on, keeping what capitals and punctuation tell.
 */
#pragma once

#include "common/base/str.h"

/* Chinese, Japanese, Korean and Thai names do not end at spaces, so each of their characters is a word of its own. */
enum script { SCRIPT_LATIN, SCRIPT_SPACED, SCRIPT_HANGUL, SCRIPT_KATAKANA, SCRIPT_UNSPACED };

struct word {
    size_t start, end; /* In the text, without a possessive 's. */
    str key;           /* Folded, and Latin letters without their accents. "&" is "and". */
    str gap;           /* What stands between the previous word and this one. */
    enum script script;
    bool capital;    /* It has a capital or a digit, or its script has no capitals. */
    bool all_upper;  /* It has capitals and no small letters. */
    bool possessive; /* 's follows. */
};

struct words {
    str text;
    struct word *items;
    size_t count;
};

struct words words_of(struct arena *arena, str text); /* Links are not words. */

/* Whether word `index` exists and follows the one before it with no more than a space, hyphen, dot or apostrophe. */
bool words_joined(const struct words *words, size_t index);
/* The keys of words from..to with spaces between them. A possessive adds its s, so "Macy's" is "macys". */
str words_key(struct arena *arena, const struct words *words, size_t from, size_t to);
