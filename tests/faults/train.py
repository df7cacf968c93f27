"""A small DDP training run that breaks as the environment variable PLAN says."""

import ctypes
import json
import logging
import os
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist
from torch.distributed.elastic.multiprocessing.errors import record

PLAN = json.loads(os.environ["PLAN"])
RANK = int(os.environ["RANK"])
FAULT = PLAN["fault"] if PLAN["rank"] == RANK else None
STEPS = 8
LOG = logging.getLogger("train")
logging.basicConfig(level="INFO", format="%(asctime)s %(levelname)s %(message)s")

if FAULT == "import-error":
    import flash_attn  # noqa: F401


class ShardCorrupt(Exception):
    pass


def say(text: str) -> None:
    match PLAN["style"]:
        case "all":
            print(f"rank {RANK}: {text}")
        case "logging":
            LOG.info(text)
        case "colour":
            print(f"\x1b[32mINFO\x1b[0m \x1b[1m{text}\x1b[0m")
        case "bar" if RANK == 0:
            print(f"\r{text}", end="", file=sys.stderr)
        case "rank-0" if RANK == 0:
            print(text)


def collate(rows: list[int]) -> torch.Tensor:
    if rows == [PLAN["step"]] and FAULT == "loader-exception":
        b"caf\xe9 au lait".decode()
    if rows == [PLAN["step"]] and FAULT == "loader-killed":
        time.sleep(1)
        signal.raise_signal(signal.SIGKILL)
    return torch.randn(4, 8)


def upload_metrics() -> None:
    try:
        raise ConnectionError("metrics server answered 503")
    except ConnectionError:
        LOG.exception("could not upload metrics, carrying on")


def prepare(model: torch.nn.Module, batch: torch.Tensor) -> None:
    match FAULT:
        case "index-error" | "caught-then-fault":
            torch.nn.Embedding(100, 8)(torch.tensor([100]))
        case "shape-error":
            model(batch[:, :7])
        case "chained":
            try:
                json.loads('{"tokens": [1, 2')
            except ValueError as error:
                raise ShardCorrupt("cannot read shard 17") from error
        case "multi-line":
            model.load_state_dict({"head.weight": batch})
        case "missing-file":
            Path("data/part-00017.bin").read_bytes()
        case "allocation":
            torch.empty(1 << 50)
        case "assert":
            assert len(batch) == 32, f"short batch of {len(batch)} rows"
        case "logged-exit":
            try:
                int("n/a")
            except ValueError:
                LOG.exception("training failed")
                sys.exit(1)
        case "segfault":
            ctypes.string_at(0)
        case "abort":
            os.abort()
        case "sigkill":
            signal.raise_signal(signal.SIGKILL)
        case "exit-reason":
            print("tokenizer does not match the checkpoint, giving up")
            sys.exit(3)
        case "exit-silent":
            sys.exit(3)
        case "disk-full":
            torch.save(model.state_dict(), "/dev/full")
        case "skipped-collective":
            dist.barrier()
        case "hang" | "pod-killed" | "ok-checkpoint":
            Path("cue").touch()
            time.sleep(3600)


def main() -> None:
    # A hang needs a timeout that would not have ended it hours later.
    timeout = timedelta(seconds=86400 if PLAN["state"] != "failed" else 15)
    dist.init_process_group("gloo", timeout=timeout)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 1))
    workers = int(PLAN["fault"].startswith("loader"))
    steps = 1000 if PLAN["state"] == "running" else STEPS
    rows: Any = range(steps)
    loader: Any = torch.utils.data.DataLoader(
        rows, collate_fn=collate, num_workers=workers
    )
    for step, batch in enumerate(loader):
        due = step == PLAN["step"]
        if step == 1 and PLAN["bystander"] == RANK:
            upload_metrics()
        if due and PLAN["fault"] == "ok-checkpoint":
            say(f"saving checkpoint to checkpoints/step-{step}")
        if due and FAULT == "ok-quiet":
            Path("cue").touch()
        if due:
            prepare(model, batch)
        loss = model(batch).square().mean()
        loss.backward()
        total = loss.detach() * (torch.nan if due and FAULT == "nan" else 1)
        dist.all_reduce(total)
        if total.isnan():
            raise FloatingPointError(f"loss is NaN at step {step}")
        bar = f"{100 * step // steps:3}%|{'█' * (STEPS * step // steps):{STEPS}}|"
        say(
            f"{bar if PLAN['style'] == 'bar' else 'step'} {step}/{steps} loss={total:.3f}"
        )
        time.sleep(0.3)
    dist.destroy_process_group()


if __name__ == "__main__":
    (record(main) if PLAN["record"] else main)()
