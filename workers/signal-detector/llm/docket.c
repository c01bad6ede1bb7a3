#include "workers/signal-detector/llm/docket.h"

#include "common/base/hash.h"
#include "common/base/map.h"

static str key_of(struct arena *arena, str asker, const struct hearing *hearing) {
    enum coverage band = hearing->hints.measured ? coverage_band(hearing->hints.publishers) : COVERAGE_COUNT;
    return hash_id(arena, str_printf(arena, STR_FMT " %d " STR_FMT, STR_ARG(asker), band, STR_ARG(hearing->story_id)));
}

struct docket docket_of(struct arena *arena, str asker, struct hearing *hearings, size_t count) {
    struct docket docket = {.questions = ARENA_NEW(arena, struct question, count),
                            .keys = ARENA_NEW(arena, str, count)};
    struct map by_key = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        str key = key_of(arena, asker, &hearings[i]);
        struct question *question = map_get(&by_key, key);
        if (!question) {
            docket.keys[docket.count] = key;
            question = &docket.questions[docket.count++];
            question->key = key;
            *map_slot(&by_key, key) = question;
        }
        *ARENA_PUSH(arena, question->hearings, question->hearing_count) = &hearings[i];
    }
    return docket;
}

static cJSON *second_opinion(struct arena *arena, const struct judgement *builtin) {
    cJSON *json = json_object(arena);
    json_set_text(arena, json, "fssf_type", fssf_type_names[builtin->type]);
    json_set_text(arena, json, "three_horizons", horizon_names[builtin->horizon]);
    json_set_bool(arena, json, "is_signal", builtin->is_signal);
    return json;
}

/* Another report's headline helps those who cannot read this one, but must not hide a correction. */
static bool takes_headline(const struct article *art, str shown_uid) {
    if (str_eq(art->uid, shown_uid)) return true;
    return !str_is(art->language, "en") && !json_get(json_get(art->json, "dedup"), "updates");
}

void question_rule(struct arena *arena, struct question *question, const struct judgement *ruling, const cJSON *about) {
    question->settled = true;
    for (size_t i = 0; i < question->hearing_count; i++) {
        struct hearing *hearing = question->hearings[i];
        hearing->ruled = true;
        hearing->ruling = *ruling;
        if (!takes_headline(hearing->article, json_get_str(about, "article"))) hearing->ruling.headline_en = STR("");
        hearing->ruling.evidence = json_object(arena);
        json_set(arena, hearing->ruling.evidence, "llm", json_copy(arena, about));
        json_set(arena, hearing->ruling.evidence, "builtin", second_opinion(arena, &hearing->builtin));
    }
}

void question_pass(struct arena *arena, struct question *question, const char *why) {
    question->settled = true;
    str note = str_printf(arena, "Classified by the built-in engine in place of the language model: %s", why);
    for (size_t i = 0; i < question->hearing_count; i++) question->hearings[i]->note = note;
}
