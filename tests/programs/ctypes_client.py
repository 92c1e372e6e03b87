"""Launches through ctypes. Usage: ctypes_client.py LIBAMDHIP64 [fork|spawn|forkserver]

With a start method, three workers launch, each with its own grid, and the parent does so afterwards.
"""

import ctypes
import multiprocessing
import os
import sys


def launch(grid):
    hip = ctypes.CDLL(sys.argv[1])
    module, axpy = ctypes.c_void_p(), ctypes.c_void_p()
    assert hip.hipModuleLoad(ctypes.byref(module), os.environb[b"CODE_OBJECT"]) == 0
    assert hip.hipModuleGetFunction(ctypes.byref(axpy), module, b"axpy") == 0
    values = [ctypes.c_void_p(0x1000), ctypes.c_void_p(0x2000), ctypes.c_float(0.5), ctypes.c_int(-grid)]
    params = (ctypes.c_void_p * 4)(*map(ctypes.addressof, values))
    for _ in range(5):
        assert hip.hipModuleLaunchKernel(axpy, grid, 1, 1, 64, 1, 1, 0, None, params, None) == 0
    assert hip.hipDeviceSynchronize() == 0


if __name__ == "__main__":
    if len(sys.argv) > 2:
        context = multiprocessing.get_context(sys.argv[2])
        workers = [context.Process(target=launch, args=(grid,)) for grid in (2, 3, 4)]  # type: ignore[attr-defined]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
            assert worker.exitcode == 0
    launch(1)
