"""Downloading and converting, against a hub on loopback."""

import asyncio
import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import httpx2
import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants

from reflection.errors import ModelError
from reflection.models.builtin import connect, describe
from reflection.models.builtin.fetch import Fetch, choose_gguf
from reflection.models.builtin.hub import HubFile
from reflection.models.builtin.source import DEFAULT_SOURCE, READY_MADE, cache, parse
from tests.support.small_model import start

pytestmark = pytest.mark.usefixtures("retire_server")

REPOSITORY = "acme/tiny"
WEIGHTS = "model.safetensors"


def tiny_llama():
    """A whole repository, and its tensors: one layer of random weights."""
    shapes = {"embed_tokens": (258, 64), "norm": (64,)}
    shapes |= {f"layers.0.self_attn.{name}_proj": (64 if name in "qo" else 32, 64) for name in "qkvo"}
    shapes |= {f"layers.0.mlp.{name}_proj": (64, 64) for name in ("gate", "up", "down")}
    shapes |= {f"layers.0.{name}_layernorm": (64,) for name in ("input", "post_attention")}
    random = np.random.default_rng(0)
    tensors = {
        f"model.{k}.weight": random.normal(size=v).astype(ml_dtypes.bfloat16) for k, v in shapes.items()
    }
    config = {"model_type": "llama", "hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 512}
    config |= {"vocab_size": 258, "rms_norm_eps": 1e-5, "bos_token_id": 257, "eos_token_id": 257}
    vocabulary = {token: index for index, token in enumerate([*map(chr, range(33, 289)), "ab"])}
    tokenizer = {
        "pre_tokenizer": {"type": "ByteLevel"},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": [["a", "b"]]},
        "added_tokens": [{"id": 257, "content": "<|im_end|>", "special": True}],
    }
    template = {"chat_template": "{% for m in messages %}{{ m['content'] }}{% endfor %}"}
    settings = {"config.json": config, "tokenizer.json": tokenizer, "tokenizer_config.json": template}
    files = {name: json.dumps(value).encode() for name, value in settings.items()}
    return files | {WEIGHTS: safetensors.numpy.save(tensors)}, tensors


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if hub.silent:
            hub.closing.wait()
        elif hub.limited and hub.limited in self.path:
            self.reply(429, b"")
        elif self.path.startswith(f"/api/models/{hub.name}/tree/"):
            digests = {name: hashlib.sha256(data).hexdigest() for name, data in hub.files.items()}
            listing = [
                {"type": "file", "path": name, "oid": oid, "lfs": {"oid": oid}}
                | {"size": hub.claimed_sizes.get(name, len(hub.files[name]))}
                for name, oid in digests.items()
            ]
            self.reply(200, json.dumps(listing).encode())
        elif self.path.startswith(f"/{hub.name}/resolve/main/"):
            self.send_file(self.path.partition("/main/")[2])
        else:
            self.reply(404, b"")

    def send_file(self, name):
        hub, offset, fault = self.server, 0, None
        if name.endswith((".safetensors", ".gguf")):
            offset = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-"))
            hub.offsets.append(offset)
            fault = hub.faults.pop(0) if hub.faults else None
        offset = 0 if fault == "no ranges" else offset
        body = hub.files[name][offset:]
        body = bytes(len(body)) if fault == "damage" else body
        self.reply(503 if fault == "down" else 206 if offset else 200, body, fault in ("cut", "stall"))
        if fault == "stall":
            hub.closing.wait()

    def reply(self, status, body, cut=False):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[:20_000] if cut else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.tensors = tiny_llama()
        server.name = REPOSITORY
        server.faults, server.offsets, server.claimed_sizes = [], [], {}
        server.silent, server.limited, server.closing = False, None, threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        # This process read those two when it imported the hub's package.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("REFLECTION_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def fetch(source):
    """In this process, and with no server."""
    Fetch(parse(source)).run()


def together(count):
    async def connect_all():
        calls = [connect(REPOSITORY, lambda *_: None) for _ in range(count)]
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(connect_all())


def test_safetensors_are_converted_once_and_not_kept(hub, monkeypatch, tmp_path):
    first, *others = together(4)
    assert first.base_url.endswith("/v1") and others == [first] * 3
    assert hub.offsets == [0]
    assert not list(cache().rglob("*.safetensors"))

    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(parse(REPOSITORY).weights()).tensors}
    keys = tensors["blk.0.attn_k.weight"]
    assert keys.tensor_type.name == "Q8_0"
    paired_rows = [row + half for row in range(16) for half in (0, 16)]
    expected = hub.tensors["model.layers.0.self_attn.k_proj.weight"].astype(np.float32)[paired_rows]
    assert np.allclose(gguf.dequantize(keys.data, keys.tensor_type), expected, atol=0.03)

    hub.silent = True
    assert start(REPOSITORY) == first


