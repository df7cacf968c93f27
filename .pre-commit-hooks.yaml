# Each hook runs once over all changed files, so that references between them resolve.
- id: jobdoctor-lint
  name: kubectl jobdoctor lint
  description: Lint Argo Workflows and Kubeflow training jobs. Builds the tool with Cargo.
  entry: kubectl-jobdoctor lint
  language: rust
  files: (?i)\.(ya?ml|json)$
  require_serial: true

- id: jobdoctor-lint-system
  name: kubectl jobdoctor lint
  description: Lint Argo Workflows and Kubeflow training jobs with the kubectl-jobdoctor on the PATH.
  entry: kubectl-jobdoctor lint
  language: system
  files: (?i)\.(ya?ml|json)$
  require_serial: true

- id: jobdoctor-lint-rendered
  name: kubectl jobdoctor lint --render
  description: Lint what the changed Helm charts and kustomizations render, with the programs on the PATH.
  entry: kubectl-jobdoctor lint --render
  language: system
  files: (?i)(\.(ya?ml|json|tpl)|(^|/)Kustomization)$
  require_serial: true
