"""Building, caching and running the graphs, on a tiny network of DePlot's shape with random weights."""

import hashlib
import itertools
import json
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.numpy import save_file

from chartproof.derender import runtime
from chartproof.derender.deplot import DePlot, cache, model, network, published
from chartproof.derender.deplot.model import Model
from chartproof.derender.deplot.patches import to_patches
from chartproof.errors import InputError, ModelError

WIDTH, WORDS = 32, 40
# With what each read when it was written.
OLDER_FORMATS = {"deplot-v1": " w34 w15 w0 w0 w0 w22", "deplot-v2": " w26 w26 w26 w26 w26 w26"}
PICTURE = Image.linear_gradient("L").convert("RGB")


def shapes():
    encoder, decoder = "encoder.encoder.layer.0", "decoder.layer.0"
    attentions = (
        f"{encoder}.attention",
        *(f"{decoder}.{k}_attention.attention" for k in ("self", "encoder_decoder")),
    )
    mlps = f"{encoder}.mlp", f"{decoder}.mlp.DenseReluDense"
    matrices = [f"{name}.{part}" for name in attentions for part in ("query", "key", "value", "output")]
    matrices += [f"{name}.{part}" for name in mlps for part in ("wi_0", "wi_1", "wo")]
    norms = ["encoder.layernorm", "decoder.final_layer_norm"]
    norms += [f"{encoder}.pre_{part}_layer_norm" for part in ("attention", "mlp")]
    norms += [
        f"{decoder}.{part}.layer_norm" for part in ("self_attention", "encoder_decoder_attention", "mlp")
    ]
    weights = dict.fromkeys(matrices, (WIDTH, WIDTH)) | dict.fromkeys(norms, (WIDTH,))
    weights |= {
        "encoder.embeddings.patch_projection": (WIDTH, 768),
        "encoder.embeddings.row_embedder": (4096, WIDTH),
        "encoder.embeddings.column_embedder": (4096, WIDTH),
        "decoder.embed_tokens": (WORDS, WIDTH),
        "decoder.lm_head": (WORDS, WIDTH),
        f"{decoder}.self_attention.attention.relative_attention_bias": (32, 2),
    }
    bias = {"encoder.embeddings.patch_projection.bias": (WIDTH,)}
    return {f"{name}.weight": shape for name, shape in weights.items()} | bias


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "deplot"
    folder.mkdir()
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes().items()}
    save_file(weights, folder / "model.safetensors")
    vocabulary = [[f"▁w{index}", 0] for index in range(WORDS)]
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    return folder


@pytest.fixture
def builds(monkeypatch):
    calls, export = [], network.export
    monkeypatch.setattr(network, "export", lambda *args, **kw: calls.append(export(*args, **kw)))
    return calls


@pytest.fixture(params=OLDER_FORMATS)
def older(root, request):
    """A tiny network's entry, as the code of an older format wrote it."""
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(root)
    return next(root.glob("deplot-*/*"))


@pytest.fixture
def offline(monkeypatch):
    """No network, and nothing in the hub's cache. Holds an entry for each try to connect."""
    tries = []

    def download(*_, local_files_only, **__):
        tries.extend([] if local_files_only else ["connect"])
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    return tries


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """A hub on loopback that publishes the tiny network, for the hub's real client."""
    files = {name: (folder / name).read_bytes() for name in published.FILES}
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    hub = SimpleNamespace(files=files, sent=[], blobs=tmp_path / "hub/models--google--deplot/blobs")
    hub.weights = hub.blobs / digests["model.safetensors"]

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if (name := Path(self.path).name) not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", len(files[name]))
            self.send_header("ETag", digests[name])
            self.send_header("X-Repo-Commit", published.REVISION)
            return self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            if (name := Path(self.path).name) in files:
                hub.sent.append(name)
                self.wfile.write(files[name])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        here = {"endpoint": f"http://127.0.0.1:{server.server_port}", "cache_dir": tmp_path / "hub"}
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.hf_hub_download", partial(hf_hub_download, **here, token=False))
        monkeypatch.setattr(published, "FILES", digests)
        yield hub
        server.shutdown()


def first_tokens(model, count):
    return list(itertools.islice(model.tokens(PICTURE), count))


def leftovers(root):
    return [path for path in root.glob("*/*") if path.is_dir()]


