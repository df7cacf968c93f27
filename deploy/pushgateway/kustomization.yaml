# Makes the inspecting CronJob send metrics to a Prometheus Pushgateway, in place of logging a table.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: cronjob.yaml
    target: {kind: CronJob, name: jobdoctor-inspect}
