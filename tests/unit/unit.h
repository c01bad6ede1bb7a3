/* unit.h - what every unit test includes: cmocka, and a fresh arena in *state for each case. */
#pragma once

#include <cmocka.h>
#include <string.h>

#include "common/base/arena.h"
#include "common/base/str.h"

static inline int unit_setup(void **state) {
    *state = arena_new();
    return 0;
}

static inline int unit_teardown(void **state) {
    arena_free(*state);
    return 0;
}

#define UNIT_TEST(function) cmocka_unit_test_setup_teardown(function, unit_setup, unit_teardown)

/* Fails, naming the table row, unless got spells want. */
static inline void assert_str(const char *row, str got, const char *want) {
    if (!str_is(got, want)) fail_msg("%s: got \"" STR_FMT "\", want \"%s\"", row, STR_ARG(got), want);
}
