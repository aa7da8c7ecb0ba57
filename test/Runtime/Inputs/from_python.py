"""`from_python.py LIBCUBLAS` makes faulty calls, with the GIL released and held."""

import ctypes
import sys
import threading

released = ctypes.CDLL(sys.argv[1])
held = ctypes.PyDLL(sys.argv[1])


def bind(library):
    library.cublasSetPointerMode_v2(None, 0)  # fault: handle-lifetime: PointerMode


def größe():
    released.cublasSetMathMode(None, 0)  # fault: handle-lifetime: cublasSetMathMode


# The same machine code makes each of these calls.
for _ in range(3):
    released.cublasSetStream_v2(None, None)  # fault: handle-lifetime: cublasSetStream
    released.cublasSetStream_v2(None, None)  # fault: handle-lifetime: cublasSetStream
bind(held)
threading.Thread(target=größe).start()
