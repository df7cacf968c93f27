"""Breaks a real torchrun or mpirun job and records it: inject.py FAULT SEED OUT."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from copy import deepcopy
from pathlib import Path
from threading import Thread

from objects import NAMESPACE, Json, Pod, objects

HERE = Path(__file__).resolve().parent
# Each fault, and the text that a right answer quotes.
FAULTS: dict[str, str | None] = {
    "index-error": "index out of range",
    "shape-error": "shapes cannot be multiplied",
    "chained": "cannot read shard 17",
    "multi-line": "loading state_dict",
    "missing-file": "part-00017.bin",
    "allocation": "can't allocate memory",
    "assert": "short batch",
    "logged-exit": "invalid literal",
    "import-error": "flash_attn",
    "loader-exception": "UnicodeDecodeError",
    "loader-killed": "DataLoader worker",
    "segfault": "SIGSEGV",
    "abort": "SIGABRT",
    "exit-reason": "tokenizer does not match",
    "nan": "loss is NaN",
    "disk-full": "iostream error",
    "no-command": "command not found",
    "caught-then-fault": "index out of range",
    "mpi-abort": "CFL number",
    "mpi-exception": "ZeroDivisionError",
    "mpi-assert": "density must be positive",
    "mpi-segfault": "Segmentation fault",
    "mpi-sigabrt": "Aborted",
    "mpi-slots": "not enough slots",
    "mpi-no-executable": "solve-gpu",
} | dict.fromkeys(
    ("sigkill", "exit-silent", "pod-killed", "absent-pod", "skipped-collective", "hang")
    + ("ok-caught", "ok-checkpoint", "ok-quiet")
    + ("mpi-sigkill", "mpi-exit", "mpi-hang", "mpi-ok")
)
STATES = {"hang": "hung", "ok-checkpoint": "running", "ok-quiet": "running"}
STATES |= {"mpi-hang": "hung", "ok-caught": "succeeded", "mpi-ok": "succeeded"}
# The seconds from the end of a recording to the time at which it is judged.
LATER = {"hang": 3 * 3600, "mpi-hang": 5 * 3600, "ok-quiet": 0}
ENTER = """hostname "$0" && mount --bind "$0.hosts" /etc/hosts &&
mount -t tmpfs shm /dev/shm && exec "$@"
"""
MPI_ENV = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "PRTE_MCA_prte_if_include": "lo",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def stamp(later: int = 0, digits: bool = False) -> str:
    seconds, nanos = divmod(time.time_ns(), 10**9)
    text = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds + later))
    return f"{text}.{nanos:09}Z" if digits else f"{text}Z"


def torch_pods(name: str, size: int, slots: int, plan: Json) -> list[Pod]:
    command = ["torchrun", "train.py"]
    if plan["fault"] == "no-command":
        command = [
            "bash",
            "-ec",
            "echo preparing data\nfetch-shards\ntorchrun train.py",
        ]
    pods = [Pod(f"{name}-master-0", "master", 0, "pytorch", command)]
    pods += [
        Pod(f"{name}-worker-{i}", "worker", i, "pytorch", command)
        for i in range(size - 1)
    ]
    for node, pod in enumerate(pods):
        env = {"NNODES": size, "NPROC_PER_NODE": slots, "NODE_RANK": node}
        env_of: Json = {
            "MASTER_ADDR": pods[0].name,
            "MASTER_PORT": 23456,
            "RDZV_CONF": "timeout=25",
        }
        if plan["c10d"]:
            env_of = {
                "RDZV_BACKEND": "c10d",
                "RDZV_ID": name,
                "RDZV_ENDPOINT": f"{pods[0].name}:23456",
            }
            env_of["RDZV_CONF"] = f"is_host={int(node == 0)},join_timeout=25"
            env_of["LOCAL_ADDR"] = pod.name
        pod.env = {f"PET_{key}": str(value) for key, value in (env | env_of).items()}
    return pods


def mpi_pods(name: str, size: int, slots: int, plan: Json) -> list[Pod]:
    ranks = size * slots + 2 * (plan["fault"] == "mpi-slots")
    program = ["python", "-m", "mpi4py", "solver.py"]
    command = ["mpirun", "--hostfile", "hostfile", "-np", str(ranks)]
    command += ["--tag-output"] * plan["tag"]
    command += ["solve-gpu"] if plan["fault"] == "mpi-no-executable" else program
    sshd = ["/usr/sbin/sshd", "-De"]
    workers = [
        Pod(f"{name}-worker-{i}", "worker", i, "worker", sshd, started=stamp())
        for i in range(size)
    ]
    Path("hostfile").write_text(f"localhost slots={size * slots}\n")
    return [Pod(f"{name}-launcher-x7k2p", "launcher", 0, "launcher", command), *workers]


def follow(pod: Pod, process: subprocess.Popen[bytes]) -> None:
    assert process.stdout
    for line in process.stdout:
        line = line.replace(sys.prefix.encode(), b"/opt/conda")
        line = line.replace(os.getcwdb(), b"/workspace")
        pod.log.append(stamp(digits=True).encode() + b" " + line)
    code = process.wait()
    pod.finished, pod.code = stamp(), code if code >= 0 else 128 - code


def run(pods: list[Pod], victim: Pod, plan: Json) -> list[Pod]:
    """Runs the pods until all end or the program gives its cue, and returns their state."""
    env = {
        "PATH": f"{sys.prefix}/bin:/usr/bin:/bin",
        "PLAN": json.dumps(plan),
        "TZ": "UTC",
    }
    env |= {
        "GLOO_SOCKET_IFNAME": "lo",
        "HOME": os.getcwd(),
        "TMPDIR": os.getcwd(),
    } | MPI_ENV
    processes, threads = {}, []
    for pod in pods:
        if pod.started or (pod is victim and plan["fault"] == "absent-pod"):
            continue
        # As in a container, the command is process 1 and takes the others with it.
        box = ["unshare", "--uts", "--pid", "--mount-proc", "--kill-child", "sh", "-c"]
        # All MPI ranks share one host, which is named after the broken rank's worker.
        host = victim.name if pod.role == "launcher" else pod.name
        box += [ENTER, host, *pod.command]
        names = [host, "localhost", *(p.name for p in pods)]
        Path(f"{host}.hosts").write_text("".join(f"127.0.0.1 {n}\n" for n in names))
        pod.started = stamp()
        processes[pod.name] = subprocess.Popen(
            box,
            env={**env, **pod.env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        threads.append(Thread(target=follow, args=(pod, processes[pod.name])))
        threads[-1].start()
    deadline = time.monotonic() + 120
    while any(t.is_alive() for t in threads) and time.monotonic() < deadline:
        time.sleep(0.1)
        if Path("cue").exists() and plan["fault"] == "pod-killed":
            processes[victim.name].kill()
        elif Path("cue").exists():
            deadline = min(deadline, time.monotonic() + 2)
    seen = deepcopy(pods)
    for process in processes.values():
        process.kill()
    return seen


def rehost(pods: list[Pod], host: str, slots: int) -> None:
    """Gives each of Open MPI's messages about a rank the name of that rank's worker."""
    text = b"".join(pods[0].log).decode()
    text = text.replace(f"prterun-{host}", f"prterun-{pods[0].name}")
    for message in (
        r"rank (\d+) with PID \d+ on.*\n.*",
        r".*An error occurred in.*\n.*process \[\d+,(\d+)\]\n(?:.*\n){4}",
    ):
        text = re.sub(
            message,
            lambda m: m[0].replace(host, pods[1 + int(m[1]) // slots].name),
            text,
        )
    pods[0].log = [text.encode()]


def record(fault: str, seed: int, out: Path) -> None:
    rng = random.Random(f"{fault}-{seed}")
    mpi, state = fault.startswith("mpi-"), STATES.get(fault, "failed")
    name = f"{rng.choice(['bert', 'ranker', 'unet', 'flow', 'asr'])}-{seed}"
    size, slots = rng.choice([(2, 1), (2, 2), (2, 2), (3, 1), (3, 1), (4, 1)])
    rank, bystander = rng.sample(range(size * slots), 2)
    rank = 0 if fault == "mpi-no-executable" else rank
    styles = ["rank-0", "all", "bar", "logging", "colour"]
    plan: Json = {
        "fault": fault,
        "state": state,
        "rank": rank,
        "step": rng.randint(3, 6),
    }
    plan["style"] = (
        "rank-0" if fault in ("ok-quiet", "ok-checkpoint") else rng.choice(styles)
    )
    plan["bystander"] = bystander if "caught" in fault else None
    plan |= {key: rng.random() < 0.5 for key in ("c10d", "record", "tag")}
    pods = (mpi_pods if mpi else torch_pods)(name, size, slots, plan)
    victim = pods[rank // slots + mpi]
    Path("nsswitch.conf").write_text("passwd: files\nhosts: files\n")
    subprocess.run(
        ["mount", "--bind", "nsswitch.conf", "/etc/nsswitch.conf"], check=True
    )
    shutil.copy(HERE / ("solver.py" if mpi else "train.py"), ".")
    pods = run(pods, victim, plan)
    if mpi:
        rehost(pods, victim.name, slots)

    says = FAULTS[fault]
    log = b"".join(line for p in pods if mpi or p.name == victim.name for line in p.log)
    codes = [p.code for p in pods]
    ended = "failed" if any(codes) else "succeeded" if codes[0] == 0 else "running"
    if ended != state.replace("hung", "running") or (says or "").encode() not in log:
        sys.exit(f"{log.decode()}\n{fault} did not go as planned: exit codes {codes}")
    truth: Json = {"job": f"{'mpijob' if mpi else 'pytorchjob'}/{name}", "state": state}
    truth |= {
        "now": stamp(LATER.get(fault, 240)),
        "pod": victim.name,
        "rank": rank,
        "says": says,
    }
    truth["provable"] = state != "hung" and fault != "skipped-collective"
    if fault in ("mpi-sigkill", "mpi-exit"):
        # Open MPI may report only a peer that lost its socket.
        truth["provable"] = bool(re.search(rb"rank %d |@1,%d]" % (rank, rank), log))
    if fault in ("nan", "no-command") or state in ("running", "succeeded"):
        truth |= {"pod": None, "rank": None}
    elif fault in ("mpi-slots", "mpi-no-executable"):
        truth |= {"pod": pods[0].name, "rank": None}
    elif fault in ("pod-killed", "absent-pod"):
        truth["rank"] = None
    for pod in (p for p in pods if p.started):
        folder = out / "logs" / NAMESPACE / pod.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{pod.container}.log").write_bytes(b"".join(pod.log))
    listed = json.dumps(objects(name, pods, slots), separators=(",", ":"))
    (out / "input.json").write_text(listed + "\n")
    (out / "truth.json").write_text(json.dumps(truth, indent=2) + "\n")
    print(
        f"{out.name}: broke rank {truth['rank']} of {truth['pod']}, exit codes {codes}"
    )


def main() -> None:
    if len(sys.argv) != 4 or sys.argv[1] not in FAULTS:
        sys.exit(f"{__doc__}\nFaults: {', '.join(FAULTS)}")
    # Starts again with private mounts, and a network that has only loopback.
    if os.getenv("INJECT_PID") != str(os.getpid()):
        os.environ["INJECT_PID"] = str(os.getpid())
        os.execvp("unshare", ["unshare", "-rnm", sys.executable, "-B", *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    fault, seed, out = sys.argv[1:]
    folder = Path(out).resolve() / f"{fault}-{seed}"
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        record(fault, int(seed), folder)


if __name__ == "__main__":
    main()
