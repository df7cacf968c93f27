# A DAG with `depends`, which also calls a library.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: bake
spec:
  entrypoint: bread
  arguments:
    parameters:
      - {name: flour, value: rye}
  templates:
    - name: bread
      dag:
        tasks:
          - name: mix
            template: work
            arguments:
              parameters:
                - {name: what, value: "{{workflow.parameters.flour}}"}
          - name: heat
            templateRef: {name: kitchen, template: oven}
          - name: shape
            template: work
            depends: mix && heat
            withItems: [loaf, roll]
            arguments:
              parameters:
                - {name: what, value: "{{item}} from {{tasks.mix.outputs.parameters.made}}"}
          - name: sell
            template: work
            depends: shape && mix
            arguments:
              parameters:
                - {name: what, value: "{{tasks.mix.outputs.parameters.made}}"}
    - name: work
      inputs:
        parameters:
          - name: what
      container:
        image: registry.example/baker:1
        args: ["{{inputs.parameters.what}}"]
      outputs:
        parameters:
          - name: made
            valueFrom: {path: /out/made}
---
# A DAG with `dependencies`, whose artifacts come from git and HDFS.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: survey
spec:
  entrypoint: survey
  volumes:
    - {name: scratch, emptyDir: {}}
  templates:
    - name: survey
      dag:
        tasks:
          - {name: collect, template: collect}
          - name: draw
            template: draw
            dependencies: [collect]
            arguments:
              artifacts:
                - {name: points, from: "{{tasks.collect.outputs.artifacts.points}}"}
          - name: publish
            dependencies: [draw]
            templateRef: {name: town-hall, template: post, clusterScope: true}
    - name: collect
      inputs:
        artifacts:
          - name: plans
            path: /in/plans
            git: {repo: "https://git.example/plans.git"}
          - name: readings
            path: /in/readings
            hdfs: {addresses: ["hdfs.example:8020"], path: /readings, hdfsUser: surveyor}
      container:
        image: registry.example/survey:1
        volumeMounts:
          - {name: scratch, mountPath: /scratch}
      outputs:
        artifacts:
          - {name: points, path: /out/points}
    - name: draw
      inputs:
        artifacts:
          - {name: points, path: /in/points}
      container: {image: registry.example/plotter:1}
