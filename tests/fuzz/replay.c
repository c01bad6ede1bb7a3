/* Stands in for libFuzzer in the ordinary test build: runs a target on each file given, then on repeatable mutations of
 * it. That keeps the targets compiling, and makes each a seeded property test. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/common/seeded.h"

enum { MUTANTS = 200, MOST_EDITS = 6, LONGEST_EDIT = 24, MAX_SEED_BYTES = 1 << 20 };

static void run(str input) {
    uint8_t *exact = must_calloc(input.len, 1);
    if (input.len) memcpy(exact, input.ptr, input.len);
    LLVMFuzzerTestOneInput(exact, input.len);
    free(exact);
}

/* Replaces a stretch by nothing, by a random byte or by another stretch, or cuts the text off there. */
static str edited(struct arena *arena, str text, uint64_t *seed) {
    size_t at = seeded_below(seed, text.len + 1), from = seeded_below(seed, text.len + 1),
           kind = seeded_below(seed, 10);
    struct buf out = {.arena = arena};
    buf_add(&out, str_slice(text, 0, at));
    if (kind >= 6) buf_add(&out, str_slice(text, from, from + seeded_below(seed, LONGEST_EDIT)));
    if (kind >= 3 && kind < 6) buf_add_char(&out, (char)seeded_below(seed, 256));
    if (kind > 0) buf_add(&out, str_slice(text, at + seeded_below(seed, kind % 2 ? LONGEST_EDIT : 2), SIZE_MAX));
    return buf_str(&out);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: TARGET SEED_FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 1; i < argc; i++) {
        struct arena *arena = arena_new();
        struct error err;
        str original = {0};
        puts(argv[i]);
        fflush(stdout);
        status st = file_read(arena, argv[i], MAX_SEED_BYTES, &original, &err);
        run(original);
        for (uint64_t mutant = 0; mutant < MUTANTS && st == ST_OK; mutant++) {
            uint64_t seed = mutant;
            str text = original;
            for (uint64_t left = 1 + seeded_below(&seed, MOST_EDITS); left; left--) text = edited(arena, text, &seed);
            run(text);
        }
        arena_free(arena);
        if (st == ST_OK) continue;
        fprintf(stderr, "%s\n", err.text);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
