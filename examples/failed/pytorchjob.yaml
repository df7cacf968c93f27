# One rank of a real torchrun was made to fail; `logs` has what each pod printed.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: ranker
  namespace: ml
  uid: f3963c83-ecad-5c0d-91b6-5d7469aebf56
  resourceVersion: '1'
  creationTimestamp: '2026-03-01T19:34:36Z'
spec:
  runPolicy:
    cleanPodPolicy: None
    backoffLimit: 0
  nprocPerNode: '2'
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      restartPolicy: Never
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: pytorch
            image: registry.example/ml/trainer:1.0
            command:
            - torchrun
            - train.py
    Worker:
      replicas: 1
      restartPolicy: Never
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: pytorch
            image: registry.example/ml/trainer:1.0
            command:
            - torchrun
            - train.py
status:
  startTime: '2026-03-01T19:34:36Z'
  conditions:
  - type: Created
    status: 'True'
    lastTransitionTime: '2026-03-01T19:34:36Z'
    reason: PyTorchJobCreated
  - type: Running
    status: 'False'
    lastTransitionTime: '2026-03-01T19:34:49Z'
    reason: PyTorchJobRunning
  - type: Failed
    status: 'True'
    lastTransitionTime: '2026-03-01T19:34:49Z'
    reason: PyTorchJobFailed
    message: PyTorchJob ranker is failed because 1 Master replica(s) failed.
  replicaStatuses:
    Master:
      failed: 1
    Worker:
      failed: 1
  completionTime: '2026-03-01T19:34:49Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ranker-master-0
  namespace: ml
  uid: 5dbde8ba-911f-5d14-a147-aecdc9934f13
  resourceVersion: '1'
  creationTimestamp: '2026-03-01T19:34:36Z'
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    kind: PyTorchJob
    name: ranker
    uid: f3963c83-ecad-5c0d-91b6-5d7469aebf56
    controller: true
    blockOwnerDeletion: true
  labels:
    training.kubeflow.org/job-name: ranker
    training.kubeflow.org/replica-type: master
    training.kubeflow.org/operator-name: pytorchjob-controller
    training.kubeflow.org/job-role: master
    training.kubeflow.org/replica-index: '0'
spec:
  restartPolicy: Never
  containers:
  - name: pytorch
    image: registry.example/ml/trainer:1.0
    command:
    - torchrun
    - train.py
    env:
    - name: PET_NNODES
      value: '2'
    - name: PET_NPROC_PER_NODE
      value: '2'
    - name: PET_NODE_RANK
      value: '0'
    - name: PET_RDZV_BACKEND
      value: c10d
    - name: PET_RDZV_ID
      value: ranker
    - name: PET_RDZV_ENDPOINT
      value: ranker-master-0:23456
    - name: PET_RDZV_CONF
      value: is_host=1,join_timeout=25
    - name: PET_LOCAL_ADDR
      value: ranker-master-0
  nodeName: node-1
status:
  phase: Failed
  startTime: '2026-03-01T19:34:36Z'
  conditions:
  - type: PodScheduled
    status: 'True'
    lastTransitionTime: '2026-03-01T19:34:36Z'
  - type: Ready
    status: 'False'
    lastTransitionTime: '2026-03-01T19:34:49Z'
  containerStatuses:
  - name: pytorch
    image: registry.example/ml/trainer:1.0
    ready: false
    restartCount: 0
    state:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T19:34:36Z'
        finishedAt: '2026-03-01T19:34:49Z'
  podIP: 10.42.1.10
---
apiVersion: v1
kind: Pod
metadata:
  name: ranker-worker-0
  namespace: ml
  uid: df8db90f-8924-5b61-8ee1-e8e0bcc3df07
  resourceVersion: '1'
  creationTimestamp: '2026-03-01T19:34:36Z'
  ownerReferences:
  - apiVersion: kubeflow.org/v1
    kind: PyTorchJob
    name: ranker
    uid: f3963c83-ecad-5c0d-91b6-5d7469aebf56
    controller: true
    blockOwnerDeletion: true
  labels:
    training.kubeflow.org/job-name: ranker
    training.kubeflow.org/replica-type: worker
    training.kubeflow.org/operator-name: pytorchjob-controller
    training.kubeflow.org/replica-index: '0'
spec:
  restartPolicy: Never
  containers:
  - name: pytorch
    image: registry.example/ml/trainer:1.0
    command:
    - torchrun
    - train.py
    env:
    - name: PET_NNODES
      value: '2'
    - name: PET_NPROC_PER_NODE
      value: '2'
    - name: PET_NODE_RANK
      value: '1'
    - name: PET_RDZV_BACKEND
      value: c10d
    - name: PET_RDZV_ID
      value: ranker
    - name: PET_RDZV_ENDPOINT
      value: ranker-master-0:23456
    - name: PET_RDZV_CONF
      value: is_host=0,join_timeout=25
    - name: PET_LOCAL_ADDR
      value: ranker-worker-0
  nodeName: node-2
status:
  phase: Failed
  startTime: '2026-03-01T19:34:36Z'
  conditions:
  - type: PodScheduled
    status: 'True'
    lastTransitionTime: '2026-03-01T19:34:36Z'
  - type: Ready
    status: 'False'
    lastTransitionTime: '2026-03-01T19:34:49Z'
  containerStatuses:
  - name: pytorch
    image: registry.example/ml/trainer:1.0
    ready: false
    restartCount: 0
    state:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T19:34:36Z'
        finishedAt: '2026-03-01T19:34:49Z'
  podIP: 10.42.2.10
