"""Fits the network with PyTorch, on a loss that is part cross-entropy and part page-level F1."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.content.muon import Muon
from smallprint_scope.learned._arrays import Array, prefix_sums
from smallprint_scope.learned._network import Layer, Network, Round
from smallprint_scope.learned._units import HEARD, NEIGHBOURHOODS, Neighbourhoods

# Most lines are plainly menus or prose, so a step sees only some runs of them, in half the time.
_RUN = 12  # lines
_LEAST_CHANCE = 0.2
_WARM_UP = 50  # steps
_MEMORY = 0.15  # The share of the steps so far that the mean of the weights mostly comes from.
_TRUSTED_AFTER = 1 / 3  # of the steps. Until then, the mean has less say in the labels.
_LAST_RATE = 0.15  # of the first. Averaging does the rest of the settling.


class Settings(NamedTuple):
    width: int = 64
    message: int = 8
    rounds: int = 2
    epochs: int = 18
    pages_a_step: int = 24
    rate: float = 7e-3
    decay: float = 0.3
    dropout: float = 0.2
    """The share of features that are hidden from a whole page, at each showing of it."""
    inner_dropout: float = 0.25
    """The same for the first and the last state. It makes runs differ less from each other."""
    f1_weight: float = 0.5
    seed: int = 0


class Rows(NamedTuple):
    """One page's lines."""

    features: Array
    around: Neighbourhoods
    labels: Array
    weights: Array
    showings: float
    """How often an epoch shows the page, on average."""
    doubts: Array
    """How wrong the first stage is about each line, from 0 to 1."""
    budget: int
    """About how many lines a step sees."""
    noise: float
    """How far the labels give way to what the mean of the recent weights says."""


class _Drawn(NamedTuple):
    """Some of a page's lines. Each stands for `counts` lines of the page."""

    features: Array
    order: Array
    edges: Array
    labels: Array
    weights: Array
    counts: Array
    noise: Array


class _Round(nn.Module):
    def __init__(self, width: int, message: int) -> None:
        super().__init__()
        self.send, self.own = nn.Linear(width, message), nn.Linear(width, width)
        self.hear = nn.Linear(message * len(NEIGHBOURHOODS[HEARD]), width)

    def forward(
        self, states: Tensor, counts: Tensor, order: Tensor, edges: Tensor, shares: Tensor
    ) -> Tensor:
        messages = (self.send(states) * counts).index_select(0, order)
        sums = nn.functional.pad(messages.cumsum(0), (0, 0, 1, 0))
        means = (sums.index_select(0, edges[1]) - sums.index_select(0, edges[0])) * shares
        return states + torch.relu(self.hear(means.view(len(states), -1)) + self.own(states))


class _Network(nn.Module):
    """The twin of the `Network` that runs on numpy."""

    def __init__(self, features: int, settings: Settings) -> None:
        super().__init__()
        self.first = nn.Linear(features, settings.width)
        self.rounds = nn.ModuleList(
            _Round(settings.width, settings.message) for _ in range(settings.rounds)
        )
        self.last, self._dropout = nn.Linear(settings.width, 1), settings.inner_dropout

    def forward(self, features: Tensor, around: tuple[Tensor, ...], sizes: Tensor) -> Tensor:
        """`sizes` has the number of lines of each page."""
        seen = nn.functional.dropout(
            torch.ones(len(sizes), 2, self.first.out_features), self._dropout, self.training
        )
        at_first, at_last = seen.repeat_interleave(sizes, 0).unbind(1)
        states = torch.relu(self.first(features)) * at_first
        for each in self.rounds:
            states = each(states, *around)
        logits: Tensor = self.last(states * at_last).squeeze(1)
        return logits

    def export(self, centre: Array, scale: Array) -> Network:
        """The first layer absorbs the standardisation, so that it costs nothing at run time."""
        first, last = _layer(self.first), _layer(self.last)
        weights = first.weights * scale[:, None]
        rounds = [Round(*(_layer(getattr(x, part)) for part in Round._fields)) for x in self.rounds]
        return Network([Layer(weights, first.bias - centre @ weights), last], rounds)


def _layer(linear: nn.Linear) -> Layer:
    return Layer(linear.weight.detach().numpy().T, linear.bias.detach().numpy())


