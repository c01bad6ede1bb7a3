/* head.h - sentiment from a multilingual embedding, by the small network that tools/sentiment/multilingual.py trains.
 */
#pragma once

#include "common/base/str.h"

enum { CLASS_NEGATIVE, CLASS_NEUTRAL, CLASS_POSITIVE, CLASS_COUNT };

void head_logits(const float *vector, float logits[CLASS_COUNT]);

/* Whether the sentence model was taught this language, given as an ISO 639-1 code. */
bool head_knows_language(str language);