def test_the_graphs_are_built_once_with_a_progress_bar(folder, builds, capsys):
    entry = cache.prepare(folder, int8=True)
    printed = capsys.readouterr()
    assert (printed.out, "100%" in printed.err) == ("", True)
    assert cache.prepare(folder, int8=True) == entry
    assert (len(builds), capsys.readouterr().err) == (1, "")
    assert entry.parent.name == "deplot-v3"


def test_first_uses_at_once_share_one_build(folder, builds):
    with ThreadPoolExecutor(4) as pool:
        entries = set(pool.map(lambda _: cache.prepare(folder, int8=True), range(4)))
    assert (len(entries), len(builds)) == (1, 1)


def test_an_interrupted_build_leaves_nothing(folder, root, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(network, "_decoder", interrupt)
    with pytest.raises(KeyboardInterrupt):
        cache.prepare(folder, int8=True)
    assert leftovers(root) == []


def test_what_a_killed_build_left_is_replaced(folder, root):
    entry = cache.prepare(folder, int8=True)
    entry.rename(entry.with_suffix(".partial"))
    assert [cache.prepare(folder, int8=True)] == leftovers(root) == [entry]


@pytest.mark.parametrize("name", ["decoder.weights", "encoder.onnx", "checksums.json"])
@pytest.mark.parametrize("lost", [True, False])
def test_a_damaged_entry_is_built_again(folder, name, lost):
    file = cache.prepare(folder, int8=True) / name
    content = file.read_bytes()
    file.unlink() if lost else file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    cache.prepare(folder, int8=True)
    assert file.read_bytes() == content


def test_other_weights_get_another_entry(folder):
    before = cache.prepare(folder, int8=True)
    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    assert cache.prepare(folder, int8=True) != before


def test_the_hub_is_asked_only_until_the_graphs_are_cached(folder, hub):
    cache.prepare(folder, int8=True)
    assert hub.sent == []
    entry = cache.prepare(None, int8=True)
    shutil.rmtree(hub.blobs.parent)
    assert cache.prepare(None, int8=True) == entry
    assert hub.sent == ["tokenizer.json", "model.safetensors"]


def test_weights_that_arrive_damaged_are_never_used_and_do_not_stick(hub, root):
    sound = hub.files["model.safetensors"]
    hub.files["model.safetensors"] = sound[:-4] + bytes(4)  # they would load
    with pytest.raises(ModelError, match="arrived damaged"):
        cache.prepare(None, int8=True)
    assert leftovers(root) == []
    hub.files["model.safetensors"] = sound
    assert [cache.prepare(None, int8=True)] == leftovers(root)
    assert hub.weights.read_bytes() == sound


def test_what_a_killed_download_left_is_removed(hub):
    hub.blobs.mkdir(parents=True)
    hub.weights.with_suffix(".1f2e3d4c.incomplete").write_bytes(b"half")
    published.download()
    assert {path.name for path in hub.blobs.iterdir()} == {*published.FILES.values()}


def test_an_older_format_reads_on_without_a_network(older, offline):
    assert cache.prepare(None, int8=True) == older
    assert offline == []
    assert "".join(token.text for token in first_tokens(Model(older), 6)) == OLDER_FORMATS[older.parent.name]


def test_an_older_format_gives_way_where_the_weights_are_at_hand(older, hub):
    published.download()
    assert cache.prepare(None, int8=True).parent.name == "deplot-v3"


def test_an_older_format_serves_where_no_other_can_be_written(older, root, offline):
    (root / "deplot-v3").write_text("a file in the way")
    assert cache.prepare(None, int8=True) == older


def test_a_damaged_entry_of_an_older_format_is_not_used(older, offline):
    (older / "decoder.weights").write_bytes(b"")
    with pytest.raises(ModelError, match="could not be downloaded"):
        cache.prepare(None, int8=True)


def test_the_weights_identity_needs_no_cache(folder, root):
    assert cache.identity(None) == published.REVISION != cache.identity(folder)
    assert not root.exists()


def test_a_failed_download_names_the_way_to_work_offline(offline):
    with pytest.raises(ModelError, match="CHARTPROOF_DEPLOT_FOLDER"):
        cache.prepare(None, int8=True)


def test_a_folder_without_the_weights_is_the_users_mistake(folder):
    (folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match=r"model\.safetensors cannot be read"):
        DePlot(folder).read(PICTURE)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_half_a_download_is_refused(folder, root, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(ModelError, match="damaged or are not DePlot's"):
        DePlot(folder).read(PICTURE)
    assert leftovers(root) == []


def test_another_models_weights_are_refused(folder):
    save_file({"embeddings": np.zeros(3, np.float32)}, folder / "model.safetensors")
    with pytest.raises(ModelError, match="damaged or are not DePlot's"):
        DePlot(folder).read(PICTURE)


def test_a_cache_that_cannot_be_written_names_its_setting(folder, root):
    root.write_text("a file in the way")
    with pytest.raises(ModelError, match="Set CHARTPROOF_CACHE_DIR"):
        DePlot(folder).read(PICTURE)


@pytest.mark.parametrize("int8", [False, True])
def test_guesses_save_steps_and_change_nothing(folder, monkeypatch, int8):
    tiny, steps = Model(cache.prepare(folder, int8=int8)), []

    class Guesser:
        """Knows the text, but for every fifth token."""

        def __init__(self, ids, hints):
            self.ahead = [
                (ids[piece] + 1) % WORDS if index % 5 == 4 else ids[piece]
                for index, piece in enumerate(hints)
            ]

        def follow(self, piece):
            self.ahead = self.ahead[1:]

        def draft(self):
            steps.append(1)
            return iter(self.ahead)

    monkeypatch.setattr(model, "Drafter", Guesser)
    plain = first_tokens(tiny, 20)
    assert len(steps) == len(plain) == 20
    guessed = list(itertools.islice(tiny.tokens(PICTURE, [token.text for token in plain]), 20))
    assert len(steps) == 20 + 4
    assert [token.text for token in guessed] == [token.text for token in plain]
    assert [t.probability for t in guessed] == pytest.approx(
        [t.probability for t in plain], abs=0.05 if int8 else 1e-4
    )


def test_a_gpu_provider_that_cannot_start_leaves_the_processor(monkeypatch):
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(runtime.library(), "get_available_providers", lambda: listed)
    with pytest.warns(UserWarning, match="CUDAExecutionProvider"):
        assert runtime.best_device() == "cpu"


def test_a_gpu_that_fails_leaves_the_processor_and_standard_output_alone(monkeypatch, capsys, caplog):
    onnxruntime = runtime.library()
    start = onnxruntime.InferenceSession._create_inference_session

    def fail_on_cuda(session, providers, *more):
        if "CUDAExecutionProvider" in providers:
            raise RuntimeError("CUDA failure 35: the driver is too old")
        start(session, providers, *more)

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime.InferenceSession, "_create_inference_session", fail_on_cuda)
    assert (runtime.best_device(), capsys.readouterr().out) == ("cpu", "")
    assert "the driver is too old" in caplog.text


def test_a_lack_of_memory_is_a_models_failure(folder, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(model, "to_patches", exhaust)
    with pytest.raises(ModelError, match=r"DePlot could not run \(MemoryError\)"):
        DePlot(folder).read(PICTURE)


def test_threads_share_one_model_and_each_gets_its_own_reading(folder, builds, monkeypatch):
    monkeypatch.setattr(model, "MAX_TOKENS", 16)
    pictures = [PICTURE, PICTURE.rotate(90)]
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda picture: model.load(folder).transcribe(picture), pictures * 2))
    assert readings[0] != readings[1]
    assert (readings[:2], len(builds)) == (readings[2:], 1)


def test_the_integer_graphs_follow_the_fp32_ones(folder):
    exact, rounded = (first_tokens(Model(cache.prepare(folder, int8=int8)), 3) for int8 in (False, True))
    assert len(exact) == 3
    assert [token.text for token in rounded] == [token.text for token in exact]
    assert [t.probability for t in rounded] == pytest.approx([t.probability for t in exact], abs=0.05)


@pytest.mark.parametrize("colour", ["white", "black", "teal"])
def test_a_blank_image_is_refused_before_any_model_is_loaded(tmp_path, colour):
    with pytest.raises(InputError, match="blank"):
        DePlot(tmp_path / "no model here").read(Image.new("RGB", (300, 200), colour))


@pytest.mark.parametrize("size", [(1, 1), (800, 500), (5000, 3000), (200_000, 1), (1, 200_000)])
def test_any_shape_fits_the_encoder(size):
    inputs = to_patches(Image.new("RGB", size, "teal"))
    assert 1500 < len(inputs["rows"]) == inputs["pixels"].shape[1] <= 2048
    assert np.isfinite(inputs["pixels"]).all()
