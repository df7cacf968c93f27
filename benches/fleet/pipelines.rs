//! Workflow manifests, shaped like those that a pipeline compiler writes.

/// One template for each task. Each task takes a parameter and an artifact from the one before it.
pub fn pipeline(number: usize, tasks: usize) -> String {
    let calls: String = (0..tasks).map(call).collect();
    let templates: String = (0..tasks).map(|task| template(number, task)).collect();
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: pipeline-{number}-
  labels: {{team: ranking}}
spec:
  entrypoint: main
  serviceAccountName: pipeline-runner
  arguments:
    parameters:
    - {{name: dataset, value: clicks-{number}}}
  templates:
  - name: main
    dag:
      tasks:
{calls}{templates}"
    )
}

fn call(task: usize) -> String {
    let head = format!("      - name: step-{task}\n        template: step-{task}\n");
    match task.checked_sub(1) {
        None => format!(
            "{head}        arguments:
          parameters:
          - {{name: rows, value: '0'}}
          artifacts:
          - {{name: data, raw: {{data: seed}}}}
"
        ),
        Some(before) => format!(
            "{head}        dependencies: [step-{before}]
        arguments:
          parameters:
          - {{name: rows, value: '{{{{tasks.step-{before}.outputs.parameters.rows}}}}'}}
          artifacts:
          - {{name: data, from: '{{{{tasks.step-{before}.outputs.artifacts.data}}}}'}}
"
        ),
    }
}

fn template(number: usize, task: usize) -> String {
    format!(
        "  - name: step-{task}
    inputs:
      parameters:
      - {{name: rows}}
      artifacts:
      - {{name: data, path: /tmp/inputs/data}}
    outputs:
      parameters:
      - name: rows
        valueFrom: {{path: /tmp/outputs/rows}}
      artifacts:
      - {{name: data, path: /tmp/outputs/data}}
    retryStrategy: {{limit: 2, retryPolicy: Always}}
    container:
      image: registry.example/ranking/step:{number}.{task}
      command:
      - python3
      - -c
      - |
        import pathlib, sys
        rows = pathlib.Path('/tmp/inputs/data').read_text().splitlines()
        kept = [row for row in rows if sys.argv[1] in row]
        pathlib.Path('/tmp/outputs/data').write_text(''.join(kept))
        pathlib.Path('/tmp/outputs/rows').write_text(str(len(kept)))
      args: ['{{{{workflow.parameters.dataset}}}}', '{{{{inputs.parameters.rows}}}}']
      env:
      - {{name: STEP, value: '{task}'}}
      resources:
        requests: {{cpu: 500m, memory: 1Gi}}
"
    )
}
