/* fuzz.h - what every fuzz target includes. A target, tests/fuzz/COMPONENT/fuzz_NAME.c, defines fuzz_one and asserts
 * what must hold for any input. Its seeds are the files in tests/fuzz/seeds/NAME/. */
#pragma once

#include <assert.h>

#include "common/base/str.h"

/* The input is exactly as long as it says, with no NUL after it. */
void fuzz_one(struct arena *arena, str input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
