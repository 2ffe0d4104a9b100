# The folders of the shards and of the merge. File locks must hold across nodes, as they
# do on NFSv4 and CephFS: they keep a second pod of one index out of its folder.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mbt-campaign
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
