"""For gpu_check.sh: both of mining's FAISS indexes must find the neighbours that were planted."""

import sys

import faiss
import numpy as np
import torch

from untranslate.mining.neighbours import faiss_index

rng = np.random.default_rng(1)
candidates = rng.standard_normal((10_000, 64), np.float32)
queries = candidates[:500] + 0.2 * rng.standard_normal((500, 64), np.float32)
for vectors in (candidates, queries):
    faiss.normalize_L2(vectors)

on_gpu = torch.cuda.is_available() and faiss.get_num_gpus() > 0
for name, exact in (("exact", True), ("clustered", False)):
    found = faiss_index(candidates, exact=exact, on_gpu=on_gpu).search(queries, 20)[1][:, 0]
    share = np.mean(found == np.arange(len(queries)))
    result = f"FAISS's {name} search on {'cuda' if on_gpu else 'cpu'}: {share:.1%} of neighbours found"
    if share < 0.98:
        sys.exit(f"FAILED: {result}")
    print(f"ok: {result}")
if not on_gpu:
    print("not checked: faiss-gpu, which is not installed or sees no GPU")
