"""Weights as small whole numbers with a scale for each row, and the files that hold them.

A matrix `name` is stored as `name` (int8) and `name.scale`. What training adds to it is stored apart, as
the factors `name.down` and `name.up`, so that a retrained model shares its large files with the old one.
"""

import zlib
from pathlib import Path

import numpy as np
import safetensors.numpy

from untranslate.errors import UserError

Weights = dict[str, np.ndarray]

# Processors without VNNI add two products of bytes in 16 bits, which larger weights would overflow.
LARGEST = 63
SUFFIX = ".safetensors.gz"
_GZIP = 31


def quantise(name: str, matrix: np.ndarray, step: float | np.ndarray = 0.0) -> Weights:
    """Round each row to multiples of `step` standard deviations. 0.3 compresses to 3.8 bits a weight."""
    scale = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) / LARGEST
    if np.any(step):
        scale = np.maximum(scale, step * matrix.std(axis=1))
    scale = np.maximum(scale, 1e-12).astype(np.float32)
    levels = matrix / scale[:, None]
    return {name: np.rint(levels, out=levels).astype(np.int8, order="C"), f"{name}.scale": scale}


def restore(weights: Weights, name: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Some rows of a matrix as floats, with its mean and what training added."""
    matrix = weights[name][rows] * weights[f"{name}.scale"][rows][..., None]
    if f"{name}.mean" in weights:
        matrix += weights[f"{name}.mean"]
    if f"{name}.up" in weights:
        matrix += restore(weights, f"{name}.up").T[rows] @ restore(weights, f"{name}.down")
    return matrix


def save_weights(path: Path, weights: Weights) -> None:
    # Weights hold no repeats, and looking for some makes the file a tenth larger.
    packer = zlib.compressobj(wbits=_GZIP, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    path.write_bytes(packer.compress(safetensors.numpy.save(weights)) + packer.flush())


def load_weights(path: Path) -> Weights:
    try:
        return safetensors.numpy.load(zlib.decompress(path.read_bytes(), _GZIP))
    except (zlib.error, safetensors.SafetensorError):
        raise UserError(f"{path} is damaged") from None
