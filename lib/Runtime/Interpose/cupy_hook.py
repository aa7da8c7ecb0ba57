"""Reports the blocks of CuPy's memory pools to the shim, which embeds this file.

It runs while CuPy is being imported, so it takes the one module that it needs from
`sys.modules`.
"""

import ctypes
import sys
import threading
from typing import Any

shim = ctypes.PyDLL(None)
MemoryHook: Any = sys.modules["cupy.cuda.memory_hook"].MemoryHook


class ShimHook(MemoryHook):  # type: ignore[misc]
    name = "cublas-shim"
    # Held by the class, since arrays are still freed while Python shuts down.
    allocated = shim.cublasShimCuPyAllocated
    allocated.argtypes = [ctypes.c_size_t] * 3
    freed = shim.cublasShimCuPyFreed
    freed.argtypes = [ctypes.c_size_t]

    def malloc_postprocess(
        self, mem_ptr: int, size: int, mem_size: int, **_: int
    ) -> None:
        self.allocated(mem_ptr, size, mem_size)

    def free_preprocess(self, mem_ptr: int, **_: int) -> None:
        self.freed(mem_ptr)


def hook_this_thread_and_later_ones() -> None:
    thread: Any = threading.Thread
    start_thread = thread._bootstrap_inner

    def start_with_hook(self: threading.Thread) -> None:
        with ShimHook():
            start_thread(self)

    thread._bootstrap_inner = start_with_hook
    ShimHook().__enter__()


# A hook belongs to one thread, and cannot be added to one that already runs. When a
# worker imports CuPy, other threads are likely to allocate unseen, and a block that
# they reuse would look freed.
if threading.current_thread() is threading.main_thread():
    hook_this_thread_and_later_ones()
