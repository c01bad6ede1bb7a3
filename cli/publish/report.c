#include "cli/publish/report.h"

#include "common/text/text.h"

enum { MAX_LINES_PER_FILE = 50 };

static const char *const KINDS[] = {
    [PROBLEM_SKIPPED] = "skipped", [PROBLEM_WARNING] = "warning", [PROBLEM_FAILED] = "failed"};

static void remember(struct report *report, enum problem kind, const char *path, str place, str reason) {
    struct arena *arena = report->arena;
    if (!report->problems) report->problems = json_array(arena);
    cJSON *problem = json_push(report->problems, json_object(arena));
    json_set_text(arena, problem, "kind", KINDS[kind]);
    json_set_text(arena, problem, "file", path);
    json_set_str_or_null(arena, problem, "place", place);
    json_set_str(arena, problem, "reason", reason);
}

void report_problem(struct report *report, enum problem kind, const char *path, str place, str reason) {
    report->skipped += kind == PROBLEM_SKIPPED;
    report->failed_files += kind == PROBLEM_FAILED;
    report->remarks += place.len > 0;
    if (report->json) {
        remember(report, kind, path, place, reason);
    } else if (!place.len || report->remarks <= MAX_LINES_PER_FILE) {
        str line = str_printf(report->arena, "%s%s" STR_FMT ": %s: " STR_FMT, path, place.len ? ", " : "",
                              STR_ARG(place), KINDS[kind], STR_ARG(reason));
        fprintf(stderr, "%s\n", text_printable(report->arena, line).ptr);
    } else if (report->remarks == MAX_LINES_PER_FILE + 1) {
        fputs("... and more in this file; --json lists them all.\n", stderr);
    }
}

static void print_json(const struct report *report, FILE *to) {
    struct arena *arena = report->arena;
    cJSON *json = json_object(arena);
    json_set_text(arena, json, "topic", report->topic);
    json_set_bool(arena, json, "dry_run", report->dry_run);
    json_set_number(arena, json, "sent", (double)report->sent);
    json_set_number(arena, json, "skipped", (double)report->skipped);
    json_set_number(arena, json, "failed_files", (double)report->failed_files);
    json_set(arena, json, "problems", report->problems ? report->problems : json_array(arena));
    fprintf(to, "%s\n", json_print(arena, json).ptr);
}

void report_print(const struct report *report, FILE *to) {
    if (report->json) {
        print_json(report, to);
        return;
    }
    fprintf(to, "%s %zu record%s to %s, skipped %zu.", report->dry_run ? "Would send" : "Sent", report->sent,
            report->sent == 1 ? "" : "s", report->topic, report->skipped);
    if (report->failed_files)
        fprintf(to, " %zu file%s failed.", report->failed_files, report->failed_files == 1 ? "" : "s");
    fputc('\n', to);
}
