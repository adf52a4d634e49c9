import io
import os
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from chartproof.derender import images
from chartproof.derender.images import is_image, open_image
from chartproof.errors import InputError

ORIENTATION = 0x0112
# What a camera stores for each orientation, given the upright picture.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def drawing(page="white", ink="black", bar="#1f77b4", mode="RGB"):
    image = Image.new(mode, (160, 100), page)
    pen = ImageDraw.Draw(image)
    pen.rectangle((20, 40, 50, 90), bar)
    pen.rectangle((70, 60, 100, 90), bar)
    pen.text((10, 5), "Sales by region", ink, font_size=16)
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(image, expected):
    """The mean difference of the pixels, out of 255."""
    assert (image.mode, image.size) == ("RGB", expected.size)
    return np.abs(np.asarray(image, float) - np.asarray(expected.convert("RGB"), float)).mean()


def refusal(source):
    with pytest.raises(InputError) as caught:
        open_image(source)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("mode", "kind", "options", "loss"),
    [
        ("RGB", "PNG", {}, 0),
        ("RGB", "BMP", {}, 0),
        ("RGB", "TIFF", {}, 0),
        ("RGB", "WEBP", {"lossless": True}, 0),
        ("RGB", "GIF", {}, 0),
        ("RGB", "JPEG", {"quality": 95, "progressive": True}, 2),
        ("RGBA", "PNG", {}, 0),
        ("CMYK", "TIFF", {}, 0),
        ("CMYK", "JPEG", {"quality": 95}, 2),
    ],
)
def test_each_format_gives_the_plain_picture(mode, kind, options, loss):
    assert difference(open_image(saved(drawing().convert(mode), kind, **options)), drawing()) <= loss


@pytest.mark.parametrize("image", [drawing().quantize(), drawing().convert("L"), drawing().convert("1")])
def test_palette_grey_and_two_tone_images_keep_their_shades(image):
    assert difference(open_image(saved(image)), image) == 0


@pytest.mark.parametrize(
    ("dtype", "white", "kind"),
    [("<u2", 65535, "PNG"), ("<u2", 4095, "TIFF"), (">u2", 65535, "TIFF"), ("<f4", 1, "TIFF")],
)
def test_deep_images_are_scaled_not_clipped(dtype, white, kind):
    grey = drawing().convert("L")
    deep = Image.fromarray((np.asarray(grey) / 255 * white).astype(dtype))
    assert difference(open_image(saved(deep, kind)), grey) < 0.1


def test_a_transparent_shade_of_a_deep_image_is_the_page():
    grey = np.asarray(drawing().convert("L"), np.uint16)
    deep = Image.fromarray(np.where(grey == 255, 1, grey * 257).astype(np.uint16))
    assert difference(open_image(saved(deep, transparency=1)), drawing().convert("L")) < 0.1


@pytest.mark.parametrize("bar", ["#1f77b4", "#ffe9a0", "#101030"])
@pytest.mark.parametrize(("ink", "page"), [("black", "white"), ("white", "black")])
def test_a_transparent_chart_gets_the_page_that_shows_its_lettering(ink, page, bar):
    clear = drawing((0, 0, 0, 0), ink, bar, "RGBA")
    assert difference(open_image(saved(clear)), drawing(page, ink, bar)) < 0.1


