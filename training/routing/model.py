"""The embedding model with low-rank additions to its dense layers. `crates/services/meanings` runs the same."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import BertWordPieceTokenizer
from torch import Tensor, nn
from torch.nn import functional

RANK = 16
HEADS = 12
LAYERS = 6
MOST_TOKENS = 96
DROPOUT = 0.05
DENSE = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Adapted:
    def __init__(self, folder: Path) -> None:
        self.base = load_file(folder / "model.safetensors")
        self.tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"))
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self.learned: dict[str, Tensor] = {}
        for name in (f"encoder.layer.{layer}.{part}" for layer in range(LAYERS) for part in DENSE):
            outputs, inputs = self.base[f"{name}.weight"].shape
            self.learned[f"{name}.down"] = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
            self.learned[f"{name}.up"] = nn.Parameter(torch.zeros(outputs, RANK))

    def dense(self, state: Tensor, name: str) -> Tensor:
        added = state @ self.learned[f"{name}.down"].T @ self.learned[f"{name}.up"].T
        return functional.linear(state, self.base[f"{name}.weight"], self.base[f"{name}.bias"]) + added

    def norm(self, state: Tensor, name: str) -> Tensor:
        scale, bias = self.base[f"{name}.LayerNorm.weight"], self.base[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(state, scale.shape, scale, bias, 1e-12)

    def embed(self, texts: list[str]) -> Tensor:
        """A vector of length 1 for each text. Only attention is padded, since padding would double the work."""
        ids = [self.tokenizer.encode(text.replace("_", " ")).ids for text in texts]
        lengths = torch.tensor([len(own) for own in ids])
        is_token = torch.arange(int(lengths.max())) < lengths[:, None]

        def padded(state: Tensor) -> Tensor:
            return state.new_zeros(*is_token.shape, state.shape[1]).index_put((is_token,), state)

        state = (
            self.base["embeddings.word_embeddings.weight"][[token for own in ids for token in own]]
            + self.base["embeddings.position_embeddings.weight"][is_token.nonzero()[:, 1]]
            + self.base["embeddings.token_type_embeddings.weight"][0]
        )
        state = functional.dropout(self.norm(state, "embeddings"), DROPOUT)
        for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
            query, key, value = (
                padded(self.dense(state, f"{name}.{part}")).unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in DENSE[:3]
            )
            attended = functional.scaled_dot_product_attention(query, key, value, is_token[:, None, None])
            merged = self.dense(attended.transpose(1, 2).flatten(2)[is_token], f"{name}.{DENSE[3]}")
            state = self.norm(merged + state, f"{name}.attention.output")
            wide = functional.gelu(self.dense(state, f"{name}.{DENSE[4]}"))
            state = self.norm(self.dense(wide, f"{name}.{DENSE[5]}") + state, f"{name}.output")
        return functional.normalize(padded(state).sum(1))
