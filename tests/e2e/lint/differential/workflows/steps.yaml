# Steps that pass parameters and artifacts along, with loops, a daemon, hooks and an exit handler.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: harvest-report
spec:
  entrypoint: report
  onExit: farewell
  arguments:
    parameters:
      - {name: orchard, value: north}
  templates:
    - name: report
      steps:
        - - {name: scales, template: scales}
        - - name: weigh
            template: weigh
            arguments:
              parameters:
                - {name: address, value: "{{steps.scales.ip}}"}
            hooks:
              running: {expression: 'steps.weigh.status == "Running"', template: farewell}
        - - name: label
            template: label
            withItems:
              - {fruit: pear, crates: 3}
              - {fruit: plum, crates: 5}
            arguments:
              parameters:
                - {name: text, value: "{{item.fruit}} of {{steps.weigh.outputs.parameters.total}}"}
              artifacts:
                - {name: ledger, from: "{{steps.weigh.outputs.artifacts.ledger}}"}
        - - {name: rest, template: rest}
    - name: scales
      daemon: true
      container: {image: registry.example/scales:1}
    - name: weigh
      inputs:
        parameters:
          - name: address
      script:
        image: registry.example/shell:1
        command: [sh]
        source: weigh --at {{inputs.parameters.address}} --orchard {{workflow.parameters.orchard}}
      outputs:
        parameters:
          - name: total
            globalName: harvest
            valueFrom: {path: /out/total}
        artifacts:
          - {name: ledger, path: /out/ledger.csv}
    - name: label
      inputs:
        parameters:
          - name: text
        artifacts:
          - {name: ledger, path: /in/ledger.csv}
      container:
        image: registry.example/printer:1
        args: ["{{inputs.parameters.text}}", "{{workflow.outputs.parameters.harvest}}"]
    - name: rest
      suspend: {duration: 20s}
    - name: farewell
      container:
        image: registry.example/mail:1
        args: ["{{workflow.name}} is {{workflow.status}}"]
