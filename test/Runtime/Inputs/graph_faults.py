"""Replays a PyTorch graph after one of its inputs was freed."""

import torch

weights, batch = torch.ones(64, 64, device="cuda"), torch.ones(64, 64, device="cuda")
weights @ batch
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    result = weights @ (weights @ batch)
graph.replay()
del batch
graph.replay()  # fault: use-after-free: was freed after the call was captured
