#include "common/text/date_words.h"

#include <string.h>

/* English, German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish, Turkish, Indonesian, Russian,
 * Ukrainian, Arabic, Hebrew and Hindi, in the forms that dates use. */
static const char *const MONTHS[12] = {
    "january januar jänner janvier enero janeiro gennaio januari stycznia ocak января январь січня يناير ינואר जनवरी",
    "february februar février fevrier febrero fevereiro febbraio februari lutego şubat февраля февраль лютого فبراير "
    "פברואר फ़रवरी फरवरी",
    "march märz maerz mär mrz mars marzo março marco maart mrt marts marca mart maret марта март березня مارس מרץ मार्च",
    "april avril abril aprile kwietnia nisan апреля апрель квітня أبريل ابريل אפריל अप्रैल",
    "may mai mayo maio maggio mei maj maja mayıs мая май травня مايو מאי मई",
    "june juni juin junio junho giugno czerwca haziran июня июнь червня يونيو יוני जून",
    "july juli juillet julio julho luglio lipca temmuz июля июль липня يوليو יולי जुलाई",
    "august août aout agosto augustus augusti sierpnia ağustos agustus августа серпня أغسطس אוגוסט अगस्त",
    "september septembre septiembre setiembre setembro settembre września eylül сентября сентябрь вересня سبتمبر "
    "ספטמבר "
    "सितंबर",
    "october oktober octobre octubre outubro ottobre października ekim октября октябрь жовтня أكتوبر אוקטובר अक्टूबर",
    "november novembre noviembre novembro listopada kasım ноября ноябрь листопада نوفمبر נובמבר नवंबर",
    "december dezember décembre decembre diciembre dezembro dicembre desember grudnia aralık декабря декабрь грудня "
    "ديسمبر דצמבר दिसंबर",
};

int date_month(str word) {
    if (word.len < ((unsigned char)word.ptr[0] < 0xD0 ? 3U : 6U)) return 0;
    for (int month = 0; month < 12; month++)
        if (strncmp(MONTHS[month], word.ptr, word.len) == 0) return month + 1;
    if (strstr("mon tue wed thu fri sat sun gmt utc des", word.ptr)) return str_is(word, "des") ? 12 : 0;

    int found = 0;
    for (int month = 0; month < 12; month++) {
        for (const char *at = MONTHS[month]; (at = strstr(at + 1, word.ptr));) {
            if (at[-1] != ' ') continue;
            if (found && found != month + 1) return 0;
            found = month + 1;
        }
    }
    return found;
}

/* Where an abbreviation has several meanings: RFC 822's, else the one with the most publishers. A zone that is spelled
 * out, or named after a city, is known by one of its words. */
static const struct {
    const char *names;
    struct zone zone;
} ZONES[] = {
    {" z gmt ut utc wet greenwich universal ", {0, SUMMER_NONE}},
    {" est cdt cot pet ", {-300, SUMMER_NONE}},
    {" edt ast clt vet bot ", {-240, SUMMER_NONE}},
    {" cst mdt ", {-360, SUMMER_NONE}},
    {" mst pdt ", {-420, SUMMER_NONE}},
    {" pst akdt ", {-480, SUMMER_NONE}},
    {" akst hdt ", {-540, SUMMER_NONE}},
    {" hst hast hawaii ", {-600, SUMMER_NONE}},
    {" adt brt art uyt clst paulo brasilia aires ", {-180, SUMMER_NONE}},
    {" nst ", {-210, SUMMER_NONE}},
    {" ndt ", {-150, SUMMER_NONE}},
    {" brst ", {-120, SUMMER_NONE}},
    {" et eastern york toronto ", {-300, SUMMER_US}},
    {" ct central chicago ", {-360, SUMMER_US}},
    {" mt mountain denver ", {-420, SUMMER_US}},
    {" pt pacific angeles vancouver ", {-480, SUMMER_US}},
    {" cet met mez bst west wat british lagos ", {60, SUMMER_NONE}},
    {" cest mest mesz cedt eet oez sast cat ", {120, SUMMER_NONE}},
    {" eest msk мск eat trt idt oesz moscow istanbul riyadh nairobi ", {180, SUMMER_NONE}},
    {" london dublin lisbon ", {0, SUMMER_EU}},
    {" berlin paris madrid rome amsterdam brussels vienna zurich stockholm oslo copenhagen warsaw prague budapest ",
     {60, SUMMER_EU}},
    {" athens helsinki bucharest kyiv kiev ", {120, SUMMER_EU}},
    {" irst ", {210, SUMMER_NONE}},
    {" gst msd azt samt dubai ", {240, SUMMER_NONE}},
    {" aft ", {270, SUMMER_NONE}},
    {" pkt uzt yekt karachi ", {300, SUMMER_NONE}},
    {" ist india kolkata calcutta ", {330, SUMMER_NONE}},
    {" npt ", {345, SUMMER_NONE}},
    {" mmt ", {390, SUMMER_NONE}},
    {" ict wib krat novt bangkok jakarta ", {420, SUMMER_NONE}},
    {" hkt sgt myt pht awst wita china beijing shanghai taipei kong singapore manila ", {480, SUMMER_NONE}},
    {" kst jst wit korea seoul japan tokyo ", {540, SUMMER_NONE}},
    {" acst ", {570, SUMMER_NONE}},
    {" aest chst pgt vlat brisbane ", {600, SUMMER_NONE}},
    {" acdt ", {630, SUMMER_NONE}},
    {" aedt ", {660, SUMMER_NONE}},
    {" nzst fjt ", {720, SUMMER_NONE}},
    {" nzdt ", {780, SUMMER_NONE}},
};

bool date_zone(str word, struct zone *out) {
    char padded[16] = " ";
    if (word.len > sizeof padded - 3) return false;
    memcpy(padded + 1, word.ptr, word.len);
    padded[word.len + 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(ZONES); i++) {
        if (!strstr(ZONES[i].names, padded)) continue;
        *out = ZONES[i].zone;
        return true;
    }
    return false;
}
