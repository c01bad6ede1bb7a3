/* hash.h - XXH3 hashes and the ids made from them. They are stored and published, so they never change. */
#pragma once

#include "common/base/str.h"

uint64_t hash64(str bytes, uint64_t seed);
str hash_id(struct arena *arena, str bytes); /* 32 hex digits. */
str random_id(struct arena *arena);          /* 32 hex digits from the kernel's generator. */
