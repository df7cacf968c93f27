# A CronJob that inspects every namespace, and can write nothing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jobdoctor
resources:
  - namespace.yaml
  - rights.yaml
  - cronjob.yaml
