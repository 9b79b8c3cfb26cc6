#!/usr/bin/env python3
"""Teaches the embedding model which tool a request asks for, and saves what it learned as an adapter."""

import argparse
import random
from pathlib import Path

import torch
from model import Adapted
from offices import Office, read
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

EPOCHS = 2
LEARNING_RATE = 2.5e-3
# These turn a cosine into log-odds against "no tool fits". The agent's `fit.rs` has the same.
SCALE = 20.0
EVEN_ODDS = 0.45
# With its own tool taken away, a request is a near miss for the others.
NEAR_MISS_WEIGHT = 0.3
# Going only part of the way keeps more of what the model knew, which unseen offices need.
KEPT = 0.8

Batch = tuple[Office, list[tuple[str, int | None]]]


def batches(offices: list[Office]) -> list[Batch]:
    halves: list[Batch] = []
    for office in offices:
        requests = random.sample(office.requests, len(office.requests))
        halves += [(office, requests[::2]), (office, requests[1::2])]
    return random.sample(halves, len(halves))


def loss_of(model: Adapted, batch: Batch) -> Tensor:
    office, requests = batch
    # Some makers give no description, and some tools have no inputs.
    tools = [tool.text(random.random() > 0.1, random.random() > 0.25) for tool in office.tools]
    cosines = model.embed([text for text, _ in requests]) @ model.embed(tools).T
    odds, none = functional.pad(SCALE * (cosines - EVEN_ODDS), (0, 1)), len(tools)
    right = torch.tensor([none if place is None else place for _, place in requests])
    fits = right < none
    without_its_own = odds[fits].scatter(1, right[fits, None], -1e4)
    near_misses = functional.cross_entropy(without_its_own, torch.full_like(right[fits], none))
    return functional.cross_entropy(odds, right) + NEAR_MISS_WEIGHT * near_misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="the folder of all-MiniLM-L6-v2")
    parser.add_argument("adapter", type=Path, help="the file to write")
    arguments = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)

    offices, model = read(Path(__file__).parent / "offices"), Adapted(arguments.model)
    optimiser = torch.optim.AdamW(model.learned.values(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        LEARNING_RATE,
        EPOCHS * 2 * len(offices),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for epoch in range(1, EPOCHS + 1):
        total = 0.0
        for batch in batches(offices):
            loss = loss_of(model, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.learned.values(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / 2 / len(offices):.3f}", flush=True)

    kept = {name: weights * (KEPT if name.endswith(".up") else 1) for name, weights in model.learned.items()}
    save_file({name: weights.detach().bfloat16() for name, weights in kept.items()}, arguments.adapter)


if __name__ == "__main__":
    main()
