# A schedule that runs a set of containers.
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: laundry
spec:
  schedules: ["15 6 * * 1"]
  workflowSpec:
    entrypoint: laundry
    volumes:
      - {name: basket, emptyDir: {}}
    templates:
      - name: laundry
        containerSet:
          volumeMounts:
            - {name: basket, mountPath: /basket}
          containers:
            - {name: wash, image: registry.example/washer:1}
            - {name: dry, image: registry.example/dryer:1, dependencies: [wash]}
            - {name: main, image: registry.example/iron:1, dependencies: [dry]}
        outputs:
          parameters:
            - name: shirts
              valueFrom: {path: /basket/shirts}
