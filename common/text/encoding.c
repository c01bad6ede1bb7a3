/* Text in another encoding is almost never valid UTF-8 by chance, so valid UTF-8 is taken as such under any label.
 * Otherwise the label that decodes with the fewest faults wins, and without one the letters' frequencies decide. */
#include "common/text/encoding.h"

#include <errno.h>
#include <string.h>

#include "common/base/utf8.h"

enum { SAMPLE_BYTES = 32 * 1024, MAX_LABEL_BYTES = 40 };

struct charset {
    const char *labels; /* In lower case, without punctuation. */
    const char *name;
    const char *extension; /* A vendor's superset, for the characters that `name` lacks. */
    const char *frequent;  /* The commonest letters of the languages written in it, if it is ever guessed. */
};

/* Publishers label their vendor's extension with the name of the standard that it extends. */
static const struct charset CHARSETS[] = {
    {" iso88591 latin1 l1 ascii usascii windows1252 cp1252 win1252 ansi ", "CP1252", "ISO-8859-1", NULL},
    {" iso88599 latin5 ", "CP1254", "ISO-8859-9", NULL},
    {" tis620 iso885911 windows874 ", "CP874", NULL, NULL},
    {" iso88598i ", "ISO-8859-8", NULL, NULL},
    {" windows1250 win1250 xcp1250 ", "CP1250", NULL, NULL},
    {" euckr ksc56011987 ksc5601 windows949 ms949 uhc ", "CP949", NULL, "이다는의에을를하고한가지로기서은"},
    {" shiftjis sjis xsjis ", "SHIFT_JIS", "CP932", "のにはをたがでてとしいなるー"},
    {" windows31j ms932 ", "CP932", NULL, NULL},
    {" eucjp xeucjp ", "EUC-JP", "EUC-JISX0213", "のにはをたがでてとしいなるー"},
    {" gb2312 gbk xgbk cp936 euccn gb231280 ", "GB18030", NULL, "的一是在不了有和人这中大为上个国，"},
    {" big5 xxbig5 ", "BIG5", "BIG5-HKSCS", "的一是在不了有和人這中大為上個國，"},
    {" windows1251 win1251 xcp1251 ", "CP1251", NULL, "оеаинтс"},
    {" koi8r koi8 ", "KOI8-R", NULL, "оеаинтс"},
    {" windows1256 win1256 ", "CP1256", NULL, "الي"},
};
static const struct charset *const WESTERN = &CHARSETS[0];

struct decoded {
    str text;
    size_t faults;
};

const char *encoding_wide(str bytes) {
    const char *b = bytes.ptr;
    if (bytes.len < 4) return NULL;
    if (memcmp(b, "\xFF\xFE\0\0", 4) == 0 || (b[0] && !b[1] && !b[2] && !b[3])) return "UTF-32LE";
    if (memcmp(b, "\0\0\xFE\xFF", 4) == 0 || (!b[0] && !b[1] && !b[2] && b[3])) return "UTF-32BE";
    if (memcmp(b, "\xFF\xFE", 2) == 0 || (b[0] && !b[1] && b[2] && !b[3])) return "UTF-16LE";
    if (memcmp(b, "\xFE\xFF", 2) == 0 || (!b[0] && b[1] && !b[2] && b[3])) return "UTF-16BE";
    return NULL;
}

bool decoder_open(const char *name, iconv_t *out) {
    if (!name) return false;
    *out = iconv_open("UTF-8", name);
    return (intptr_t)*out != -1;
}

/* Converts until the first sequence that it cannot, and returns how many bytes it used. */
static size_t convert(iconv_t decoder, str bytes, struct buf *out) {
    char *next = (char *)bytes.ptr;
    size_t left = bytes.len;
    for (bool full = true; full;) {
        size_t room = 16384;
        char *start = buf_reserve(out, room + 16), *end = start;
        full = iconv(decoder, &next, &left, &end, &room) == (size_t)-1 && errno == E2BIG;
        room += 16;
        if (!full) iconv(decoder, NULL, NULL, &end, &room); /* Some hold a letter back, in case an accent follows. */
        out->len += (size_t)(end - start);
    }
    return bytes.len - left;
}

