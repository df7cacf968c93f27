# Example rules, for Prometheus' `rule_files`. In a PrometheusRule, `groups` goes under `spec`.
groups:
  - name: jobdoctor
    rules:
      - alert: JobsWasteGpus
        expr: jobdoctor_wasted_gpus > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} GPUs in {{ $labels.namespace }} are held by jobs that are stuck, finished or gone"
          description: "Run: kubectl jobdoctor inspect -n {{ $labels.namespace }}"
      - alert: JobsAreStuck
        expr: sum by (namespace, rule) (jobdoctor_findings{severity="error"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} findings of {{ $labels.rule }} in {{ $labels.namespace }}"
          description: "Run: kubectl jobdoctor inspect -n {{ $labels.namespace }} --rule {{ $labels.rule }}"
      # A Pushgateway keeps the last push for ever, so the two above cannot tell that the runs have stopped.
      - alert: JobdoctorIsBlind
        expr: >-
          jobdoctor_run_complete == 0
          or time() - jobdoctor_run_timestamp_seconds > 1800
          or absent(jobdoctor_run_timestamp_seconds)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: jobdoctor has not seen the whole cluster for half an hour or more
          description: "Read the log of the last Job of CronJob jobdoctor-inspect."
