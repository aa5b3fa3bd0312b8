"""The four windows that model the recency effect (saliency paper, section 2)."""

from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Floats

Shape = Literal["rectangular", "gaussian", "exponential", "inverse"]


class Window(NamedTuple):
    shape: Shape
    parameter: float  # the paper's k, σ, T or d

    def weigh(self, dist: Floats) -> Floats:
        """W(dist), where dist = (i + 1) − j is 1 for a mention in the current utterance.

        >>> Window("inverse", 1).weigh(np.array([1.0, 2.0, 4.0])).tolist()
        [1.0, 0.5, 0.25]
        """
        if self.shape == "rectangular":
            return (dist <= self.parameter).astype(float)
        if self.shape == "gaussian":
            return np.asarray(np.exp(-(dist**2) / self.parameter**2))
        if self.shape == "exponential":
            return np.asarray(np.exp(-dist / self.parameter))
        return dist**-self.parameter
