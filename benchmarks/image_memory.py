"""Peak memory of reading an image, as a share of the 3 GB that it may take. Exits 1 past that.

Each case is a process of its own. They share a fresh cache, so the first also builds the graphs.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import Image

LIMIT = 3e9
DEMO = Path(__file__).parents[1] / "examples" / "energy.png"
# The default may do without DePlot, so the process runs that as well.
READ = """import sys, chartproof
for name in "auto", "deplot":
    chartproof.read(sys.argv[1], derenderer=name, cache=False)"""
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def draw_largest(path: Path) -> None:
    """The demo chart at the limit of pixels, and transparent, which costs the most to flatten."""
    with Image.open(DEMO) as demo:
        image = demo.convert("RGBA")
    image.putalpha(image.convert("L").point(lambda shade: 0 if shade == 255 else 255))
    image.resize((8940, 5590)).save(path, compress_level=1)


def measure(image: Path, cache: str) -> tuple[int, float]:
    """Peak resident bytes, and seconds of processor time."""
    command = [sys.executable, "-c", READ, str(image)]
    environment = os.environ | {"CHARTPROOF_CACHE_DIR": cache}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Reading {image} failed.")
    return usage.ru_maxrss * RSS_UNIT, usage.ru_utime + usage.ru_stime


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        largest = Path(folder) / "largest.png"
        with ProcessPoolExecutor(
            1
        ) as pool:  # a child's peak starts from its parent's, so this one stays small
            pool.submit(draw_largest, largest).result()
        cases = {"first use, with the build": DEMO, "later use": DEMO, "50 million pixels": largest}
        results = {name: measure(image, folder) for name, image in cases.items()}

    _, usual = results["later use"]
    print(f"{'case':28}{'peak':>9}{'of limit':>10}{'CPU time':>10}")
    for name, (peak, seconds) in results.items():
        print(f"{name:28}{peak / 1e9:6.2f} GB{peak / LIMIT:10.2f}{seconds / usual:9.1f}×")
    return any(peak > LIMIT for peak, _ in results.values())


if __name__ == "__main__":
    sys.exit(main())