def fit_network(pages: Sequence[Rows], settings: Settings) -> Network:
    """The result is a running mean of the weights, which also teaches them as they learn.

    The mean sees every feature, so it steadies the labels where they are noisy.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    sampled = np.concatenate([page.features[::10] for page in pages], dtype=np.float32)
    centre, scale = sampled.mean(axis=0), 1 / (sampled.std(axis=0) + 0.1)
    network = _Network(len(centre), settings)
    mean = deepcopy(network).eval().requires_grad_(False)
    showings = np.array([page.showings for page in pages])
    shown = np.concatenate([_epoch(showings, random) for _ in range(settings.epochs)])
    batches = np.array_split(shown, max(len(shown) // settings.pages_a_step, 1))
    matrices = [each for each in network.parameters() if each.ndim == 2 and len(each) > 1]
    others = [each for each in network.parameters() if each.ndim == 1 or len(each) == 1]
    muon = Muon(matrices, settings.decay)
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=settings.decay, fused=True)
    for step, batch in enumerate(batches):
        chosen = [_draw(pages[index], random) for index in batch]
        sizes, around = torch.tensor([len(page.labels) for page in chosen]), _join(chosen)
        features = torch.cat([torch.from_numpy(page.features) for page in chosen]).float()
        features.sub_(torch.from_numpy(centre)).mul_(torch.from_numpy(scale))
        taught, progress = torch.sigmoid(mean(features, around, sizes)), step / len(batches)
        for own in features.split(sizes.tolist()):
            own.mul_(nn.functional.dropout(torch.ones(len(scale)), settings.dropout))
        noise = _column(chosen, "noise") * min(progress / _TRUSTED_AFTER, 1)
        labels = _column(chosen, "labels").lerp(taught, noise)
        network.zero_grad()
        _loss(network(features, around, sizes), labels, chosen, settings.f1_weight).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        rate = settings.rate * min((step + 1) / _WARM_UP, 1) * max(1 - progress, _LAST_RATE)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        for averaged, latest in zip(mean.parameters(), network.parameters(), strict=True):
            averaged.lerp_(latest.detach(), 1 / (_MEMORY * step + 1))
    return mean.export(centre, scale)


def _epoch(showings: Array, random: np.random.Generator) -> Array:
    counts = (showings + random.random(len(showings))).astype(int)
    return random.permutation(np.arange(len(showings)).repeat(counts))


def _draw(page: Rows, random: np.random.Generator) -> _Drawn:
    """Runs of lines, the doubtful ones more often, weighted to stand for the whole page."""
    size, around = len(page.labels), page.around
    runs = (np.arange(size) + random.integers(_RUN)) // _RUN
    worth = np.sqrt(np.bincount(runs, page.weights * page.doubts)) + 1e-6
    chances = np.clip(worth / worth.sum() * page.budget / _RUN, _LEAST_CHANCE, 1)
    chances[worth.argmax()] = 1
    drawn = (random.random(len(chances)) < chances)[runs]
    counts, stays = 1 / chances[runs[drawn]], drawn[around.order]
    ranges = np.stack([around.firsts[HEARD].T[drawn], around.stops[HEARD].T[drawn]])
    edges = prefix_sums(stays)[ranges.reshape(2, -1)]
    order = prefix_sums(drawn)[around.order[stays]]
    weights = page.weights[drawn] * counts
    noise = np.full(len(counts), page.noise)
    return _Drawn(page.features[drawn], order, edges, page.labels[drawn], weights, counts, noise)


def _join(pages: Sequence[_Drawn]) -> tuple[Tensor, ...]:
    """The neighbourhoods of several pages as those of one: the arguments of a `_Round`."""
    lines = np.cumsum([0, *(len(page.labels) for page in pages[:-1])])
    places = np.cumsum([0, *(len(page.order) for page in pages[:-1])])
    order = np.concatenate([page.order + start for page, start in zip(pages, lines, strict=True)])
    edges = np.hstack([page.edges + start for page, start in zip(pages, places, strict=True)])
    counts = np.concatenate([page.counts for page in pages], dtype=np.float32)
    totals = prefix_sums(counts[order])
    shares = 1 / np.maximum(totals[edges[1]] - totals[edges[0]], 1, dtype=np.float32)
    return tuple(map(torch.from_numpy, (counts[:, None], order, edges, shares[:, None])))


def _column(pages: Sequence[_Drawn], name: str) -> Tensor:
    return torch.from_numpy(np.concatenate([getattr(x, name) for x in pages], dtype=np.float32))


def _loss(logits: Tensor, labels: Tensor, pages: Sequence[_Drawn], f1_weight: float) -> Tensor:
    weights = _column(pages, "weights")
    owners = torch.repeat_interleave(torch.tensor([len(page.labels) for page in pages]))
    chances = torch.sigmoid(logits)
    by_line = torch.stack([2 * chances * labels, chances + labels]) * weights
    common, both = torch.zeros(2, len(pages)).index_add(1, owners, by_line)
    entropy = nn.functional.binary_cross_entropy_with_logits(
        logits, labels, weights, reduction="sum"
    )
    return (entropy - f1_weight * (common / (both + 1e-3)).sum()) / len(pages)
