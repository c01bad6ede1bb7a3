/* publish.h - foresail publish: sends saved news files, or requests, to a topic. */
#pragma once

/* Reads its own arguments, from argv[1], and returns the exit code. */
int publish_command(int argc, char **argv);
