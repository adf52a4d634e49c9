"""Read an image with transformers' DePlot in fp32: reference.py REVISION FONT IMAGE OUTPUT.npz

Runs in a process of its own, which keeps torch out of the other tests.
"""

import sys

import numpy as np
from PIL import Image
from transformers import AutoTokenizer, Pix2StructForConditionalGeneration, Pix2StructImageProcessorPil

revision, font, image, output = sys.argv[1:]
source = {"pretrained_model_name_or_path": "google/deplot", "revision": revision}

processor = Pix2StructImageProcessorPil.from_pretrained(**source)
# The processor refuses its own `font_path` argument, and would download Arial.
processor.render_header = lambda pixels, header, **_: Pix2StructImageProcessorPil.render_header(
    processor, pixels, header, font_path=font
)
question = "Generate underlying data table of the figure below:"
inputs = processor(Image.open(image), header_text=question, return_tensors="pt")
result = Pix2StructForConditionalGeneration.from_pretrained(**source, dtype="float32").generate(
    **inputs, max_new_tokens=512, use_cache=True, return_dict_in_generate=True, output_logits=True
)
np.savez(
    output,
    patches=inputs["flattened_patches"][inputs["attention_mask"].bool()].numpy(),
    text=AutoTokenizer.from_pretrained(**source).decode(result.sequences[0], skip_special_tokens=True),
    probabilities=[step.softmax(-1).max().item() for step in result.logits[:-1]],  # the last is the end mark
)
