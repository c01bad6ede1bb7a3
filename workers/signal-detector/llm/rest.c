#include "workers/signal-detector/llm/rest.h"

#include <stdio.h>

#define LONGEST_REST_MS (15 * MINUTE_MS)

bool rest_is_on(const struct rest *rest, int64_t now_ms) {
    return now_ms < rest->until_ms;
}

bool rest_is_wary(const struct rest *rest) {
    return rest->defaults_in_a_row >= REST_AFTER_DEFAULTS;
}

bool rest_begin(struct rest *rest, int64_t now_ms, int64_t length_ms, str why) {
    if (rest_is_on(rest, now_ms)) return false;
    rest->until_ms = now_ms + length_ms;
    snprintf(rest->why, sizeof rest->why, STR_FMT, STR_ARG(str_clip(why, sizeof rest->why - 1)));
    return true;
}

void rest_count_verdict(struct rest *rest) {
    rest->defaults_in_a_row = 0;
    rest->last_length_ms = 0;
}

bool rest_count_default(struct rest *rest, int64_t now_ms, str problem) {
    rest->defaults_in_a_row++;
    if (!rest_is_wary(rest) || rest_is_on(rest, now_ms)) return false;
    int64_t length_ms = rest->last_length_ms ? 2 * rest->last_length_ms : MINUTE_MS;
    rest->last_length_ms = length_ms < LONGEST_REST_MS ? length_ms : LONGEST_REST_MS;
    return rest_begin(rest, now_ms, rest->last_length_ms, problem);
}
