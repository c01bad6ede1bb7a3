/* date.h - reads dates as feeds, news APIs and spreadsheets spell them. A time without a zone is UTC. */
#pragma once

#include "common/base/clock.h"

/* ISO 8601, RFC 822 and its usual slips, asctime, 20260307T0400, epoch seconds or milliseconds, CJK dates, and month
 * names in the larger European languages. TIME_UNKNOWN if text is unreadable, impossible, ambiguous like 01/02/2024,
 * or a placeholder such as the epoch itself. */
int64_t date_parse(str text);

/* How to read a date that is all numbers and does not start with a four-digit year. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_DMY, DATE_MDY, DATE_YMD };
int64_t date_parse_ordered(str text, enum date_order order);

/* True if only the unknown order keeps text from being read. */
bool date_is_ambiguous(str text);
