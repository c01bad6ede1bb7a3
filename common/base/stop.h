/* stop.h - the request to shut down, by SIGTERM or SIGINT. Anything that waits or works for long checks it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From now on the two signals set the flag instead of ending the process. One that is still running eight seconds
 * later, say because a server does not answer, exits as it is: uncommitted work is delivered again. */
void stop_on_signals(void);
bool stop_requested(void);
/* Sleeps, but returns false as soon as a stop is requested. */
bool stop_sleep_ms(int64_t duration_ms);
