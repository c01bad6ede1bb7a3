/* The script settles most languages. Those that share one are told apart by function words and by letters of their own.
 * A headline holds little evidence, so a declared language gives way only to the wrong script or to a clear lead. */
#include "common/text/language.h"

#include <assert.h>
#include <ctype.h>
#include <pthread.h>
#include <string.h>
#include <utf8proc.h>

#include "common/base/utf8.h"

enum { SAMPLE_BYTES = 400, CLUE_SLOTS = 4096, CLEAR_LEAD = 3 };

enum script {
    LATIN,
    CYRILLIC,
    ARABIC,
    HAN,
    KANA,
    HANGUL,
    HEBREW,
    GREEK,
    DEVANAGARI,
    BENGALI,
    TAMIL,
    THAI,
    GEORGIAN,
    ARMENIAN,
    SCRIPT_COUNT,
};

/* The first of each script is its default. */
static const struct language {
    const char *code, *names;
    enum script script;
    const char *words, *letters;
} LANGUAGES[] = {
#include "common/text/language_table.h"
};
enum { LANGUAGE_COUNT = COUNT_OF(LANGUAGES) };
_Static_assert(LANGUAGE_COUNT <= 64, "a clue holds its languages in 64 bits");

/* Words by a hash of their code points, and letters by their code point. */
static struct clue {
    uint64_t key, languages;
} clues[CLUE_SLOTS];

static uint64_t word_extend(uint64_t key, int32_t c) {
    return (key + (uint64_t)c) * UINT64_C(0x100000001B3);
}

static struct clue *clue_slot(uint64_t key) {
    size_t slot = (key * UINT64_C(0x9E3779B97F4A7C15)) >> 52;
    while (clues[slot].key && clues[slot].key != key) slot = (slot + 1) % CLUE_SLOTS;
    return &clues[slot];
}

static void clue_add(uint64_t key, size_t language) {
    struct clue *clue = clue_slot(key);
    clue->key = key;
    clue->languages |= UINT64_C(1) << language;
}

static void index_clues(void) {
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        for (str words = str_from(LANGUAGES[i].words); words.len;) {
            str word = str_cut(&words, ' ');
            uint64_t key = 0;
            for (size_t at = 0; at < word.len;) key = word_extend(key, utf8_next(word, &at));
            assert(key);
            clue_add(key, i);
        }
        str letters = str_from(LANGUAGES[i].letters);
        for (size_t at = 0; at < letters.len;) clue_add((uint64_t)utf8_next(letters, &at), i);
    }
}

