"""The second look: what OCR and measuring the pixels add to a model's reading of a chart."""
