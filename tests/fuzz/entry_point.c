#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena *arena = arena_new();
    fuzz_one(arena, (str){(const char *)data, size});
    arena_free(arena);
    return 0;
}
