/* dossier.h - joins a CRITICAL or HIGH signal on a listed company with the ticker's sentiment and the company's
 * filings.
 *
 * The question goes out on edgar.requests with the signal inside it. edgar-retriever passes that field through, so its
 * response holds all that the dossier needs, and nothing has to wait in between. */
#pragma once

#include "workers/sentiment-analyst/stream.h"

struct dossiers {
    struct store *store;
    struct redis *redis;
};

/* Call dossiers_close whatever this returns. */
status dossiers_open(struct dossiers *dossiers, struct error *err);
void dossiers_close(struct dossiers *dossiers);

/* Asks about the batch's signals, unless dossiers are off. Borrows the stream's linker and scorer. */
status dossiers_ask(struct dossiers *dossiers, struct stream *stream, struct batch *batch, struct error *err);
/* Publishes a dossier for each of the batch's responses to those questions. */
status dossiers_publish(struct dossiers *dossiers, struct batch *batch, struct error *err);