/* Shift JIS has a yen sign and an overline where ASCII has \ and ~, but links and JSON mean the latter. */
static void restore_ascii(struct buf *out) {
    str text = buf_str(out);
    out->len = 0;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        int32_t c = utf8_next(text, &at);
        if (c == 0xA5 || c == 0x203E) {
            out->ptr[out->len++] = c == 0xA5 ? '\\' : '~';
        } else {
            while (start < at) out->ptr[out->len++] = text.ptr[start++];
        }
    }
}

static struct decoded decode(struct arena *arena, str bytes, const struct charset *charset, size_t unit_bytes) {
    iconv_t decoder = NULL, extension = NULL;
    if (!decoder_open(charset->name, &decoder)) return (struct decoded){.faults = SIZE_MAX};
    bool extended = decoder_open(charset->extension, &extension);
    struct buf out = {.arena = arena};
    buf_reserve(&out, bytes.len + bytes.len / 2);
    size_t faults = 0;
    for (size_t at = 0; (at += convert(decoder, str_slice(bytes, at, SIZE_MAX), &out)) < bytes.len;) {
        size_t used = extended ? convert(extension, str_slice(bytes, at, at + 1), &out) : 0;
        if (extended && !used) used = convert(extension, str_slice(bytes, at, at + 2), &out);
        if (!used) utf8_add(&out, UTF8_REPLACEMENT);
        faults += !used;
        at += used ? used : unit_bytes;
    }
    iconv_close(decoder);
    if (extended) iconv_close(extension);
    if (strcmp(charset->name, "SHIFT_JIS") == 0) restore_ascii(&out);
    return (struct decoded){buf_str(&out), faults};
}

/* NULL for no label, and for one that the bytes have already disproved. */
static const struct charset *charset_named(struct arena *arena, str label) {
    label = str_lower(arena, str_clip(str_trim(label), MAX_LABEL_BYTES));
    struct buf key = {.arena = arena};
    buf_add_char(&key, ' ');
    for (size_t i = 0; i < label.len; i++) {
        char c = label.ptr[i];
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) buf_add_char(&key, c);
    }
    buf_add_char(&key, ' ');
    str padded = buf_str(&key);
    if (padded.len == 2 || str_contains(label, "/") || str_starts(padded, " utf") || str_starts(padded, " ucs") ||
        str_starts(padded, " unicode"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(CHARSETS); i++)
        if (strstr(CHARSETS[i].labels, padded.ptr)) return &CHARSETS[i];
    struct charset *other = ARENA_NEW(arena, struct charset, 1);
    other->name = label.ptr;
    return other;
}

struct census {
    size_t valid, stray; /* Sequences that are UTF-8, and bytes that are not. */
    size_t in_runs;      /* Bytes past ASCII that follow two others. */
    size_t first;        /* The offset of the first stray byte. */
};

static struct census take_census(str bytes) {
    struct census census = {0};
    for (size_t at = 0, run = 0; at < bytes.len;) {
        if ((unsigned char)bytes.ptr[at] < 0x80) {
            at++;
            run = 0;
            continue;
        }
        size_t start = at;
        bool stray = utf8_next_is_stray(bytes, &at);
        if (stray && !census.stray) census.first = start;
        *(stray ? &census.stray : &census.valid) += 1;
        census.in_runs += ++run > 2;
    }
    return census;
}

/* UTF-8 with Western text pasted into it, or the other way round. */
static str decode_mixed(struct arena *arena, str bytes) {
    iconv_t western = NULL;
    bool known = decoder_open(WESTERN->name, &western);
    struct buf out = {.arena = arena};
    buf_reserve(&out, bytes.len);
    for (size_t at = 0; at < bytes.len;) {
        size_t start = at;
        if (!utf8_next_is_stray(bytes, &at)) {
            buf_add(&out, str_slice(bytes, start, at));
        } else if (!known || !convert(western, str_slice(bytes, start, at), &out)) {
            utf8_add(&out, UTF8_REPLACEMENT);
        }
    }
    if (known) iconv_close(western);
    return buf_str(&out);
}

