"""google/deplot itself. The first run downloads 1.1 GB."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import chartproof
from chartproof.derender.deplot import DePlot, cache, published
from chartproof.derender.deplot.model import Model
from chartproof.derender.deplot.patches import FONT, to_patches
from chartproof.derender.images import open_image

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ENERGY = ROOT / "examples" / "energy.png"
ENERGY_ROWS = [
    ["Year", "Solar", "Coal"],
    ["2017", "8", "36"],
    ["2018", "11", "33"],
    ["2019", "15", "29"],
    ["2020", "18", "25"],
    ["2021", "24", "21"],
    ["2022", "27", "17"],
    ["2023", "31", "14"],
]
RAIN = {"Bergen": 873, "Cork": 612, "Lyon": 437, "Porto": 561, "Riga": 329, "Seville": 158}


@pytest.fixture(scope="module")
def rain():
    """Bars with no printed values, over which the model wavers."""
    image = Image.new("RGB", (900, 560), "white")
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.truetype(str(FONT), 18)
    pen.text((480, 25), "Rainfall (mm)", "black", anchor="mm")
    pen.line([(80, 60), (80, 500), (880, 500)], "black")
    for tick in range(0, 1001, 200):
        pen.text((78, 500 - 0.44 * tick), f"{tick} –", "black", anchor="rm")
    for index, (city, amount) in enumerate(RAIN.items()):
        middle = 155 + 130 * index
        pen.rectangle((middle - 45, 500 - 0.44 * amount, middle + 45, 500), "steelblue")
        pen.text((middle, 520), city, "black", anchor="mm")
    return image


def test_the_demo_chart_is_read_exactly():
    chart = DePlot().read(open_image(ENERGY))
    assert (chart.title, chart.to_rows()) == ("Electricity share (%)", ENERGY_ROWS)
    assert {value.unit.kind for row in chart.values for value in row} == {"percent"}
    assert (chart.estimated, chart.warnings) == (False, [])


def test_a_cmyk_photo_taken_sideways_reads_the_same():
    exif, photo = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    open_image(ENERGY).rotate(90, expand=True).convert("CMYK").save(photo, "JPEG", exif=exif, quality=90)
    assert DePlot().read(Image.open(photo)).to_rows() == ENERGY_ROWS


def test_values_that_are_not_printed_are_estimates(rain):
    chart = DePlot().read(rain)
    read = {label.text: value.number for label, (value,) in zip(chart.rows, chart.values, strict=True)}
    assert read == pytest.approx(RAIN, abs=30)
    assert chart.estimated


def test_the_second_look_replaces_the_models_estimates(rain, monkeypatch):
    asked, transcribe = [], DePlot.transcribe
    monkeypatch.setattr(DePlot, "transcribe", lambda *given: asked.append(1) or transcribe(*given))
    chart = chartproof.read(rain.resize((540, 336), Image.Resampling.LANCZOS))  # too small to trust OCR alone
    read = {label.text: value.number for label, (value,) in zip(chart.rows, chart.values, strict=True)}
    assert (read, chart.warnings, asked) == (pytest.approx(RAIN, abs=10), [], [1])


def test_fp32_from_a_local_folder_matches_transformers(rain, tmp_path, monkeypatch):
    image, output = tmp_path / "rain.png", tmp_path / "reference.npz"
    rain.save(image)
    script = Path(__file__).with_name("reference.py")
    subprocess.run([sys.executable, script, published.REVISION, str(FONT), image, output], check=True)
    reference = np.load(output)

    inputs = to_patches(rain)
    patches = np.column_stack([inputs["rows"], inputs["columns"], inputs["pixels"][0]])
    np.testing.assert_allclose(patches, reference["patches"], atol=1e-3)

    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path))
    entry = cache.prepare(published.download(), int8=False)
    try:
        tokens, finished = Model(entry).transcribe(rain, ["Rainfall (mm)", *RAIN])
    finally:
        shutil.rmtree(entry)  # pytest would keep the gigabyte for three runs
    assert finished
    assert "".join(token.text for token in tokens).strip() == reference["text"]
    assert reference["probabilities"].min() < 0.9  # certainty would hide small differences
    np.testing.assert_allclose([token.probability for token in tokens], reference["probabilities"], atol=1e-3)