static enum script script_of(int32_t c) {
    static const struct {
        int32_t first, last;
        enum script script;
    } ranges[] = {
        {0xAC00, 0xD7A3, HANGUL}, {0x4E00, 0x9FFF, HAN},      {0xC0, 0x24F, LATIN},     {0x400, 0x52F, CYRILLIC},
        {0x3041, 0x30FA, KANA},   {0x620, 0x6D3, ARABIC},     {0x5D0, 0x5EA, HEBREW},   {0x900, 0x963, DEVANAGARI},
        {0x386, 0x3CE, GREEK},    {0x1E00, 0x1EFF, LATIN},    {0x980, 0x9FF, BENGALI},  {0xB80, 0xBFF, TAMIL},
        {0xE01, 0xE5B, THAI},     {0x10A0, 0x10FF, GEORGIAN}, {0x531, 0x587, ARMENIAN}, {0xFF66, 0xFF9F, KANA},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (c >= ranges[i].first && c <= ranges[i].last) return ranges[i].script;
    return SCRIPT_COUNT;
}

struct evidence {
    int letters[SCRIPT_COUNT + 1];
    int score[LANGUAGE_COUNT];
    int words;
};

static void credit(struct evidence *seen, uint64_t languages, int points) {
    for (; languages; languages &= languages - 1) seen->score[__builtin_ctzll(languages)] += points;
}

static void gather(struct evidence *seen, str text) {
    text = str_clip(text, SAMPLE_BYTES);
    uint64_t word = 0, lettered = 0;
    int capitals = 0;
    for (size_t at = 0; at <= text.len;) {
        int32_t c = at < text.len ? (unsigned char)text.ptr[at] : ' ';
        enum script script = SCRIPT_COUNT;
        if (c < 0x80) {
            at++;
            if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') script = LATIN;
        } else {
            script = script_of(c = utf8_next(text, &at));
        }
        seen->letters[script]++;
        if (script <= ARABIC) {
            int32_t lower = c < 0x80 ? c | 0x20 : utf8proc_tolower(c);
            capitals += lower != c;
            word = word_extend(word, lower);
            if (c >= 0x80) lettered |= clue_slot((uint64_t)lower)->languages;
        } else if (word) {
            /* "UN", "LA" and "Los Angeles" say little, and the accents of a foreign name nothing. */
            if (capitals < 2) credit(seen, clue_slot(word)->languages, capitals ? 1 : 2);
            credit(seen, lettered, !capitals);
            seen->words++;
            word = lettered = 0;
            capitals = 0;
        }
    }
}

/* SCRIPT_COUNT without letters. Names in Latin letters turn up in every language, so the other scripts weigh more. */
static enum script main_script(const struct evidence *seen) {
    enum script best = SCRIPT_COUNT;
    int most = 0;
    for (enum script script = LATIN; script < SCRIPT_COUNT; script++) {
        int weight = script == LATIN ? 1 : script == HAN || script == KANA || script == HANGUL ? 6 : 2;
        if (seen->letters[script] * weight <= most) continue;
        most = seen->letters[script] * weight;
        best = script;
    }
    if (best == HAN && seen->letters[HANGUL] * 4 > seen->letters[HAN]) return HANGUL;
    return best == HAN && seen->letters[KANA] * 20 > seen->letters[HAN] ? KANA : best;
}

/* -1 if there is nothing to go by. */
static int best_guess(const struct evidence *seen) {
    enum script script = main_script(seen);
    int best = -1;
    for (int i = 0; i < LANGUAGE_COUNT; i++) {
        /* The default has a head start. */
        if (LANGUAGES[i].script == script && (best < 0 || (seen->score[i] > seen->score[best] && seen->score[i] > 1)))
            best = i;
    }
    return script == LATIN && seen->words < 2 && !seen->score[best] ? -1 : best;
}

static bool overrules(const struct evidence *seen, int guess, str declared) {
    int known = LANGUAGE_COUNT - 1;
    while (known >= 0 && !str_is(declared, LANGUAGES[known].code)) known--;
    /* A language without a row may look like any other, but not like English sentences. */
    if (known < 0) return guess == 0 && seen->score[0] >= 4 * CLEAR_LEAD && seen->score[0] * 2 >= seen->words;

    enum script script = LANGUAGES[guess].script, expected = LANGUAGES[known].script;
    if (script == expected) return seen->score[guess] >= 2 * seen->score[known] + 2 * CLEAR_LEAD;
    if (script == HAN && (expected == KANA || expected == HANGUL))
        return !seen->letters[expected] && seen->letters[HAN] >= 24;
    if (script != LATIN)
        return seen->letters[script] >= 4 && (expected != LATIN || seen->score[known] < 2 * CLEAR_LEAD);
    if (str_is(declared, "sr")) return guess == 0 && seen->score[0] >= 2 * CLEAR_LEAD; /* Written in both. */
    return seen->letters[expected] ? seen->score[guess] >= 4 * CLEAR_LEAD : seen->words >= 4 || seen->score[guess] >= 2;
}

str language_normalise(struct arena *arena, str tag) {
    tag = str_trim(tag);
    size_t len = 0;
    while (len < tag.len && isalpha((unsigned char)tag.ptr[len])) len++;
    if (len < 2 || (len < tag.len && !strchr("-_,; ", tag.ptr[len]))) return STR("");
    tag = str_lower(arena, str_slice(tag, 0, len));
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (str_is(tag, LANGUAGES[i].code)) return tag;
        for (str names = str_from(LANGUAGES[i].names); names.len;)
            if (str_eq(str_cut(&names, ' '), tag)) return str_from(LANGUAGES[i].code);
    }
    return len == 2 && !str_is(tag, "xx") ? tag : STR("");
}

static str resolve(str declared, str title, str text) {
    static pthread_once_t indexed = PTHREAD_ONCE_INIT;
    pthread_once(&indexed, index_clues);
    struct evidence seen = {0};
    gather(&seen, title);
    gather(&seen, text);
    int guess = best_guess(&seen);
    if (guess >= 0 && (!declared.len || overrules(&seen, guess, declared))) return str_from(LANGUAGES[guess].code);
    return declared.len ? declared : STR("und");
}

str language_detect(str text) {
    return resolve(STR(""), text, STR(""));
}

str language_resolve(struct arena *arena, str declared, str title, str text) {
    return resolve(language_normalise(arena, declared), title, text);
}
