# A workflow that will never end: attempt (0) of task `south` fell back to Pending as its pod died.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: tiles, namespace: ml, uid: c3a81f7d, creationTimestamp: "2026-03-02T05:00:00Z"}
spec:
  entrypoint: main
  templates:
    - name: main
      dag:
        tasks: [{name: north, template: render}, {name: south, template: render}]
    - name: render
      retryStrategy: {limit: 3, retryPolicy: Always}
      container: {image: example/render}
status:
  phase: Running
  startedAt: "2026-03-02T05:00:00Z"
  nodes:
    tiles:
      name: tiles
      displayName: tiles
      type: DAG
      templateName: main
      phase: Running
      startedAt: "2026-03-02T05:00:00Z"
      children: [tiles-3848093891, tiles-2047501969]
    tiles-3848093891:
      name: tiles.north
      displayName: north
      type: Retry
      templateName: render
      phase: Succeeded
      startedAt: "2026-03-02T05:00:00Z"
      finishedAt: "2026-03-02T06:10:00Z"
      boundaryID: tiles
      children: [tiles-2858524558]
    tiles-2858524558:
      name: tiles.north(0)
      displayName: north(0)
      type: Pod
      templateName: render
      phase: Succeeded
      startedAt: "2026-03-02T05:00:00Z"
      finishedAt: "2026-03-02T06:10:00Z"
      boundaryID: tiles
    tiles-2047501969:
      name: tiles.south
      displayName: south
      type: Retry
      templateName: render
      phase: Succeeded
      startedAt: "2026-03-02T05:00:00Z"
      finishedAt: "2026-03-02T07:05:00Z"
      boundaryID: tiles
      children: [tiles-631160040, tiles-2979776437]
    tiles-631160040:
      name: tiles.south(0)
      displayName: south(0)
      type: Pod
      templateName: render
      phase: Pending
      message: ContainerCreating
      startedAt: "2026-03-02T05:00:00Z"
      finishedAt: "2026-03-02T05:58:00Z"
      boundaryID: tiles
    tiles-2979776437:
      name: tiles.south(1)
      displayName: south(1)
      type: Pod
      templateName: render
      phase: Succeeded
      startedAt: "2026-03-02T05:59:00Z"
      finishedAt: "2026-03-02T07:05:00Z"
      boundaryID: tiles
