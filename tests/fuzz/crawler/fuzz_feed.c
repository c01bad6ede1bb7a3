#include "tests/fuzz/crawler/records.h"
#include "workers/crawler/feed/feed.h"

void fuzz_one(struct arena *arena, str input) {
    struct document document = {.bytes = input, .url = STR("https://example.com/news/feed.xml")};
    struct feed feed;
    if (feed_parse(arena, &document, &feed, &(struct error){0}) != ST_OK) return;
    for (size_t i = 0; i < feed.count; i++) check_entry(arena, &feed.entries[i]);
}
