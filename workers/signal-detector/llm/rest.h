/* rest.h - when to leave the model alone. While it rests, the built-in engine's labels stand, which are better than a
 * run of defaults and keep the stream moving. Pure: the time is given. Start one zeroed. */
#pragma once

#include "common/base/clock.h"

enum { REST_AFTER_DEFAULTS = 25 };

struct rest {
    int64_t until_ms;
    int64_t last_length_ms; /* Of the last rest for failures. */
    size_t defaults_in_a_row;
    char why[400];
};

bool rest_is_on(const struct rest *rest, int64_t now_ms);
/* True after a rest for failures, until a story succeeds: ask about one at a time. */
bool rest_is_wary(const struct rest *rest);

/* Returns false, and changes nothing, if it is resting already. */
bool rest_begin(struct rest *rest, int64_t now_ms, int64_t length_ms, str why);

void rest_count_verdict(struct rest *rest);
/* Too many in a row begin a rest of a minute, which doubles each time up to 15. Returns true if this one did. */
bool rest_count_default(struct rest *rest, int64_t now_ms, str problem);
