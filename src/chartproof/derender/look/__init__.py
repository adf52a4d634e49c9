"""The second look at a chart's image.

`sight.see` reads the pixels alone: text (ocr, crops), then axes (scales) and the legend, then the marks
(histograms, bars, lines with tracks and polylines, pies), their printed numbers, and oversights.
`second.look_again` joins that with a model's table: by reconcile where marks were measured, else by checks.
"""
