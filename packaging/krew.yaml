apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: jobdoctor
spec:
  version: "@TAG@"
  homepage: "@REPOSITORY@"
  shortDescription: Lint, unstick and clean up Argo and Kubeflow jobs
  description: |
    Finds mistakes in Argo Workflows and Kubeflow training jobs, explains why
    a job is stuck, patches its status so that its controller can finish it,
    and deletes the pods that it leaked.
  caveats: |
    For tab completion, save this on your PATH as an executable file named
    kubectl_complete-jobdoctor:
      #!/bin/sh
      exec kubectl-jobdoctor __complete "$@" </dev/null 2>/dev/null
  platforms:
