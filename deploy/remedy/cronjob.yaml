apiVersion: batch/v1
kind: CronJob
metadata:
  name: jobdoctor-remedy
spec:
  schedule: "5,35 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 900
  jobTemplate:
    spec:
      # The next run is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: 1500
      template:
        spec:
          serviceAccountName: jobdoctor-remedy
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: jobdoctor
              image: kubectl-jobdoctor
              command:
                - sh
                - -c
                - |
                  # The shell would keep SIGTERM to itself. Passed on, it stops a run between two writes.
                  trap 'kill "$!"; wait; exit 143' TERM
                  status=0
                  for remedy in repair reap; do
                    kubectl-jobdoctor "$remedy" --all-namespaces --yes --grace="$GRACE" \
                      --up-to-cap --max-patches="$MAX_PATCHES" --max-deletes="$MAX_DELETES" &
                    # 1 means that an object changed meanwhile. The next run judges it again.
                    wait "$!" || [ "$?" -eq 1 ] || status=2
                  done
                  exit "$status"
              env:
                # Longer than the default, so that controllers and people get their chance first.
                - {name: GRACE, value: 30m}
                - {name: MAX_PATCHES, value: "50"}
                - {name: MAX_DELETES, value: "100"}
                - {name: XDG_STATE_HOME, value: /journal}
              volumeMounts:
                - {name: journal, mountPath: /journal}
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
          volumes:
            - name: journal
              persistentVolumeClaim: {claimName: jobdoctor-journal}
