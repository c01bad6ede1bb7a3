"""Fine-tunes the English headline scorer, and exports it as int8 ONNX.

One model answers two questions: the sentiment of a headline as it stands, and the sentiment towards the company whose
name has been replaced by a mark. Hiding the name also keeps the model from learning which companies had a bad year.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tools.models.export import export
from tools.sentiment.data import LABELS, TRAINING_SETS, Headline, macro_f1, marked, read_training_sets

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 64
BATCH = 32
LEARNING_RATE = 2e-4
LAYER_DECAY = 0.85  # Lower layers move less, which keeps more of what carries over to other kinds of text.

Case = tuple[str, int]


def epoch_cases(headlines: list[Headline], rng: random.Random) -> list[Case]:
    """With one entity the marked and the whole headline teach the same thing, so each epoch draws one of them."""
    cases: list[Case] = []
    for headline in headlines:
        whole = [] if headline.label is None else [(headline.text, headline.label)]
        entities = marked(headline)
        if len(headline.entities) == 1:
            cases += entities if entities and rng.random() < 0.4 else whole
        else:
            cases += whole + entities
    return cases


def batches_by_length(tokenizer: Any, cases: list[Case], rng: random.Random) -> list[list[int]]:
    """The jitter mixes neighbouring lengths, so that a batch is not all short headlines or all long posts."""
    lengths = [len(ids) for ids in tokenizer([text for text, _ in cases])["input_ids"]]
    order = sorted(range(len(cases)), key=lambda i: lengths[i] + rng.uniform(0, 2))
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    rng.shuffle(batches)
    return batches


def logits_of(model: Any, tokenizer: Any, texts: list[str]) -> Any:
    tokens = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    with torch.autocast("cpu", dtype=torch.bfloat16):
        return model(**tokens).logits.float()


def evaluate(model: Any, tokenizer: Any, cases: list[Case]) -> float:
    cases = sorted(cases, key=lambda case: len(case[0]))
    scores: list[float] = []
    model.eval()
    with torch.no_grad():
        for start in range(0, len(cases), BATCH):
            chances = logits_of(model, tokenizer, [text for text, _ in cases[start : start + BATCH]]).softmax(-1)
            scores += (chances[:, 2] - chances[:, 0]).tolist()
    return macro_f1([label for _, label in cases], scores)


def optimiser_for(model: Any) -> Any:
    model.bert.embeddings.requires_grad_(False)
    layers = [*model.bert.encoder.layer, torch.nn.ModuleList([model.bert.pooler, model.classifier])]
    groups = [
        {"params": layer.parameters(), "peak": LEARNING_RATE * LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(layers))
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


def train(model: Any, tokenizer: Any, headlines: list[Headline], epochs: int) -> None:
    rng = random.Random(0)
    training = [headline for headline in headlines if not headline.held_out]
    held = [headline for headline in headlines if headline.held_out]
    checks = {s: [(h.text, h.label) for h in held if h.source == s and h.label is not None] for s in TRAINING_SETS}
    checks["per company"] = [case for headline in held for case in marked(headline)]
    optimiser = optimiser_for(model)
    for epoch in range(epochs):
        cases = epoch_cases(training, rng)
        batches = batches_by_length(tokenizer, cases, rng)
        model.train()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / 0.06, (1 - done) / 0.94)
            logits = logits_of(model, tokenizer, [cases[i][0] for i in batch])
            wanted = torch.tensor([cases[i][1] for i in batch])
            torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=0.05).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if step % 100 == 0:
                print(f"{done:.0%} after {time.process_time():.0f} s of CPU", flush=True)
        figures = ", ".join(f"{name} {evaluate(model, tokenizer, check):.3f}" for name, check in checks.items())
        print(f"epoch {epoch + 1}: held-out macro-F1: {figures}", flush=True)


def save(model: Any, tokenizer: Any, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        model.save_pretrained(scratch)
        vocabulary = tokenizer.get_vocab()
        Path(scratch, "vocab.txt").write_text("".join(f"{piece}\n" for piece in sorted(vocabulary, key=vocabulary.get)))
        export(Path(scratch), folder, "classifier")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sentfin/train.jsonl and tfns/train.jsonl")
    parser.add_argument("out", type=Path, help="where to save the model")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()

    torch.set_num_threads(args.threads)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForSequenceClassification.from_pretrained(
        BASE,
        id2label=dict(enumerate(LABELS)),
        label2id={label: index for index, label in enumerate(LABELS)},
        attention_probs_dropout_prob=0.0,
    )
    train(model, tokenizer, read_training_sets(args.data), args.epochs)
    save(model, tokenizer, args.out)


if __name__ == "__main__":
    main()
