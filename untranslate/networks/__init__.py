"""The editor's and the check's networks, run on NumPy and ONNX Runtime so that rewriting needs no PyTorch."""
