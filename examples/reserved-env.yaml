# A TrainJob that sets a variable which its MPI runtime owns. Its launcher will not find its workers.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: resnet
  namespace: ml
spec:
  runtimeRef:
    name: deepspeed-distributed
  trainer:
    numNodes: 4
    env:
      - name: NCCL_DEBUG
        value: INFO
      - name: OMPI_MCA_orte_default_hostfile
        value: /workspace/hostfile
