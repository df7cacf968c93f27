apiVersion: batch/v1
kind: CronJob
metadata:
  name: jobdoctor-inspect
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: jobdoctor
              env:
                - {name: PUSHGATEWAY, value: "http://prometheus-pushgateway.monitoring.svc:9091"}
              command:
                - sh
                - -c
                - |
                  metrics=$(kubectl-jobdoctor inspect --all-namespaces --fail-on=never --output=prometheus)
                  status=$?
                  # An incomplete run says so in its metrics. With none at all, the last ones stay, and grow stale.
                  [ -n "$metrics" ] || exit 2
                  # PUT replaces the whole group, so a finding that is gone leaves no series behind.
                  printf '%s\n' "$metrics" | curl --fail --silent --show-error --max-time 60 \
                    --request PUT --data-binary @- "$PUSHGATEWAY/metrics/job/jobdoctor" || exit 2
                  exit "$status"
