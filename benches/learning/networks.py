"""Seta's networks in PyTorch, for the peers."""

from itertools import pairwise

from cases import Settings
from torch import nn

ACTIVATIONS = {"tanh": nn.Tanh, "relu": nn.ReLU}


def trunk(inputs: int, settings: Settings) -> nn.Sequential:
    layers: list[nn.Module] = []
    for widths in pairwise((inputs, *settings.hidden)):
        layers += [nn.Linear(*widths), ACTIVATIONS[settings.activation]()]
    return nn.Sequential(*layers)
