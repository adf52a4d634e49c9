"""Tiny checkpoints of the real architectures and tokenizers. All but the last layer is random."""

import json
import math
import string
from types import SimpleNamespace

import pytest

from chartproof import Chart
from chartproof.checkpoints import loading
from chartproof.cli import main

NLI = {"contradiction": 0.05, "neutral": 0.05, "entailment": 0.9}
ROOM = 256
LETTERS = string.ascii_lowercase + string.digits + string.punctuation


@pytest.fixture
def chart(energy_rows):
    return Chart.from_rows(energy_rows, title="Share")


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def bart(**options):
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import BartConfig, BartTokenizer

    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    tokenizer = BartTokenizer(vocab={token: id_ for id_, token in enumerate(tokens)}, merges=[])
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = BartConfig(vocab_size=len(tokens), d_model=8, max_position_embeddings=ROOM, **halves, **options)
    return config, tokenizer


def tapas(folder, **options):
    from transformers import TapasConfig, TapasTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[EMPTY]", *LETTERS, *(f"##{c}" for c in LETTERS)]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = TapasConfig(vocab_size=len(tokens), max_position_embeddings=ROOM, **sizes, **options)
    return config, TapasTokenizer(str(folder / "vocab.txt"), max_question_length=5)


@pytest.fixture
def classifier(tmp_path):
    """Saves one that gives its labels these probabilities, whatever it reads."""

    def save(chances=NLI, style="text", folder=tmp_path / "judge"):
        import torch
        from transformers import AutoModelForSequenceClassification

        folder.mkdir(exist_ok=True)
        labels = {"id2label": dict(enumerate(chances))}
        config, tokenizer = tapas(folder, **labels) if style == "tapas" else bart(**labels)
        model = AutoModelForSequenceClassification.from_config(config)
        last = model.classifier if style == "tapas" else model.classification_head.out_proj
        last.weight.data.zero_()
        last.bias.data = torch.tensor([math.log(chance) for chance in chances.values()])
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        if style == "tapex":  # as it was published, with a class that transformers no longer has
            tokenizer.backend_tokenizer.model.save(str(folder))
            (folder / "tokenizer.json").unlink()
            (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "TapexTokenizer"}))
        return folder

    return save


@pytest.fixture
def babbler(tmp_path):
    """A seq2seq checkpoint that writes a few random letters."""
    import torch
    from transformers import BartForConditionalGeneration

    config, tokenizer = bart()
    torch.manual_seed(0)
    model = BartForConditionalGeneration(config)
    model.final_logits_bias.fill_(-50)
    model.final_logits_bias[0, tokenizer.convert_tokens_to_ids([*"abcd", "</s>"])] = 0
    model.generation_config.min_length = 3
    model.save_pretrained(folder := tmp_path / "babbler")
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def watch():
    """A list that gets each input of a checkpoint's model, with its `text`."""

    def start(folder, kind="classifier"):
        model, tokenizer, _ = loading.load(str(folder), kind)
        seen = []

        def note(module, args, inputs):
            seen.append(SimpleNamespace(**inputs, text=tokenizer.decode(inputs["input_ids"][0])))

        (model.get_encoder() if kind == "seq2seq" else model).register_forward_pre_hook(
            note, with_kwargs=True
        )
        return seen

    return start
