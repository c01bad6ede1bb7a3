#include "common/text/url.h"
#include "tests/fuzz/crawler/records.h"
#include "workers/crawler/page/page.h"

void fuzz_one(struct arena *arena, str input) {
    struct document document = {.bytes = input, .url = STR("https://example.com/2025/03/04/story")};
    str feed = page_find_feed(arena, &document);
    assert(!feed.len || url_is_web(feed));
    struct entry entry;
    if (page_extract(arena, &document, &entry, &(struct error){0}) != ST_OK) return;
    check_entry(arena, &entry);
    assert(!entry.url.len || str_is(url_domain(arena, entry.url), "example.com"));
}
