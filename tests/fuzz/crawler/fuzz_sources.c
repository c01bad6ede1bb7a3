#include "common/text/url.h"
#include "tests/fuzz/fuzz.h"
#include "workers/crawler/sources/list.h"

void fuzz_one(struct arena *arena, str input) {
    struct watch watch = {.companies = &(struct watched_company){.ticker = STR("BRK-B")}, .company_count = 1};
    struct source_list list = {.arena = arena, .ids = {.arena = arena}};
    source_list_read(&list, "list", input, &watch);
    for (const struct source *source = list.sources; source && source < list.sources + list.count; source++) {
        assert(url_is_web(source->url) && source->interval_ms > 0);
        assert(source_list_find(&list, source->id) == source);
        assert(str_eq(url_without_userinfo(arena, source->shown, NULL), source->shown));
    }
}
