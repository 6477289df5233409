"""What the tagger and the inflector share: layers, the training loop, calibration."""

import os

# PyTorch keeps a compiled kernel for each of the last 1,024 tensor shapes, so memory would grow with a long file.
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
# Large tensors then take huge pages on Linux. Touching small ones was a third of the first batch's time.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
