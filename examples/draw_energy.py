"""Draw energy.png, the demo chart, from invented figures. Needs matplotlib."""

from pathlib import Path

import matplotlib.pyplot as plt

YEARS = range(2017, 2024)
SOLAR = [8, 11, 15, 18, 24, 27, 31]
COAL = [36, 33, 29, 25, 21, 17, 14]

figure, axes = plt.subplots(figsize=(8, 5), layout="constrained")
for name, shares, offset, colour in ("Solar", SOLAR, -0.2, "#f2a900"), ("Coal", COAL, 0.2, "#4a4a4a"):
    bars = axes.bar([year + offset for year in YEARS], shares, width=0.4, label=name, color=colour)
    axes.bar_label(bars, padding=3)
axes.set_title("Electricity share (%)", fontsize=16, fontweight="bold", pad=14)
axes.set(xlabel="Year", ylabel="Share (%)", xticks=YEARS, ylim=(0, 42))
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False, ncols=2)
figure.savefig(Path(__file__).with_name("energy.png"), dpi=100)