def test_four_bit_weights_keep_eight_bit_embeddings(hub):
    fetch(f"{REPOSITORY}:q4_0")
    reader = gguf.GGUFReader(parse(f"{REPOSITORY}:Q4_0").weights())
    kinds = {tensor.name: tensor.tensor_type.name for tensor in reader.tensors}
    assert (kinds["token_embd.weight"], kinds["blk.0.ffn_up.weight"]) == ("Q8_0", "Q4_0")


@pytest.mark.parametrize(
    ("faults", "offsets"),
    [
        (["cut"] * 4, [0, 20_000, 40_000, 60_000, 80_000]),
        (["cut", "no ranges"], [0, 20_000]),
        (["cut", "damage"], [0, 20_000, 0]),
    ],
)
def test_a_broken_download_resumes_or_restarts(hub, faults, offsets):
    hub.faults = faults
    fetch(REPOSITORY)
    assert hub.offsets == offsets


def test_a_failure_is_shared_and_the_next_try_resumes(hub):
    hub.faults = ["cut", "down", "down", "down"]
    assert all("keeps breaking off" in str(error) for error in together(3))
    assert not describe(REPOSITORY).ready
    fetch(REPOSITORY)
    assert hub.offsets == [0, *[20_000] * 4]


@pytest.mark.parametrize("limited", ["/tree/", "/resolve/"])
def test_the_hubs_rate_limit_is_named(hub, limited):
    hub.limited = limited
    with pytest.raises(ModelError, match=r"limiting the rate.*HF_TOKEN"):
        fetch(REPOSITORY)


def test_a_waiting_caller_takes_over_from_a_cancelled_one(hub):
    hub.faults = ["stall"]
    progress = []

    async def cancel_the_first():
        first = asyncio.create_task(connect(REPOSITORY, lambda *_: None))
        second = asyncio.create_task(connect(REPOSITORY, lambda *step: progress.append(step)))
        async with asyncio.timeout(60):
            while not any(text.startswith("Downloading tiny: ") and done > 0 for text, done in progress):
                await asyncio.sleep(0.05)
            first.cancel()
            await second

    asyncio.run(cancel_the_first())
    assert len(hub.offsets) == 2 and hub.offsets[1] > 0


def test_a_half_made_conversion_is_made_again(hub):
    result = parse(REPOSITORY).beside("partial") / "result"
    result.mkdir(parents=True)
    (result / "a-half.gguf").write_bytes(b"GGUF")
    assert not describe(REPOSITORY).ready
    fetch(REPOSITORY)
    assert [path.name for path in parse(REPOSITORY).folder.iterdir()] == ["tiny-Q8_0.gguf"]


def test_a_gguf_repository_is_used_as_it_is(hub):
    fetch(REPOSITORY)
    weights = parse(REPOSITORY).weights().read_bytes()
    hub.files = {"tiny-Q2_K.gguf": b"GGUF", "more/tiny-Q5_0.gguf": weights}
    fetch(f"{REPOSITORY}:Q5_0")
    assert parse(f"{REPOSITORY}:Q5_0").weights().read_bytes() == weights
    with pytest.raises(ModelError, match=r"no GGUF file that matches Q3_K.*tiny-Q2_K\.gguf"):
        fetch(f"{REPOSITORY}:Q3_K")


