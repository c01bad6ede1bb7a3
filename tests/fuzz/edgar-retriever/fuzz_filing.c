#include "tests/fuzz/edgar-retriever/passages_hold.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(struct arena *arena, str input) {
    check_filing(arena, input);
}
