apiVersion: batch/v1
kind: CronJob
metadata:
  name: jobdoctor-inspect
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 300
  jobTemplate:
    spec:
      # The next run is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: 540
      template:
        spec:
          serviceAccountName: jobdoctor-inspect
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: jobdoctor
              image: kubectl-jobdoctor
              # Findings do not fail the Job. A run that could not read the cluster does.
              command: [kubectl-jobdoctor, inspect, --all-namespaces, --fail-on=never]
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
