apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: jobdoctor-journal
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
