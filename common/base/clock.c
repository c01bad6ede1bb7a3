#include "common/base/clock.h"

#include <time.h>

static int64_t read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}

int64_t clock_wall_ms(void) {
    return read_ms(CLOCK_REALTIME);
}

int64_t clock_steady_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

void clock_sleep_ms(int64_t duration_ms) {
    if (duration_ms > 0)
        nanosleep(&(struct timespec){duration_ms / SECOND_MS, duration_ms % SECOND_MS * 1000000}, NULL);
}

/* Pads with zeros up to the given decimal place. Every record has several times, and printf is slow over them. */
static void add_part(struct buf *out, int number, int place, char separator) {
    for (; number >= 0 && number < place && place > 1; place /= 10) buf_add_char(out, '0');
    buf_add_int(out, number);
    buf_add_char(out, separator);
}

str time_format(struct arena *arena, int64_t time_ms) {
    time_t seconds = time_ms / SECOND_MS - (time_ms % SECOND_MS < 0);
    struct tm utc;
    if (time_ms == TIME_UNKNOWN || !gmtime_r(&seconds, &utc)) return STR("");
    struct buf out = {.arena = arena};
    add_part(&out, utc.tm_year + 1900, 1000, '-');
    add_part(&out, utc.tm_mon + 1, 10, '-');
    add_part(&out, utc.tm_mday, 10, 'T');
    add_part(&out, utc.tm_hour, 10, ':');
    add_part(&out, utc.tm_min, 10, ':');
    add_part(&out, utc.tm_sec, 10, 'Z');
    return buf_str(&out);
}
