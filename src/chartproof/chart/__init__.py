from chartproof.chart.model import Axis, Chart, Label, Period, Unit, Value

__all__ = ["Axis", "Chart", "Label", "Period", "Unit", "Value"]
