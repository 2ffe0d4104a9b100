# The merge, for when the Job of the shards has ended. Its result is the campaign's verdict.
apiVersion: batch/v1
kind: Job
metadata:
  name: mbt-merge
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # A failure, or a missing shard: a second merge would say the same.
      - action: FailJob
        onExitCodes:
          containerName: mbtrun
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
      containers:
        - name: mbtrun
          image: CAMPAIGN_IMAGE
          command: [sh, -c, exec /built/mbtrun merge --out=/campaign/merged /campaign/shards/*]
          volumeMounts:
            - {name: campaign, mountPath: /campaign}
      volumes:
        - name: campaign
          persistentVolumeClaim: {claimName: mbt-campaign}
