"""SmolLM2-135M-Instruct, from its publisher's weights, in the file format that llama.cpp reads."""

import json
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_JSON_FILES = "config.json", "tokenizer.json", "tokenizer_config.json"


def write_gguf(path):
    folder = Path(snapshot_download(MODEL, allow_patterns=[*_JSON_FILES, "model.safetensors"]))
    config, tokenizer, _ = (json.loads((folder / name).read_bytes()) for name in _JSON_FILES)
    writer = gguf.GGUFWriter(path, "llama")
    _add_sizes(writer, config)
    _add_vocabulary(writer, tokenizer)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    _add_weights(writer, folder / "model.safetensors", config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _add_sizes(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer, tokenizer):
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    sorts = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([sorts[token in special] for token in tokens])


def _add_weights(writer, path, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    small = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in safetensors.deserialize(path.read_bytes()):
        bfloats = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (bfloats.astype(np.uint32) << 16).view(np.float32)
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, not halves.
            halves = weights.reshape(-1, 2, half_head, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, small), raw_dtype=small)
