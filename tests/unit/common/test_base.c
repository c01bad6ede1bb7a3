#include <utf8proc.h>

#include "common/base/clock.h"
#include "common/base/utf8.h"
#include "tests/unit/unit.h"

static void buffers_that_grow_in_turn_keep_their_bytes(void **state) {
    struct buf first = {.arena = *state}, second = {.arena = *state};
    for (size_t i = 0; i < 200000; i++) {
        buf_add_char(&first, 'a');
        if (i % 1000 == 0) buf_add_char(&second, 'b');
    }
    assert_int_equal(strspn(buf_str(&first).ptr, "a"), 200000);
    assert_int_equal(strspn(buf_str(&second).ptr, "b"), 200);
}

static void the_latest_allocation_grows_in_place_and_is_zeroed(void **state) {
    memset(arena_alloc(*state, 100, 1), 1, 100);
    arena_reset(*state);
    char *bytes = arena_alloc(*state, 10, 1);
    assert_ptr_equal(arena_extend(*state, bytes, 10, 100), bytes);
    assert_memory_equal(bytes, (char[100]){0}, 100);
    arena_alloc(*state, 1, 1);
    assert_ptr_not_equal(arena_extend(*state, bytes, 100, 200), bytes);
}

static void integers_and_times_are_spelled_in_full(void **state) {
    struct buf out = {.arena = *state};
    buf_add_int(&out, INT64_MIN);
    assert_str("the least integer", buf_str(&out), "-9223372036854775808");
    assert_str("the epoch", time_format(*state, 0), "1970-01-01T00:00:00Z");
    assert_str("just before it", time_format(*state, -1), "1969-12-31T23:59:59Z");
    assert_str("the year 1", time_format(*state, -62135596800000), "0001-01-01T00:00:00Z");
}

static void code_points_are_read_as_utf8proc_reads_them(void **state) {
    (void)state;
    static const uint8_t thirds[] = {0x00, 0x7F, 0x80, 0xBF, 0xC0};
    for (unsigned start = 0; start <= 0xFFFF; start++)
        for (size_t i = 0; i < 3 * COUNT_OF(thirds); i++) {
            const uint8_t bytes[] = {start >> 8, start & 0xFF, thirds[i / 3]};
            size_t len = 1 + i % 3, at = 0;
            int32_t want = 0, got = utf8_next((str){(const char *)bytes, len}, &at);
            utf8proc_ssize_t used = utf8proc_iterate(bytes, (utf8proc_ssize_t)len, &want);
            if (used > 0 ? got != want || at != (size_t)used : got != UTF8_REPLACEMENT || at != 1)
                fail_msg("%04X%02X, %zu bytes of it", start, bytes[2], len);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(buffers_that_grow_in_turn_keep_their_bytes),
        UNIT_TEST(the_latest_allocation_grows_in_place_and_is_zeroed),
        UNIT_TEST(integers_and_times_are_spelled_in_full),
        UNIT_TEST(code_points_are_read_as_utf8proc_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
