/* language.h - which language a headline or a lead is in, by its script and its function words. */
#pragma once

#include "common/base/str.h"

/* The ISO 639-1 code for "en-US", "zh_Hant", "kor", "Korean" and the like. Empty for anything else. */
str language_normalise(struct arena *arena, str tag);

/* The best guess as an ISO 639-1 code, or "und". Only the start of the text is read. */
str language_detect(str text);

/* The declared language in normal form, unless the text clearly is in another; without one, language_detect. */
str language_resolve(struct arena *arena, str declared, str title, str text);
