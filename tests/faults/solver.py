"""A small MPI solver that breaks as the environment variable PLAN says."""

import ctypes
import json
import os
import signal
import sys
import time
from pathlib import Path

from mpi4py import MPI

PLAN = json.loads(os.environ["PLAN"])
WORLD = MPI.COMM_WORLD


def relax(cells: list[float]) -> None:
    match PLAN["fault"]:
        case "mpi-abort":
            print("CFL number 4.7 is above the limit, stopping", file=sys.stderr)
            WORLD.Abort(7)
        case "mpi-exception":
            cells[0] /= cells[1]
        case "mpi-assert":
            assert min(cells) > 0, "density must be positive"
        case "mpi-segfault":
            ctypes.string_at(0)
        case "mpi-sigabrt":
            os.abort()
        case "mpi-sigkill":
            signal.raise_signal(signal.SIGKILL)
        case "mpi-exit":
            os._exit(3)
        case "mpi-hang":
            Path("cue").touch()
            time.sleep(3600)


for step in range(8):
    if step == PLAN["step"] and WORLD.rank == PLAN["rank"]:
        relax([1.0, 0.0])
    residual = WORLD.allreduce(1 / (step + 1))
    if WORLD.rank == 0 or PLAN["style"] not in ("rank-0", "bar"):
        print(f"iteration {step}: residual {residual:.4e}", flush=True)
    time.sleep(0.3)
