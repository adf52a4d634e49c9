"""What an install gets. An editable one would hide a data file that the build leaves out."""

import tarfile
import zipfile

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder


def test_a_wheel_from_the_checkout_or_the_sdist_holds_every_file(pytestconfig, tmp_path):
    checkout = pytestconfig.rootpath
    files = {
        path.relative_to(checkout / "src").as_posix()
        for path in (checkout / "src/chartproof").rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }
    assert "chartproof/prompts/verdicts.toml" in files

    [sdist] = SdistBuilder(str(checkout)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    for root in (checkout, *(tmp_path / "unpacked").iterdir()):
        [wheel] = WheelBuilder(str(root)).build(directory=str(tmp_path), versions=["standard"])
        with zipfile.ZipFile(wheel) as archive:
            assert {name for name in archive.namelist() if ".dist-info/" not in name} == files
