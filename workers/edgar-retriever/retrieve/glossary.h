/* glossary.h - what filings call the things that analysts ask about. The entries are in glossary.txt. */
#pragma once

#include "common/base/str.h"

struct meaning {
    str phrasings;       /* Separated by commas. */
    bool replaces_words; /* The first says it better than the analyst's words do. */
};

struct glossary;
struct glossary *glossary_load(struct arena *arena);

/* NULL unless the phrase, as typed, is an entry or an inflection of one. */
const struct meaning *glossary_find(const struct glossary *glossary, struct arena *arena, str phrase);
