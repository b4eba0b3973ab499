"""Run as a script with sentence-transformers: answers each line of texts, in JSON, with their vectors."""

import json
import sys

import torch
from sentence_transformers import SentenceTransformer


def main() -> None:
    # Half the precision is faster where the processor has it, and slower elsewhere.
    native = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    model = SentenceTransformer(sys.argv[1], device="cpu").to(torch.bfloat16 if native else torch.float32)
    model.max_seq_length = int(sys.argv[2])
    for line in sys.stdin:
        vectors = model.encode(json.loads(line), batch_size=64, convert_to_tensor=True).float()
        print(torch.nn.functional.normalize(vectors).numpy().tobytes().hex(), flush=True)


if __name__ == "__main__":
    main()
