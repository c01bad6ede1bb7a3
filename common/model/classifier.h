/* classifier.h - any BERT-style ONNX classifier of a text or of a pair of texts. */
#pragma once

#include "common/base/error.h"
#include "common/base/str.h"

struct classifier;

/* The folder holds model.onnx, config.json with id2label, and a tokenizer's file. ST_FATAL if one is missing or bad. */
status classifier_open(const char *folder, struct classifier **out, struct error *err);
void classifier_close(struct classifier *classifier);

size_t classifier_label_count(const struct classifier *classifier);
str classifier_label(const struct classifier *classifier, size_t index);

/* Writes one logit per label. `second` is empty unless this is a pair. max_tokens is from 8 to 512. */
status classifier_run(struct classifier *classifier, struct arena *arena, str first, str second, size_t max_tokens,
                      float *logits, struct error *err);