/* The bytes of `sample` that frequent letters account for, less a price for each fault. */
static int64_t plausibility(struct arena *arena, str sample, const struct charset *charset) {
    struct decoded decoded = decode(arena, sample, charset, 1);
    if (decoded.faults == SIZE_MAX) return 0;
    int64_t score = -4 * (int64_t)decoded.faults;
    for (size_t at = 0; at < decoded.text.len;) {
        size_t start = at;
        int32_t c = utf8_next(decoded.text, &at);
        if (c >= 0x80 && str_find(str_from(charset->frequent), str_slice(decoded.text, start, at)) != STR_NOT_FOUND)
            score += c >= 0x3000 ? 8 : 1; /* Among thousands of characters, a hit is rarely chance. */
    }
    return score;
}

static const struct charset *guess(struct arena *arena, str bytes, const struct census *census) {
    const struct charset *best = WESTERN;
    if (census->in_runs * 4 < census->valid + census->stray) return best; /* Its accents come one or two at a time. */
    size_t start = census->first;
    while (start && (unsigned char)bytes.ptr[start - 1] >= '@' && census->first - start < 64) start--;
    str sample = str_slice(bytes, start, start + SAMPLE_BYTES);
    int64_t best_score = (int64_t)take_census(sample).stray / 6; /* Less than that is chance. */
    for (size_t i = 0; i < COUNT_OF(CHARSETS); i++) {
        if (!CHARSETS[i].frequent) continue;
        int64_t score = plausibility(arena, sample, &CHARSETS[i]);
        if (score <= best_score) continue;
        best = &CHARSETS[i];
        best_score = score;
    }
    return best;
}

static str decode_narrow(struct arena *arena, str bytes, const struct charset *const labels[static 2]) {
    if (utf8_is_valid(bytes)) {
        for (size_t i = 0; i < 2; i++)
            if (labels[i] && str_starts(str_from(labels[i]->name), "iso-2022") && str_contains(bytes, "\x1B$")) {
                struct decoded decoded = decode(arena, bytes, labels[i], 1);
                if (decoded.faults != SIZE_MAX) return decoded.text;
            }
        return bytes;
    }
    struct census census = take_census(bytes);
    if (census.valid > 4 * census.stray) return decode_mixed(arena, bytes);

    struct decoded best = {.faults = census.stray / 8 + 1};
    for (size_t i = 0; i < 2 && best.faults; i++) {
        if (!labels[i] || labels[i] == WESTERN) continue; /* Servers and templates say Western by default. */
        struct decoded decoded = decode(arena, bytes, labels[i], 1);
        if (decoded.faults < best.faults) best = decoded;
    }
    if (best.text.len) return best.text;
    const struct charset *guessed = guess(arena, bytes, &census);
    if (guessed == WESTERN ? census.valid * 8 >= census.stray : census.valid > census.stray)
        return decode_mixed(arena, bytes);
    return decode(arena, bytes, guessed, 1).text;
}

str encoding_to_utf8(struct arena *arena, str bytes, str header, str declared) {
    const char *wide = encoding_wide(bytes);
    const struct charset *const labels[] = {charset_named(arena, header), charset_named(arena, declared)};
    while (!wide && str_starts(bytes, "\uFEFF")) bytes = str_slice(bytes, 3, SIZE_MAX);
    str text = wide ? decode(arena, bytes, &(struct charset){.name = wide}, strstr(wide, "32") ? 4 : 2).text
                    : decode_narrow(arena, bytes, labels);
    if (text.ptr != bytes.ptr && !utf8_is_valid(text)) text = decode_mixed(arena, text); /* As iconv's "char" gives. */
    while (str_starts(text, "\uFEFF")) text = str_slice(text, 3, SIZE_MAX);
    return text;
}
