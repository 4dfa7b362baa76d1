"""Muon, an optimiser for matrices that gives every direction of the momentum an equal step.

It learns the rare kinds of lines that Adam leaves for last. PyTorch has its own, but that works in
bfloat16, which on most processors takes as long as the rest of a training step.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.95
# The odd polynomial that, applied this often, brings each singular value near 1.
_POLYNOMIAL = 3.4445, -4.775, 2.0315
_ITERATIONS = 5
_ADAM_STEP = 0.2  # The root mean square of Adam's steps. Matching it lets both share a rate.


class Muon:
    def __init__(self, matrices: Sequence[Tensor], decay: float) -> None:
        self._moments = {matrix: torch.zeros_like(matrix) for matrix in matrices}
        self._decay = decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, moment in self._moments.items():
            assert matrix.grad is not None
            moment.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonalise(matrix.grad.lerp(moment, _MOMENTUM))
            length = rate * _ADAM_STEP * max(matrix.shape) ** 0.5
            matrix.mul_(1 - rate * self._decay).sub_(direction, alpha=length)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Newton and Schulz's iteration."""
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        square = matrix @ matrix.T
        matrix = linear * matrix + (cubic * square + quintic * square @ square) @ matrix
    return matrix
