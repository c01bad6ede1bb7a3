/* clock.h - times are milliseconds since 1970 in an int64_t. */
#pragma once

#include "common/base/str.h"

#define TIME_UNKNOWN INT64_MIN
#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

int64_t clock_wall_ms(void);
int64_t clock_steady_ms(void); /* For time-outs: never jumps, and has no fixed origin. */
void clock_sleep_ms(int64_t duration_ms);

/* YYYY-MM-DDTHH:MM:SSZ, or the empty string for TIME_UNKNOWN. */
str time_format(struct arena *arena, int64_t time_ms);
