#include <time.h>

#include "common/text/date.h"
#include "tests/unit/common/seeded.h"
#include "tests/unit/unit.h"

static void expect_all(struct arena *arena, const char *const *spellings, const char *want) {
    for (; *spellings; spellings++) assert_str(*spellings, time_format(arena, date_parse(str_from(*spellings))), want);
}

static void one_moment_has_many_spellings(void **state) {
    static const char *const spellings[] = {
        "2026-03-07T16:05:00Z",
        "2026-03-07t16:05:00.999999999z",
        "2026-03-08T01:05+09:00",
        "2026-03-07 11:05:00 -0500",
        "2026-03-07T19:05:00+03",
        "2026-03-08T01:05:00+09:00[Asia/Seoul]",
        "2026-03-08T01:05:00 0900",
        "2026-3-7 16:05",
        "7 March 2026 18:05 Eastern European Time",
        "２０２６年３月７日 １６：０５",
        "2026/03/07 4:05 PM",
        "2026-W10-6T16:05",
        "2026W106T1605Z",
        "2026-066T16:05:00",
        "20260307T160500",
        "20260307T1605",
        "20260307160500",
        "202603071605",
        "1772899500",
        "1772899500.25",
        "1772899500000",
        "1772899500000000",
        "1772899500000000000",
        "Sat, 07 Mar 2026 16:05:00 GMT",
        "Sat, 7 Mar 26 11:05 EST",
        "Sun, 08 Mar 2026 01:05:00 +09:00",
        "Sun,08 March 2026 01:05:00 KST",
        "Mon 7 MAR 2026 21:35:00 IST",
        "Saturday, 07-Mar-26 16:05:00 UT",
        "07 Mar 2026 08:05:00 -0800 (PST)",
        "07 Mar 2026 17:05:00 GMT+1",
        "Sat Mar  7 16:05:00 2026",
        "Sat Mar 07 11:05:00 -0500 2026",
        "Sat Mar 7 17:05:00 CET 2026",
        "Sun Mar 08 2026 01:05:00 GMT+0900 (Korean Standard Time)",
        "March 7th, 2026 at 11:05 a.m. ET",
        "4:05pm, 7 March 2026",
        "2026년 3월 7일 오후 4시 5분",
        "2026. 3. 7. 오후 4:05",
        "2026年3月7日(土) 16時05分",
        "2026年03月07日下午4:05",
        "samedi 7 mars 2026 à 16h05",
        "Sa., 7. März 2026, 17:05 Uhr MEZ",
        "07.03.2026 16.05",
        "7 de marzo de 2026 16:05",
        "7 марта 2026 г., 19:05 МСК",
        NULL,
    };
    expect_all(*state, spellings, "2026-03-07T16:05:00Z");
}

static void a_day_starts_at_midnight_utc(void **state) {
    static const char *const spellings[] = {
        "2026-02-17",
        "20260217",
        "17/02/2026",
        "2/17/2026",
        "2/17/26",
        "Feb. 17, 2026",
        "17-Feb-26",
        "2026-Feb-17",
        "mar, 17 feb 2026",
        "17 févr. 2026",
        "2026-02-16T24:00:00Z",
        "2026-02-17 12:00 AM",
        "2026-02-17Z",
        "2026-02-17+00:00",
        NULL,
    };
    expect_all(*state, spellings, "2026-02-17T00:00:00Z");
    expect_all(*state, (const char *[]){"2026-07-01 08:00 ET", "1 Jul 2026 05:00 PDT", NULL}, "2026-07-01T12:00:00Z");
}

static void nothing_is_made_up(void **state) {
    static const char *const spellings[] = {
        "",
        "yesterday",
        "3 days ago",
        "2026",
        "2026-03",
        "March 2026",
        "7 March",
        "16:05",
        "2026-02-29",
        "2026-13-01",
        "2026-03-07T25:00",
        "2026-03-07T10:61",
        "2026-03-07T10:00+99:00",
        "0",
        "1970-01-01T00:00:00Z",
        "0001-01-01T00:00:00Z",
        "9999-12-31",
        "01/02/2024",
        "13/02/24",
        "99999999999999999999999",
        "2026-366",
        NULL,
    };
    expect_all(*state, spellings, "");
}

static void an_order_settles_an_ambiguous_date(void **state) {
    assert_true(date_is_ambiguous(STR("01/02/2024")));
    assert_false(date_is_ambiguous(STR("02/02/2024")));
    assert_false(date_is_ambiguous(STR("soon")));
    assert_str("dmy", time_format(*state, date_parse_ordered(STR("01/02/24"), DATE_DMY)), "2024-02-01T00:00:00Z");
    assert_str("mdy", time_format(*state, date_parse_ordered(STR("01/02/24"), DATE_MDY)), "2024-01-02T00:00:00Z");
    assert_str("ymd", time_format(*state, date_parse_ordered(STR("01/02/24"), DATE_YMD)), "2001-02-24T00:00:00Z");
}

static void what_strftime_writes_reads_back(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        time_t moment = 100000 + (time_t)seeded_below(&seed, 3000000000);
        long offset_s = ((long)seeded_below(&seed, 105) - 48) * 900;
        struct tm local;
        gmtime_r(&(time_t){moment + offset_s}, &local);
        local.tm_gmtoff = offset_s;
        char texts[6][64];
        strftime(texts[0], sizeof texts[0], "%Y-%m-%dT%H:%M:%S%z", &local);
        strftime(texts[1], sizeof texts[1], "%a, %d %b %Y %H:%M:%S %z", &local);
        strftime(texts[2], sizeof texts[2], "%A, %B %e, %Y %I:%M:%S %p %z", &local);
        strftime(texts[3], sizeof texts[3], "%a %b %e %H:%M:%S %z %Y", &local);
        strftime(texts[4], sizeof texts[4], "%G-W%V-%uT%H%M%S%z", &local);
        strftime(texts[5], sizeof texts[5], "%Y-%jT%H:%M:%S%z", &local);
        for (size_t k = 0; k < COUNT_OF(texts); k++)
            if (date_parse(str_from(texts[k])) != moment * SECOND_MS) fail_msg("misread %s", texts[k]);
    }
}

static void whatever_is_read_can_be_written_and_read_again(void **state) {
    static const char *const pieces[] = {
        "2026",       "03", "7",   "-",  "-",  ":",  " ",  "T",  "W",    "+",
        ".",          "/",  "Mar", "pm", "ET", "年", "시", "分", "\xFF", "99999999999999999999",
        "2026-03-07", "0"};
    uint64_t seed = 3;
    for (int i = 0; i < 50000; i++, arena_reset(*state)) {
        str text = seeded_text(*state, &seed, pieces, COUNT_OF(pieces), 9);
        str written = time_format(*state, date_parse(text));
        assert_str(text.ptr, time_format(*state, date_parse(written)), written.ptr);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(one_moment_has_many_spellings),
        UNIT_TEST(a_day_starts_at_midnight_utc),
        UNIT_TEST(nothing_is_made_up),
        UNIT_TEST(an_order_settles_an_ambiguous_date),
        UNIT_TEST(what_strftime_writes_reads_back),
        UNIT_TEST(whatever_is_read_can_be_written_and_read_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