def test_pastel_lines_and_white_panels_are_not_light_lettering():
    lines = drawing((0, 0, 0, 0), mode="RGBA")
    ImageDraw.Draw(lines).line([(x, 99 - 70 * (x % 8 > 0)) for x in range(0, 160, 4)], "#fffea3")
    panel = Image.new("RGBA", (160, 100))
    ImageDraw.Draw(panel).rounded_rectangle((2, 2, 157, 97), 8, "white")
    framed = Image.new("RGBA", (160, 100), (255, 255, 255, 128))
    framed.paste(drawing().resize((158, 98)), (1, 1))
    for image in lines, panel, framed:
        assert open_image(image).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_transparent_palette_entry_is_the_page(kind):
    image = drawing().quantize()
    index, palette = image.getpixel((0, 0)), image.getpalette()
    palette[3 * index : 3 * index + 3] = 0, 0, 0
    image.putpalette(palette)
    assert difference(open_image(saved(image, kind, transparency=index)), drawing()) == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_exif_orientation_is_undone_once(orientation, kind):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    options = {} if kind == "TIFF" else {"quality": 95}
    upright = open_image(saved(drawing().transpose(STORED[orientation]), kind, exif=exif, **options))
    assert difference(upright, drawing()) < 2
    assert difference(open_image(upright), upright) == 0


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\xff\xff"])
def test_damaged_exif_does_not_cost_the_picture(exif, kind):
    assert difference(open_image(saved(drawing(), kind, exif=exif, quality=95)), drawing()) < 2


def test_an_animation_gives_its_first_frame():
    film = saved(drawing(), "GIF", save_all=True, append_images=[ImageOps.invert(drawing())])
    assert difference(open_image(film), drawing()) == 0


def test_an_open_image_is_copied():
    image = drawing()
    open_image(image).paste("red", (0, 0, 50, 50))
    assert image == drawing()


def test_images_are_known_by_suffix_or_by_content(tmp_path):
    (tmp_path / "download").write_bytes(saved(drawing(), "JPEG"))
    (tmp_path / "cars.csv").write_text("BMW,12\nAudi,9\n")
    for source in tmp_path / "download", "missing.PNG", saved(drawing(), "WEBP"), drawing():
        assert is_image(source)
    for source in tmp_path / "cars.csv", tmp_path, b"BMW,12\nAudi,9\n", [["a", 1]], "x" * 5000, "a\0b":
        assert not is_image(source)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "is none of PNG, JPEG"),
        (saved(drawing(), "EPS"), "is none of PNG, JPEG"),
        (saved(drawing())[:600], "cut short"),
        (saved(drawing(), "JPEG")[:1500], "cut short"),
    ],
    ids=["empty", "svg", "eps", "half a png", "half a jpeg"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "chart.png").write_bytes(content)
    message = refusal(tmp_path / "chart.png")
    assert "chart.png" in message
    assert cause in message


def test_a_missing_file_a_folder_and_an_image_without_pixels_are_refused(tmp_path):
    assert "No such file" in refusal(tmp_path / "chart.png")
    assert "cannot be read" in refusal(tmp_path)
    assert "no pixels" in refusal(Image.new("RGB", (0, 10)))


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "chart.png").open("wb") as file:
        file.truncate(images.MAX_BYTES + 1)
    assert "larger than 50 MB" in refusal(tmp_path / "chart.png")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [7_072, 10_000, 100_000])  # past our limit, Pillow's warning and its error
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    png = saved(drawing())
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    assert "50 million pixels" in refusal(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    )


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP", "BMP"]), st.integers(0, 300), st.binary(max_size=4))
def test_any_damage_gives_a_picture_or_one_line(kind, place, patch):
    data = saved(drawing().resize((32, 20)), kind)
    try:
        assert open_image(data[:place] + patch + data[place + 2 :]).mode == "RGB"
    except InputError as error:
        assert "\n" not in str(error)


def test_an_open_file_is_known_by_its_content_and_left_unread(tmp_path):
    Image.new("RGB", (40, 30), "teal").save(path := tmp_path / "upload", "PNG")
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(content := path.read_bytes())
    with path.open("rb") as file, os.fdopen(reading, "rb") as pipe:
        for source in (file, pipe, io.BytesIO(content), memoryview(content)):
            assert is_image(source)
            assert open_image(source).size == (40, 30)
    for table in (io.BytesIO(b"Town,Rain"), io.StringIO("Town,Rain")):
        assert (is_image(table), table.tell()) == (False, 0)
