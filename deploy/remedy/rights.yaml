apiVersion: v1
kind: ServiceAccount
metadata:
  name: jobdoctor-remedy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jobdoctor-remedy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: jobdoctor-remedy
subjects:
  - kind: ServiceAccount
    name: jobdoctor-remedy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jobdoctor-remedy
rules:
  # A plan rests on lists. Just before each write, its job and its evidence are read again by name.
  - apiGroups: [argoproj.io]
    resources: [workflows, cronworkflows, workflowtaskresults]
    # These have no status subresource.
    verbs: [list, get, patch]
  - apiGroups: [kubeflow.org]
    resources: [mpijobs, pytorchjobs, tfjobs]
    verbs: [list, get]
  - apiGroups: [kubeflow.org]
    resources: [mpijobs/status]
    verbs: [patch]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [list, get]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/status]
    verbs: [patch]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainingruntimes, clustertrainingruntimes]
    verbs: [list]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [list, get]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, get, delete]
  # Optional: each write leaves an Event on its job.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
