"""Writes a finished run as the objects that Kubeflow's operators would leave."""

import uuid
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
NAMESPACE = "ml"
IMAGE = "registry.example/ml/trainer:1.0"
LABEL = "training.kubeflow.org/"


@dataclass
class Pod:
    name: str
    role: str
    index: int
    container: str
    command: list[str]
    env: dict[str, str] = field(default_factory=dict)
    log: list[bytes] = field(default_factory=list)
    started: str = ""
    finished: str = ""
    code: int | None = None

    def spec(self) -> Json:
        container = {"name": self.container, "image": IMAGE, "command": self.command}
        return {"restartPolicy": "Never", "containers": [container]}


def resource(api: str, kind: str, name: str, at: str, owner: Json | None) -> Json:
    uid = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{kind}/{name}"))
    meta: Json = {"name": name, "namespace": NAMESPACE, "uid": uid}
    meta |= {"resourceVersion": "1", "creationTimestamp": at}
    if owner:
        ref = {key: owner[key] for key in ("apiVersion", "kind")}
        ref |= {key: owner["metadata"][key] for key in ("name", "uid")}
        meta["ownerReferences"] = [
            ref | {"controller": True, "blockOwnerDeletion": True}
        ]
    return {"apiVersion": api, "kind": kind, "metadata": meta}


def condition(kind: str, holds: bool, at: str, **more: str) -> Json:
    return {"type": kind, "status": str(holds), "lastTransitionTime": at, **more}


def counts(pods: list[Pod]) -> Json:
    keys = [
        {None: "active", 0: "succeeded"}.get(p.code, "failed")
        for p in pods
        if p.started
    ]
    return {key: keys.count(key) for key in keys}


def pod_object(pod: Pod, number: int, job: Json, owner: Json) -> Json:
    created = job["metadata"]["creationTimestamp"]
    item = resource("v1", "Pod", pod.name, created, owner)
    labels = {"job-name": job["metadata"]["name"], "replica-type": pod.role}
    mpi = job["kind"] == "MPIJob"
    labels["operator-name"] = "mpi-operator" if mpi else "pytorchjob-controller"
    if mpi or pod.role == "master":
        labels["job-role"] = pod.role
    if pod.role != "launcher":
        labels["replica-index"] = str(pod.index)
    item["metadata"]["labels"] = {LABEL + key: value for key, value in labels.items()}
    if owner is not job:
        item["metadata"]["labels"]["batch.kubernetes.io/job-name"] = owner["metadata"][
            "name"
        ]
    item["spec"] = pod.spec() | {"nodeName": f"node-{number}"}
    item["spec"]["containers"][0]["env"] = [
        {"name": k, "value": v} for k, v in pod.env.items()
    ]
    phase = {None: "Running", 0: "Succeeded"}.get(pod.code, "Failed")
    state: Json = {"running": {"startedAt": pod.started}}
    if not pod.started:
        phase, state = "Pending", {"waiting": {"reason": "ContainerCreating"}}
    elif pod.code is not None:
        end = {"exitCode": pod.code, "reason": "Error" if pod.code else "Completed"}
        state = {
            "terminated": end | {"startedAt": pod.started, "finishedAt": pod.finished}
        }
    ready = phase == "Running"
    status = {"name": pod.container, "image": IMAGE, "ready": ready, "restartCount": 0}
    item["status"] = {
        "phase": phase,
        "startTime": created,
        "conditions": [
            condition("PodScheduled", True, created),
            condition("Ready", ready, pod.finished or pod.started or created),
        ],
        "containerStatuses": [status | {"state": state}],
    } | ({"podIP": f"10.42.{number}.10"} if pod.started else {})
    return item


def objects(name: str, pods: list[Pod], slots: int) -> Json:
    mpi = pods[0].role == "launcher"
    api, kind = ("v2beta1", "MPIJob") if mpi else ("v1", "PyTorchJob")
    start = min(p.started for p in pods if p.started)
    job = resource(f"kubeflow.org/{api}", kind, name, start, None)
    roles = {p.role.title(): [q for q in pods if q.role == p.role] for p in pods}
    replicas = {
        role: {
            "replicas": len(ps),
            "restartPolicy": "Never",
            "template": {"spec": ps[0].spec()},
        }
        for role, ps in roles.items()
    }
    job["spec"] = {"runPolicy": {"cleanPodPolicy": "None", "backoffLimit": 0}} | (
        {"slotsPerWorker": slots, "mpiReplicaSpecs": replicas}
        if mpi
        else {"nprocPerNode": str(slots), "pytorchReplicaSpecs": replicas}
    )
    failed = min((p for p in pods if p.code), key=lambda p: p.finished, default=None)
    end = (failed or pods[0]).finished
    conditions = [
        condition("Created", True, start, reason=f"{kind}Created"),
        condition("Running", not end, end or start, reason=f"{kind}Running"),
    ]
    if failed:
        reason, message = (
            "BackoffLimitExceeded",
            "Job has reached the specified backoff limit",
        )
        if not mpi:
            reason = "PyTorchJobFailed"
            message = f"{kind} {name} is failed because 1 {failed.role.title()} replica(s) failed."
        conditions.append(
            condition("Failed", True, end, reason=reason, message=message)
        )
    elif end:
        conditions.append(condition("Succeeded", True, end, reason=f"{kind}Succeeded"))
    job["status"] = {
        "startTime": start,
        "conditions": conditions,
        "replicaStatuses": {role: counts(ps) for role, ps in roles.items()},
    } | ({"completionTime": end} if end else {})
    items = [job]
    if mpi:
        batch = resource("batch/v1", "Job", f"{name}-launcher", start, job)
        batch["spec"] = {"backoffLimit": 0, "template": {"spec": pods[0].spec()}}
        ended = (
            conditions[2:] if failed or not end else [condition("Complete", True, end)]
        )
        batch["status"] = {"startTime": start, "conditions": ended} | counts(pods[:1])
        items.append(batch)
    owners = [items[-1]] + [job] * (len(pods) - 1)
    items += [pod_object(p, n + 1, job, owners[n]) for n, p in enumerate(pods)]
    return {"apiVersion": "v1", "kind": "List", "items": items}
