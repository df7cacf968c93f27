# With ../snapshot-v1.json, this brings out each field of the report of `inspect`.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mpi-operator, namespace: operators}
spec: {template: {spec: {containers: [{name: main, image: "mpioperator/mpi-operator:0.8.2"}]}}}
status: {replicas: 1, readyReplicas: 1}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: oom, namespace: ml, uid: 5e0c1d77, creationTimestamp: "2026-03-02T05:00:00Z"}
spec:
  mpiReplicaSpecs:
    Launcher: {template: {spec: {containers: [{name: main, image: example}]}}}
    Worker: {replicas: 1, template: {spec: {containers: [{name: main, image: example}]}}}
status:
  conditions: [{type: Running, status: "True", lastTransitionTime: "2026-03-02T05:01:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: oom-worker-0
  namespace: ml
  uid: 77aa01b2
  creationTimestamp: "2026-03-02T05:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: oom, uid: 5e0c1d77, controller: true}]
  labels:
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/job-name: oom
    training.kubeflow.org/job-role: worker
status:
  phase: Failed
  containerStatuses:
    - {name: main, state: {terminated: {reason: OOMKilled, exitCode: 137, finishedAt: "2026-03-02T06:00:00Z"}}}
