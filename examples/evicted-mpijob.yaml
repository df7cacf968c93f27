# An MPIJob and its pods, hours after one of its eight workers was evicted.
# Anchors keep the file short; `kubectl get mpijob,job,pod -o yaml` gives the same objects in full.
apiVersion: v1
kind: List
items:
  - apiVersion: kubeflow.org/v2beta1
    kind: MPIJob
    metadata: {name: bert, namespace: ml, uid: 6b1f0c52, creationTimestamp: "2026-03-01T22:00:00Z"}
    spec:
      slotsPerWorker: 8
      runPolicy: {cleanPodPolicy: Running, ttlSecondsAfterFinished: 3600}
      mpiReplicaSpecs:
        Launcher:
          template:
            spec:
              containers: [{name: main, image: example/bert, command: [mpirun, python, train.py]}]
        Worker:
          replicas: 8
          template:
            spec: &worker-spec
              containers: [{name: main, image: example/bert, resources: {limits: {nvidia.com/gpu: 8}}}]
    status:
      conditions:
        - type: Failed
          status: "True"
          reason: MPIJobEvicted
          message: 1/8 workers are evicted
          lastTransitionTime: "2026-03-02T03:00:00Z"
      replicaStatuses:
        Launcher: {failed: 1}
        Worker: {active: 7, failed: 1}

  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: bert-launcher
      namespace: ml
      uid: 0d7e44a9
      ownerReferences: &owned
        - {apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: bert, uid: 6b1f0c52, controller: true}
    status: {failed: 1}

  - &worker
    apiVersion: v1
    kind: Pod
    metadata: &worker-metadata
      name: bert-worker-0
      namespace: ml
      uid: 91c0aa00
      creationTimestamp: "2026-03-01T22:00:00Z"
      ownerReferences: *owned
      labels:
        training.kubeflow.org/operator-name: mpi-operator
        training.kubeflow.org/job-name: bert
        training.kubeflow.org/job-role: worker
    spec: *worker-spec
    status: {phase: Running}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-1, uid: 91c0aa01}}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-2, uid: 91c0aa02}}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-3, uid: 91c0aa03}}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-4, uid: 91c0aa04}}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-5, uid: 91c0aa05}}
  - {<<: *worker, metadata: {<<: *worker-metadata, name: bert-worker-6, uid: 91c0aa06}}
  - <<: *worker
    metadata: {<<: *worker-metadata, name: bert-worker-7, uid: 91c0aa07}
    status: {phase: Failed, reason: Evicted, message: "The node was low on resource: memory."}
