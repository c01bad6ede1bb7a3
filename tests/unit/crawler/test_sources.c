#include "common/base/clock.h"
#include "common/base/file.h"
#include "tests/unit/unit.h"
#include "workers/crawler/sources/list.h"

static struct source_list read_list(struct arena *arena, str text) {
    struct watched_company companies[] = {{.ticker = STR("AAPL")}, {.ticker = STR("CRYPTO:BTC")}};
    struct source_list list = {.arena = arena, .ids = {.arena = arena}};
    source_list_read(&list, "list", text, &(struct watch){.companies = companies, .company_count = 2});
    return list;
}

static void a_text_list_has_options_comments_and_tickers(void **state) {
    struct source_list list = read_list(
        *state, STR("\uFEFF# Mine\r\n\r\n"
                    "https://a.org/f#x name=\"The #1 Post\" region=KR language=ko-KR interval=5m text=yes # note\r\n"
                    "https://b.org/?s={ticker}\nhttps://a.org/f#x name=Again\n"));
    assert_int_equal(list.mistake_count, 0);
    assert_int_equal(list.count, 3);
    assert_str("name", list.sources[0].name, "The #1 Post");
    assert_str("language", list.sources[0].language, "ko");
    assert_true(list.sources[0].interval_ms == 5 * MINUTE_MS && list.sources[0].text);
    assert_true(list.sources[1].interval_ms == 15 * MINUTE_MS && !list.sources[1].text);
    assert_str("ticker", list.sources[2].url, "https://b.org/?s=CRYPTO%3ABTC");
}

static void a_mistake_costs_only_its_line(void **state) {
    struct source_list list =
        read_list(*state, STR("ftp://a.org/\nhttps://a.org/ The Post\nhttps://b.org/ interval=0s\n"
                              "https://c.org/ text=maybe\nhttps://d.org/"));
    assert_int_equal(list.count, 1);
    assert_int_equal(list.mistake_count, 4);
    assert_str("last", list.mistakes[3], "list:4: text is yes or no");
}

static void opml_folders_pass_their_options_down(void **state) {
    struct source_list list = read_list(*state, STR("<?xml version='1.0'?><opml><body><outline text='Asia' region='KR'>"
                                                    "<outline text='A & B' xmlUrl='https://a.org/?a=1&b=2' "
                                                    "language='unknown' fullText='true'/></outline></body></opml>"));
    assert_int_equal(list.count, 1);
    assert_str("url", list.sources[0].url, "https://a.org/?a=1&b=2");
    assert_str("name", list.sources[0].name, "A & B");
    assert_str("region", list.sources[0].region, "KR");
    assert_true(list.sources[0].text);
}

static void secrets_are_masked_and_the_rest_is_not(void **state) {
    static const char *const rows[][2] = {
        {"https://me:p@ss@a.org/f@x", "https://a.org/f@x"},
        {"https://a.org/f?s=AAPL&api_key=abc&author=lee&keywords=port",
         "https://a.org/f?s=AAPL&api_key=***&author=lee&keywords=port"},
        {"https://a.org/private/3f9a1c77e02b4d58a6f1c9d2/rss/?u=3f9a1c77e02b4d58a6f1c9d2",
         "https://a.org/private/***/rss/?u=***"},
        {"https://a.org/business-and-finance-in-2025/rss.xml", "https://a.org/business-and-finance-in-2025/rss.xml"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(rows[i][0], read_list(*state, str_from(rows[i][0])).sources[0].shown, rows[i][1]);
    assert_int_equal(
        read_list(*state, STR("https://me:old@a.org/\nhttps://me:new@a.org/\nhttps://you:old@a.org/")).count, 2);
}

static void the_starter_list_is_complete(void **state) {
    str text;
    assert_int_equal(file_read(*state, "examples/sources.txt", 1 << 20, &text, &(struct error){0}), ST_OK);
    struct source_list list = read_list(*state, text);
    struct map languages = {.arena = *state};
    for (size_t i = 0; i < list.count; i++) {
        assert_true(list.sources[i].name.len && list.sources[i].region.len == 2 && list.sources[i].language.len);
        map_add(&languages, list.sources[i].language);
    }
    assert_true(list.mistake_count == 0 && list.count >= 40 && languages.count >= 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_text_list_has_options_comments_and_tickers),
        UNIT_TEST(a_mistake_costs_only_its_line),
        UNIT_TEST(opml_folders_pass_their_options_down),
        UNIT_TEST(secrets_are_masked_and_the_rest_is_not),
        UNIT_TEST(the_starter_list_is_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