@pytest.mark.parametrize(
    ("variant", "chosen"),
    [
        (None, ["m-q4_k_m-00001-of-00002.gguf", "m-q4_k_m-00002-of-00002.gguf"]),
        ("f16", ["m.F16.gguf"]),
        ("Q4_0", ["m-Q4_0.gguf"]),
        ("m-Q4_0_8_8.gguf", ["m-Q4_0_8_8.gguf"]),
        ("Q4", []),
    ],
)
def test_choosing_a_quantisation(variant, chosen):
    names = ["mmproj-f16.gguf", "m-bf16.gguf", "m.F16.gguf", "m-Q4_0_8_8.gguf", "m-Q4_0.gguf"]
    names += ["m-q4_k_m-00001-of-00002.gguf", "m-q4_k_m-00002-of-00002.gguf"]
    files = [HubFile(REPOSITORY, name, 1, name, None) for name in names]
    assert [file.path for file in choose_gguf(files, variant)] == chosen


@pytest.mark.parametrize(
    ("source", "changes", "cause"),
    [
        ("acme/unknown", {}, "no repository acme/unknown"),
        (f"{REPOSITORY}:Q2_K", {}, "Q4_0 or Q8_0"),
        (REPOSITORY, {"config.json": b'{"model_type": "bert"}'}, "architecture is bert"),
        (REPOSITORY, {"tokenizer.json": b'{"model": {"type": "Unigram"}}'}, "its tokenizer"),
        (REPOSITORY, {"tokenizer_config.json": b"{}"}, "no chat template"),
        (REPOSITORY, {"config.json": b"<html>"}, "unreadable"),
    ],
)
def test_what_cannot_work_is_refused_before_the_download(hub, source, changes, cause):
    hub.files |= changes
    with pytest.raises(ModelError, match=f"{cause}.*endpoint") as error:
        fetch(source)
    assert error.value.setup and not hub.offsets


def test_too_little_disk_is_said_before_the_download(hub):
    hub.claimed_sizes[WEIGHTS] = 10**18
    with pytest.raises(ModelError, match=r"GB of disk space.*REFLECTION_CACHE"):
        fetch(REPOSITORY)
    assert not hub.offsets


def test_a_silent_hub_does_not_hang(hub, monkeypatch):
    hub.silent = True
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.2)
    with pytest.raises(ModelError, match=r"can't be reached.*endpoint"):
        fetch(REPOSITORY)


@pytest.mark.real_model
def test_the_makers_own_gguf_is_taken_and_run_with_our_template(hub, monkeypatch, tmp_path):
    """The hub is a mock, and the file is a real GGUF: the one that converting the mock's weights gives."""
    fetch(REPOSITORY)
    weights = parse(REPOSITORY).weights().read_bytes()
    hub.name, hub.files = READY_MADE[DEFAULT_SOURCE][0], {"m-Q2_K.gguf": b"GGUF", "m-Q4_0.gguf": weights}
    connection = start(DEFAULT_SOURCE)
    assert parse(DEFAULT_SOURCE).weights().read_bytes() == weights
    prompt = httpx2.post(
        connection.base_url.replace("/v1", "/apply-template"),
        json={"messages": [{"role": "user", "content": "Hi"}]},
        headers={"Authorization": f"Bearer {connection.api_key}"},
        trust_env=False,
    ).json()["prompt"]
    assert prompt.startswith("<|start_of_role|>user<|end_of_role|>Hi<|end_of_text|>")


def test_a_mirror_without_that_gguf_is_converted_from(hub):
    hub.name = DEFAULT_SOURCE
    fetch(DEFAULT_SOURCE)
    assert [file.name for file in parse(DEFAULT_SOURCE).folder.iterdir()] == [
        "granite-3.3-2b-instruct-Q8_0.gguf"
    ]
