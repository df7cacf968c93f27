apiVersion: v1
kind: Namespace
metadata:
  name: jobdoctor
  labels:
    pod-security.kubernetes.io/enforce: restricted
