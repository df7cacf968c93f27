# Templates that the other files call, and the ways to run a whole one.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: kitchen
spec:
  entrypoint: oven
  templates:
    - name: oven
      container: {image: registry.example/oven:1}
      metrics:
        prometheus:
          - name: oven_runs
            help: How often the oven was lit
            labels:
              - {key: outcome, value: "{{status}}"}
            counter: {value: "1"}
          - name: oven_seconds
            help: How long the oven burnt
            gauge: {value: "{{duration}}"}
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata:
  name: town-hall
spec:
  templates:
    - name: post
      resource:
        action: create
        manifest: |
          apiVersion: v1
          kind: ConfigMap
          metadata:
            generateName: notice-
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: light-the-oven
spec:
  workflowTemplateRef: {name: kitchen}
