apiVersion: v1
kind: ServiceAccount
metadata:
  name: jobdoctor-inspect
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jobdoctor-inspect
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: jobdoctor-inspect
subjects:
  - kind: ServiceAccount
    name: jobdoctor-inspect
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jobdoctor-inspect
rules:
  - apiGroups: [argoproj.io]
    resources: [workflows, cronworkflows, workflowtaskresults]
    verbs: [list]
  - apiGroups: [kubeflow.org]
    resources: [mpijobs, pytorchjobs, tfjobs]
    verbs: [list]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs, trainingruntimes, clustertrainingruntimes]
    verbs: [list]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # Optional: to quote Warning events, and to see that a controller is down.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
