"""The vision path against `transformers serve` with SmolVLM-256M.

A model this small cannot write the table, so these tests hold it only to what must be so whatever it says.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download
from PIL import Image, ImageDraw, ImageFont

from chartproof import ChartproofError, loop
from chartproof.derender.vision import Vision, _data_url
from chartproof.llm import Client
from chartproof.llm.tokens import fewest_tokens, most_tokens
from chartproof.prompts import render

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(scope="module")
def served(serving, tmp_path_factory):
    """The model, with its processor set to see an image whole: as 17 tiles, one takes minutes."""
    folder = tmp_path_factory.mktemp("smolvlm")
    for file in Path(snapshot_download(MODEL, ignore_patterns="onnx/*")).iterdir():
        if file.name == "preprocessor_config.json":
            settings = json.loads(file.read_text()) | {"do_image_splitting": False}
            (folder / file.name).write_text(json.dumps(settings))
        else:
            (folder / file.name).symlink_to(file)
    with serving(str(folder)) as url:
        yield {"model": str(folder), "base_url": url, "timeout": 600}


@pytest.fixture
def image():
    image = Image.new("RGB", (512, 512), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(36)
    draw.text((256, 40), "Bicycle sales", "black", font, "mm")
    for x, (label, value) in zip((150, 360), {"North": 30, "South": 70}.items(), strict=True):
        draw.rectangle((x - 60, 440 - 4 * value, x + 60, 440), "steelblue")
        draw.text((x, 415 - 4 * value), str(value), "black", font, "mm")
        draw.text((x, 470), label, "black", font, "mm")
    return image


def test_the_image_reaches_the_model(served, image, prompt):
    question = replace(prompt("What is the title of the chart?"), image=_data_url(image))
    [reply] = loop.run(Client(**served, max_tokens=32).sample(question, temperature=0))
    assert "bicycle" in reply.text.lower()


def test_a_reading_is_a_valid_table_or_a_clear_error(served, image, entries):
    try:
        transcript = loop.run(Vision(Client(**served, max_tokens=100)).transcribe(image))
    except ChartproofError as error:
        assert "after two tries" in str(error) or "The model sees" in str(error)
    else:
        assert transcript.chart().rows
        assert "Harbour" not in transcript.header  # the prompt's example
    assert [record.name for record in entries.prompts] == ["read"]
    sent = replace(render("read", problem=""), image="...")
    assert fewest_tokens(sent) < entries.usage.input_tokens / entries.usage.requests < most_tokens(sent)
