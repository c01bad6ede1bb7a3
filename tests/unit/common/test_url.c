#include "common/text/url.h"
#include "tests/unit/common/seeded.h"
#include "tests/unit/unit.h"

static void links_have_one_canonical_form(void **state) {
    static const struct {
        const char *url, *want;
    } rows[] = {
        {" HTTP://user@WWW.News.Example:80/World//a/./b/../Story/#top", "news.example/World/a/Story"},
        {"news.example/a", "news.example/a"},
        {"https://m.news.example/amp/a.amp.html?outputType=amp", "news.example/a.html"},
        {"https://www.google.com/amp/s/www.news.example/a/amp", "news.example/a"},
        {"https://news-example.cdn.ampproject.org/c/s/news.example/a", "news.example/a"},
        {"https://m.co.uk/a", "m.co.uk/a"},
        {"https://news.example:8443/%7ea/%ed%95%9c/한/b%2fc", "news.example:8443/~a/%ED%95%9C/%ED%95%9C/b%2Fc"},
        {"https://news.example/view?no=7&amp;utm_source=rss&cat=x+y&fbclid=1", "news.example/view?cat=x%20y&no=7"},
        {"https://news.example/?p=12", "news.example?p=12"},
        {"https://news.example/a?ref=rss", "news.example/a"},
        {"https://news.example/a?ref=4471", "news.example/a?ref=4471"},
        {"https://news.example/#/story/9", "news.example#/story/9"},
        {"https://news.example", ""},
        {"https://news.example/index.html?utm_medium=x#top", ""},
        {"javascript:alert(1)", ""},
        {"mailto:desk@news.example", ""},
        {"/relative/path", ""},
        {"N/A", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(rows[i].url, url_canonical(*state, str_from(rows[i].url)), rows[i].want);
}

static void hosts_and_domains_are_found(void **state) {
    static const struct {
        const char *url, *host, *domain;
        bool web;
    } rows[] = {
        {"https://Biz.Example.co.kr:8080/a", "biz.example.co.kr", "example.co.kr", true},
        {"http://a.example.com@b.example.org/", "b.example.org", "example.org", true},
        {"https://writer.github.io/post", "writer.github.io", "writer.github.io", true},
        {"http://127.0.0.1:9/a", "127.0.0.1", "127.0.0.1", true},
        {"http://[::1]:9/a", "[::1]", "[::1]", true},
        {"www.example.com/a", "www.example.com", "example.com", false},
        {"https://example.com/a\nb", "example.com", "example.com", false},
        {"file:///etc/hosts", "", "", false},
        {"https://", "", "", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        str url = str_from(rows[i].url);
        assert_str(rows[i].url, url_host(*state, url), rows[i].host);
        assert_str(rows[i].url, url_domain(*state, url), rows[i].domain);
        if (url_is_web(url) != rows[i].web) fail_msg("%s: url_is_web is wrong", rows[i].url);
    }
}

static void decoration_neither_splits_nor_joins_articles(void **state) {
    static const char *const starts[] = {"http://", "https://www.", "HTTPS://m.", "//amp."};
    static const char *const paths[] = {"/view", "/view/", "/%76iew", "/amp/view", ":443/view"};
    static const char *const before[] = {"", "utm_campaign=a&", "&", "gclid=9&x=&"};
    static const char *const after[] = {"", "#comments", "&at_medium=RSS", "&amp=1"};
    uint64_t seed = 4;
    for (int id = 0; id < 3000; id++, arena_reset(*state)) {
        str url = str_printf(*state, "%snews.example%s?%sidxno=%d%s", SEEDED_PICK(&seed, starts),
                             SEEDED_PICK(&seed, paths), SEEDED_PICK(&seed, before), id, SEEDED_PICK(&seed, after));
        assert_str(url.ptr, url_canonical(*state, url), str_printf(*state, "news.example/view?idxno=%d", id).ptr);
    }
}

static void a_canonical_link_is_its_own_canonical_form(void **state) {
    static const char *const pieces[] = {"/", "/",  "?",   "&", "=", "#",  "%",     "%2F", "%41", "%25", "%3d",
                                         "a", "..", "amp", "+", " ", "한", "utm_x", "1",   "!",   ";"};
    uint64_t seed = 5;
    for (int i = 0; i < 20000; i++, arena_reset(*state)) {
        str tail = seeded_text(*state, &seed, pieces, COUNT_OF(pieces), 10);
        str link = url_canonical(*state, str_printf(*state, "https://news.example/%s", tail.ptr));
        assert_str(tail.ptr, url_canonical(*state, link), link.ptr);
    }
}

static void references_resolve_as_in_rfc_3986(void **state) {
    static const char *const rows[][2] = {
        {"g:h", "g:h"},
        {"g", "http://a/b/c/g"},
        {"./g/", "http://a/b/c/g/"},
        {"/g", "http://a/g"},
        {"//g", "http://g"},
        {"?y", "http://a/b/c/d;p?y"},
        {"#s", "http://a/b/c/d;p?q#s"},
        {"", "http://a/b/c/d;p?q"},
        {"..", "http://a/b/"},
        {"../../../g", "http://a/g"},
        {"g..", "http://a/b/c/g.."},
        {"g?y/../x", "http://a/b/c/g?y/../x"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(rows[i][0], url_resolve(*state, STR("http://a/b/c/d;p?q"), str_from(rows[i][0])), rows[i][1]);
    assert_str("no path", url_resolve(*state, STR("http://a?q"), STR("g")), "http://a/g");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(references_resolve_as_in_rfc_3986),
        UNIT_TEST(links_have_one_canonical_form),
        UNIT_TEST(hosts_and_domains_are_found),
        UNIT_TEST(decoration_neither_splits_nor_joins_articles),
        UNIT_TEST(a_canonical_link_is_its_own_canonical_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
