#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/log/log.h"

int command_result(status st, const struct error *err) {
    if (st != ST_OK) log_error("%s", err->text);
    if (st == ST_RETRY) log_error("if the fleet is not running: scripts/fleet up, then eval \"$(scripts/fleet env)\"");
    return st == ST_OK && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
