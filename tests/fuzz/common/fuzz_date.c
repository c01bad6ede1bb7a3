#include "common/text/date.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(struct arena *arena, str input) {
    for (enum date_order order = DATE_ORDER_UNKNOWN; order <= DATE_YMD; order++) {
        int64_t time_ms = date_parse_ordered(input, order);
        if (time_ms == TIME_UNKNOWN || time_ms < SECOND_MS) continue;
        assert(date_parse(time_format(arena, time_ms)) == time_ms - time_ms % SECOND_MS);
    }
}
