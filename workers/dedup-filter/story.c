#include "workers/dedup-filter/story.h"

/* Keeps a story's record small whatever is thrown at it. */
enum { MAX_MEMBERS = 1000 };

cJSON *story_new(struct arena *arena, int64_t time_ms) {
    cJSON *story = json_object(arena);
    json_set_number(arena, story, "first_seen", (double)time_ms);
    static const char *const sets[] = {"publishers", "copiers", "regions", "languages"};
    for (size_t i = 0; i < COUNT_OF(sets); i++) json_set(arena, story, sets[i], json_array(arena));
    return story;
}

int64_t story_first_seen_ms(const cJSON *story) {
    return (int64_t)json_get_number(story, "first_seen", 0);
}

static bool has_member(const cJSON *story, const char *set, str member) {
    JSON_EACH (item, json_get(story, set))
        if (str_eq(json_str(item), member)) return true;
    return false;
}

static void add_member(struct arena *arena, cJSON *story, const char *set, str member) {
    if (member.len && !has_member(story, set, member) && json_count(json_get(story, set)) < MAX_MEMBERS)
        json_push(json_get(story, set), json_string(arena, member));
}

static void note_time(struct arena *arena, cJSON *story, int64_t time_ms) {
    if (time_ms < story_first_seen_ms(story)) json_set_number(arena, story, "first_seen", (double)time_ms);
}

void story_add_report(struct arena *arena, cJSON *story, const struct report *report) {
    note_time(arena, story, report->time_ms);
    add_member(arena, story, "publishers", report->publisher.name);
    add_member(arena, story, "regions", report->publisher.region);
    if (!str_is(report->language, "und")) add_member(arena, story, "languages", report->language);
}

void story_add_copy(struct arena *arena, cJSON *story, const struct report *copy) {
    note_time(arena, story, copy->time_ms);
    if (!has_member(story, "publishers", copy->publisher.name))
        add_member(arena, story, "copiers", copy->publisher.name);
}

void story_describe(struct arena *arena, const cJSON *story, cJSON *dedup) {
    json_set_number(arena, dedup, "publishers", (double)json_count(json_get(story, "publishers")));
    json_set_number(arena, dedup, "copies", (double)json_count(json_get(story, "copiers")));
    json_set_number(arena, dedup, "regions", (double)json_count(json_get(story, "regions")));
    json_set_number(arena, dedup, "languages", (double)json_count(json_get(story, "languages")));
    json_set(arena, dedup, "region_codes", json_copy(arena, json_get(story, "regions")));
    json_set(arena, dedup, "language_codes", json_copy(arena, json_get(story, "languages")));
    json_set_time(arena, dedup, "first_seen", story_first_seen_ms(story));
}
