"""What the tagger and the inflector share: layers, the training loop, calibration."""

import os

# PyTorch keeps a compiled kernel for each of the last 1,024 tensor shapes, so memory would grow with a long file.
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
