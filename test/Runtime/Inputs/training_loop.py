"""`training_loop.py BYPASS WIDTH BATCH` times PyTorch steps for each line on stdin."""

import ctypes
import os
import sys
import time

import torch
from frameworks import training_step

STEPS = 3
step, _ = training_step(int(sys.argv[2]), int(sys.argv[3]))
bypass = ctypes.CDLL(sys.argv[1])
for line in sys.stdin:
    bypass.obey(line.encode())
    # Other processes have just had the caches, which a real loop keeps to itself.
    step()
    torch.cuda.synchronize()
    began = time.perf_counter()
    for _ in range(STEPS):
        step()
    torch.cuda.synchronize()
    print("timed", os.getpid(), (time.perf_counter() - began) / STEPS, flush=True)
