#include "common/model/session.h"

#include <stdlib.h>

#include "common/model/minilm/minilm.h"
#include "common/model/runtime.h"
#include "common/settings/settings.h"

struct model_session {
    struct minilm *minilm; /* One of these two runs the graph. */
    struct runtime *runtime;
};

status model_session_open(const char *path, struct model_session **out, struct error *err) {
    struct model_session session = {0};
    if (setting_is(SET_FORESAIL_MODEL_ENGINE, "auto") && setting_int(SET_FORESAIL_MODEL_THREADS) == 1)
        session.minilm = minilm_open(path);
    if (!session.minilm) TRY(runtime_open(path, &session.runtime, err));
    *out = must_calloc(1, sizeof **out);
    **out = session;
    return ST_OK;
}

void model_session_close(struct model_session *session) {
    if (!session) return;
    minilm_close(session->minilm);
    runtime_close(session->runtime);
    free(session);
}

status model_session_run(struct model_session *session, struct arena *arena, struct tokens tokens,
                         const struct model_output *outputs, size_t output_count, struct error *err) {
    if (session->minilm) return minilm_run(session->minilm, tokens, outputs, output_count, err);
    return runtime_run(session->runtime, arena, tokens, outputs, output_count, err);
}
