"""Safetensors to GGUF, one tensor at a time and without torch."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
import numpy as np
from gguf import GGMLQuantizationType as Quant
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

FILE_TYPES = {"Q4_0": gguf.LlamaFileType.MOSTLY_Q4_0, "Q8_0": gguf.LlamaFileType.MOSTLY_Q8_0}
SETTINGS_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_EMBEDDINGS = ("token_embd.weight", "output.weight")


class Unsupported(Exception):
    """The message completes "it can't be used, as ..."."""


@dataclass(frozen=True)
class Model:
    name: str
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    pre_tokenizer: str
    chat_template: str
    heads: int
    key_heads: int


def read_model(name: str, settings: Mapping[str, bytes]) -> Model:
    """Judge from the small files alone whether the weights are worth downloading."""
    try:
        config = json.loads(settings["config.json"])
        if (kind := config.get("model_type")) not in ARCHITECTURES:
            raise Unsupported(f"its architecture is {kind} and only {', '.join(ARCHITECTURES)} are converted")
        architecture = ARCHITECTURES[kind]
        rope = config.get("rope_parameters") or {}
        extras = ("rope_scaling", "quantization_config", "attention_bias", "mlp_bias")
        if any(config.get(extra) for extra in extras) or rope.get("rope_type", "default") != "default":
            raise Unsupported(f"it is a variant of {kind} that is not converted")
        tokenizer = json.loads(settings["tokenizer.json"])
        splitter = tokenizer.get("pre_tokenizer") or {}
        steps = tuple(step.get("type", "") for step in splitter.get("pretokenizers", [splitter]))
        if tokenizer["model"]["type"] != "BPE" or steps not in architecture.pre_tokenizers:
            raise Unsupported("its tokenizer is of a kind that is not converted")
        template = json.loads(settings["tokenizer_config.json"]).get("chat_template")
        template = settings.get("chat_template.jinja", b"").decode() or template
        heads = int(config["num_attention_heads"])
        key_heads = int(config.get("num_key_value_heads") or heads)
    except (KeyError, ValueError, AttributeError, TypeError) as error:
        raise Unsupported("its configuration or tokenizer files are missing or unreadable") from error
    if not isinstance(template, str):
        raise Unsupported("it has no chat template")
    pre_tokenizer, template = architecture.pre_tokenizers[steps], architecture.chat_template(template)
    return Model(name, rope | config, tokenizer, pre_tokenizer, template, heads, key_heads)


def write_gguf(model: Model, shards: list[Path], target: Path, quantisation: str) -> Iterator[float]:
    """Gives the share that is done, after each tensor."""
    try:
        with ExitStack() as stack:
            writer = stack.enter_context(closing(gguf.GGUFWriter(target, model.config["model_type"])))
            _add_shape(writer, model, quantisation)
            _add_tokenizer(writer, model)
            files = [stack.enter_context(safe_open(shard, "numpy")) for shard in shards]
            yield from _write_tensors(writer, model, files, Quant[quantisation])
    except (SafetensorError, KeyError, ValueError, TypeError, IndexError) as error:
        raise Unsupported("its weights can't be read or don't fit its configuration") from error
    with target.open("rb+") as file:
        os.fsync(file.fileno())


def _add_shape(writer: gguf.GGUFWriter, model: Model, quantisation: str) -> None:
    config = model.config
    head_size = config.get("head_dim") or config["hidden_size"] // model.heads
    writer.add_name(model.name)
    writer.add_file_type(FILE_TYPES[quantisation])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(model.heads)
    writer.add_head_count_kv(model.key_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    for key, setting in ARCHITECTURES[config["model_type"]].scales.items():
        writer.add_float32(f"{writer.arch}.{key}", config[setting])


def _add_tokenizer(writer: gguf.GGUFWriter, model: Model) -> None:
    tokens = [f"[PAD{index}]" for index in range(model.config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for token, index in model.tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = token, gguf.TokenType.NORMAL
    for added in model.tokenizer.get("added_tokens", []):
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    merges = model.tokenizer["model"]["merges"]
    end = model.config["eos_token_id"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(model.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    if (start := model.config.get("bos_token_id")) is not None:
        writer.add_bos_token_id(start)
    writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
    writer.add_add_bos_token(False)
    writer.add_chat_template(model.chat_template)


def _write_tensors(writer: gguf.GGUFWriter, model: Model, files: list[Any], quant: Quant) -> Iterator[float]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model.config["num_hidden_layers"])
    plan = []
    for file in files:
        for key in file.keys():  # noqa: SIM118 - not a dict
            if key.endswith("inv_freq"):
                continue
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None:
                raise Unsupported(f"its tensor {key} is not part of its architecture")
            shape = file.get_slice(key).get_shape()
            kind = Quant.Q8_0 if name in _EMBEDDINGS else quant
            if len(shape) == 1 or shape[-1] % gguf.GGML_QUANT_SIZES[kind][0]:
                kind = Quant.F32
            size = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)
            plan.append((file, key, name, kind))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (file, key, name, kind) in enumerate(plan, 1):
        values = file.get_tensor(key).astype(np.float32)
        if name.endswith("attn_q.weight"):
            values = _interleave(values, model.heads)
        elif name.endswith("attn_k.weight"):
            values = _interleave(values, model.key_heads)
        writer.write_tensor_data(gguf.quantize(values, kind))
        yield done / len(plan)


def _interleave(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The hub's layout rotates a head's two halves against each other; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


@dataclass(frozen=True)
class Architecture:
    pre_tokenizers: Mapping[tuple[str, ...], str]
    """llama.cpp has its own code for each way of splitting text, and knows them by name."""
    scales: Mapping[str, str] = field(default_factory=dict)
    """GGUF's keys for multipliers in the model's configuration."""
    turn: str = ""
    """A message in the model's chat format. Without one, the maker's template is used."""
    reply: str = ""
    """What opens the model's reply."""

    def chat_template(self, makers: str) -> str:
        """These makers' templates add lines of date and identity, which cost seconds on every call."""
        if not self.turn:
            return makers
        turn = self.turn.format(role="{{ message['role'] }}", content="{{ message['content'] }}")
        return (
            f"{{% for message in messages %}}{turn}{{% endfor %}}"
            f"{{% if add_generation_prompt %}}{self.reply}{{% endif %}}"
        )


ARCHITECTURES = {
    "llama": Architecture({("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}),
    "granite": Architecture(
        {("ByteLevel",): "refact"},
        scales={
            "attention.scale": "attention_multiplier",
            "embedding_scale": "embedding_multiplier",
            "residual_scale": "residual_multiplier",
            "logit_scale": "logits_scaling",
        },
        turn="<|start_of_role|>{role}<|end_of_role|>{content}<|end_of_text|>\n",
        reply="<|start_of_role|>assistant<|end_of_role|>",
    ),
    "smollm3": Architecture(
        {("Split", "ByteLevel"): "smaug-bpe"},
        turn="<|im_start|>{role}\n{content}<|im_end|>\n",
        reply="<|im_start|>assistant\n<think>\n\n</think>\n",  # an empty thought, or it thinks aloud
    ),
}
