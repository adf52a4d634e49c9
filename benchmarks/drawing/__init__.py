"""Random chart designs, and one module a renderer: `draw(designs)` yields a PNG for each."""
