"""Fine-tune a seq2seq checkpoint to write summaries, or to word dialogue acts.

    python examples/finetune.py summaries.jsonl my-writer
    chartproof summarize examples/energy.csv --writer-checkpoint my-writer

Each line of the data has a `table` (rows, header first), a `title` and a `summary`. Or the data is a dialogue
benchmark with references, and its train split makes a checkpoint for --d2t-checkpoint.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from chartproof import Chart
from chartproof.localize.dialog import systems
from chartproof.localize.dialog.benchmark import Example
from chartproof.writers.checkpoint import source_of


def read_pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Each input, exactly as chartproof will give it, with the text to learn."""
    with path.open(encoding="utf-8-sig") as lines:
        for item in map(json.loads, filter(str.strip, lines)):
            if "table" in item:
                chart = Chart.from_rows(item["table"], title=item.get("title") or "")
                yield source_of(chart), item["summary"]
            elif (turn := Example(**item)).split == "train":
                yield from ((systems.source_of(turn), reference.text) for reference in turn.references)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a JSONL file")
    parser.add_argument("out", type=Path, help="the folder to save the checkpoint in")
    parser.add_argument("--base", default="google/flan-t5-small", help="the checkpoint to start from")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--learning-rate", type=float, default=5e-4)
    arguments = parser.parse_args()
    if not (pairs := list(read_pairs(arguments.data))):
        parser.error(f"{arguments.data} has no summaries, and no references in its train split")

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(arguments.base)
    model = AutoModelForSeq2SeqLM.from_pretrained(arguments.base, dtype="float32").train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=arguments.learning_rate)
    batches = torch.utils.data.DataLoader(pairs, arguments.batch_size, shuffle=True)
    padded = {"padding": True, "truncation": True, "return_tensors": "pt"}

    for epoch in range(1, arguments.epochs + 1):
        total = 0.0
        for sources, texts in batches:
            inputs = tokenizer(list(sources), max_length=512, **padded)
            targets = tokenizer(text_target=list(texts), max_length=128, **padded)
            labels = targets.input_ids.masked_fill(targets.attention_mask == 0, -100)  # the loss skips these
            loss = model(**inputs, labels=labels).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"epoch {epoch}: mean loss {total / len(batches):.2f}", flush=True)

    model.save_pretrained(arguments.out)
    tokenizer.save_pretrained(arguments.out)


if __name__ == "__main__":
    main()
