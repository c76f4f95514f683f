"""Writes a network with Fourier features as TorchScript, for training.module. `train --check` names the two sizes."""

import argparse
import math

import torch


class FourierNetwork(torch.nn.Module):  # type: ignore[misc]
    """A perceptron on x, sin(2 pi B x) and cos(2 pi B x), with a fixed random B (Tancik et al. 2020, arXiv:2006.10739).

    The layers and their first weights are as in lamina's default for the thermal surrogate."""

    def __init__(self, inputs: int, outputs: int, scale: float, frequencies: int = 32, width: int = 64, depth: int = 4) -> None:
        super().__init__()
        # The inputs have a variance of 1, so the phases' spread does not grow with their number.
        self.register_buffer("wave_numbers", 2 * math.pi * scale / math.sqrt(inputs) * torch.randn(inputs, frequencies))
        self.layers = torch.nn.Sequential()
        for size in [inputs + 2 * frequencies] + (depth - 1) * [width]:
            self.layers.append(torch.nn.Linear(size, width)).append(torch.nn.SiLU())
        self.layers.append(torch.nn.Linear(width, outputs))
        for layer in self.layers[::2]:
            torch.nn.init.kaiming_uniform_(layer.weight)
            torch.nn.init.zeros_(layer.bias)
        torch.nn.init.zeros_(self.layers[-1].weight)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        phases = x @ self.wave_numbers
        return self.layers(torch.cat([x, phases.sin(), phases.cos()], 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=int)
    parser.add_argument("outputs", type=int)
    parser.add_argument("file")
    parser.add_argument("--scale", type=float, default=0.3, help="the typical frequency, in cycles per standard deviation of the inputs")
    arguments = parser.parse_args()
    torch.manual_seed(1)
    torch.jit.script(FourierNetwork(arguments.inputs, arguments.outputs, arguments.scale)).save(arguments.file)
