# Everything in ../inspect, and a second CronJob, with an account of its own, that repairs and reaps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jobdoctor
resources:
  - ../inspect
  - rights.yaml
  - journal.yaml
  - cronjob.yaml
