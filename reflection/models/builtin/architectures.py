"""The architectures that are converted, and how each differs from llama."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
