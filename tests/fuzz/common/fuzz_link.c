/* The input is a page's URL, then on a second line a link on that page. */
#include "common/text/url.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(struct arena *arena, str input) {
    str base = str_cut(&input, '\n'), link = url_resolve(arena, base, input);
    str canonical = url_canonical(arena, link), host = url_host(arena, link), domain = url_domain(arena, link);
    assert(!canonical.len || host.len);
    assert(domain.len <= host.len);
    if (!url_is_web(base)) return;
    assert(str_eq(url_resolve(arena, STR("https://example.com/"), base), base));
    if (str_starts(input, "/") && !str_starts(input, "//")) assert(str_eq(host, url_host(arena, base)));
}
