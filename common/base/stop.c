#include "common/base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/base/clock.h"

static atomic_bool requested;

enum { GRACE_SECONDS = 8 };

static void on_signal(int number) {
    (void)number;
    if (!atomic_exchange(&requested, true)) alarm(GRACE_SECONDS);
}

static void on_deadline(int number) {
    (void)number;
    _exit(0);
}

void stop_on_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_deadline}, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool stop_requested(void) {
    return requested;
}

bool stop_sleep_ms(int64_t duration_ms) {
    int64_t until_ms = clock_steady_ms() + duration_ms;
    for (int64_t left_ms = duration_ms; left_ms > 0 && !requested; left_ms = until_ms - clock_steady_ms())
        clock_sleep_ms(left_ms < 50 ? left_ms : 50);
    return !requested;
}
