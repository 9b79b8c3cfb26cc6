"""Usage: to_gguf.py FOLDER FILE

Rewrites a SmolLM2 or SmolLM3 checkpoint (bfloat16 safetensors) as an 8-bit GGUF for llama.cpp.
llama.cpp's own converter is not in its package, and needs PyTorch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy


def weights(file: Path) -> Iterator[tuple[str, numpy.ndarray]]:
    raw = numpy.memmap(file, mode="r")
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16", entry
            first, end = entry["data_offsets"]
            halves = raw[start + first : start + end].view("<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def interleaved(matrix: numpy.ndarray, heads: int) -> numpy.ndarray:
    """llama.cpp rotates neighbouring rows together, where the checkpoint pairs the halves of a head."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


folder, output = map(Path, sys.argv[1:])
config = json.loads((folder / "config.json").read_bytes())
tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(output, config["model_type"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
vocabulary = tokenizer["model"]["vocab"] | special
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("llama-bpe" if config["model_type"] == "smollm3" else "smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in tokens])
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in (weight for file in sorted(folder.glob("*.safetensors")) for weight in weights(file)):
    if count := heads.get(name.split(".")[-2]):
        tensor = interleaved(tensor, count)
    kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
