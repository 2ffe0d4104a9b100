# The shards of a campaign, for Kubernetes 1.33 or later.
apiVersion: batch/v1
kind: Job
metadata:
  name: mbt-shards
spec:
  completionMode: Indexed
  completions: 8 # also in --shard, since a pod is not told
  parallelism: 8
  # A retry goes on from the checkpoint. Exit status 2 is retried as well: a second pod
  # of an index ends so while the first holds the folder.
  backoffLimitPerIndex: 6
  podReplacementPolicy: Failed # no new pod until the old one has ended
  podFailurePolicy:
    rules:
      # An eviction does not use up a retry.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
      # The shard is finished and has found a failure. The others go on.
      - action: FailIndex
        onExitCodes:
          containerName: mbtrun
          operator: In
          values: [1]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
      # By default, Kubernetes applies fsGroup only to ReadWriteOnce volumes, so this one
      # may belong to root. A server that refuses the chown may still let everyone write.
      initContainers:
        - name: own-volume
          image: CAMPAIGN_IMAGE
          command: [sh, -c, chown 65532 /campaign || echo "the volume must already be writable by user 65532"]
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: campaign, mountPath: /campaign}
      containers:
        - name: mbtrun
          image: CAMPAIGN_IMAGE
          # No shell comes between, so SIGTERM reaches mbtrun, which saves its work.
          command: [/built/mbtrun, run]
          args:
            - --built=/built
            - --seed=42
            - --duration=1h
            - --shard=kubernetes/8
            - --resume
            - --out=/campaign/shards/$(JOB_COMPLETION_INDEX)
            # The default is the node's cores, not the pod's share of them.
            - --workers=2
            # Below the pod's limit, so that a leak fails a test and not the pod.
            - --memory-limit=1GiB
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 3Gi}
          volumeMounts:
            - {name: campaign, mountPath: /campaign}
      volumes:
        - name: campaign
          persistentVolumeClaim: {claimName: mbt-campaign}
