package kubernetes

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
)

func equal[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func container(job *batch.Job) core.Container { return job.Spec.Template.Spec.Containers[0] }

// flagValue returns the value of the container's --name=value, or "".
func flagValue(job *batch.Job, name string) string {
	for _, arg := range container(job).Args {
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}

// actionOn returns what a Job does when its container exits with a status, or when the
// pod also has a condition. The first rule that matches decides.
func actionOn(job *batch.Job, status int32, condition core.PodConditionType) batch.PodFailurePolicyAction {
	for _, rule := range job.Spec.PodFailurePolicy.Rules {
		if on := rule.OnExitCodes; on != nil && (on.ContainerName == nil || *on.ContainerName == container(job).Name) &&
			slices.Contains(on.Values, status) == (on.Operator == batch.PodFailurePolicyOnExitCodesOpIn) {
			return rule.Action
		}
		if slices.Contains(rule.OnPodConditions, batch.PodFailurePolicyOnPodConditionsPattern{Type: condition, Status: core.ConditionTrue}) {
			return rule.Action
		}
	}
	return batch.PodFailurePolicyActionCount
}

func TestEachIndexIsAShard(t *testing.T) {
	job := load[batch.Job](t, "shards.yaml")
	equal(t, "completionMode", job.Spec.CompletionMode, new(batch.IndexedCompletion))
	equal(t, "--shard", flagValue(job, "shard"), fmt.Sprint("kubernetes/", *job.Spec.Completions))
	equal(t, "the end of --out", path.Base(flagValue(job, "out")), "$(JOB_COMPLETION_INDEX)")
	equal(t, "has --seed", flagValue(job, "seed") != "", true)
	equal(t, "--workers", flagValue(job, "workers"), new(container(job)).Resources.Requests.Cpu().String())
}

func TestAnIndexMayStartAgain(t *testing.T) {
	job := load[batch.Job](t, "shards.yaml")
	equal(t, "has --resume", slices.Contains(container(job).Args, "--resume"), true)
	equal(t, "has retries", *job.Spec.BackoffLimitPerIndex > 0, true)
	equal(t, "podReplacementPolicy", job.Spec.PodReplacementPolicy, new(batch.Failed))
	equal(t, "on a folder in use", actionOn(job, 2, ""), batch.PodFailurePolicyActionCount)
	equal(t, "on a kill", actionOn(job, 137, ""), batch.PodFailurePolicyActionCount)
	equal(t, "on an eviction", actionOn(job, 130, core.DisruptionTarget), batch.PodFailurePolicyActionIgnore)
}

func TestAFailureIsNotRetried(t *testing.T) {
	shards, merge := load[batch.Job](t, "shards.yaml"), load[batch.Job](t, "merge.yaml")
	equal(t, "a shard", actionOn(shards, 1, ""), batch.PodFailurePolicyActionFailIndex)
	equal(t, "maxFailedIndexes, which would stop the other shards", shards.Spec.MaxFailedIndexes, nil)
	equal(t, "the merge", actionOn(merge, 1, ""), batch.PodFailurePolicyActionFailJob)
}

func TestTheMergeFindsTheShards(t *testing.T) {
	claim := load[core.PersistentVolumeClaim](t, "volume.yaml")
	equal(t, "kind", claim.GroupVersionKind(), core.SchemeGroupVersion.WithKind("PersistentVolumeClaim"))
	equal(t, "accessModes", claim.Spec.AccessModes, []core.PersistentVolumeAccessMode{core.ReadWriteMany})

	shards, merge := load[batch.Job](t, "shards.yaml"), load[batch.Job](t, "merge.yaml")
	folders := path.Dir(flagValue(shards, "out"))
	equal(t, "the merge takes "+folders, strings.HasSuffix(strings.Join(container(merge).Command, " "), " "+folders+"/*"), true)
	for _, job := range []*batch.Job{shards, merge} {
		volume, mount := job.Spec.Template.Spec.Volumes[0], container(job).VolumeMounts[0]
		equal(t, job.Name+": claim", volume.PersistentVolumeClaim.ClaimName, claim.Name)
		equal(t, job.Name+": mounted volume", mount.Name, volume.Name)
		equal(t, job.Name+": mountPath", mount.MountPath, path.Dir(folders))
	}
}

func TestBothJobsCanBeSubmitted(t *testing.T) {
	script := read(t, "submit.sh")
	for _, file := range []string{"shards.yaml", "merge.yaml"} {
		job := load[batch.Job](t, file)
		equal(t, file+": kind", job.GroupVersionKind(), batch.SchemeGroupVersion.WithKind("Job"))
		equal(t, file+": restartPolicy, as podFailurePolicy demands", job.Spec.Template.Spec.RestartPolicy, core.RestartPolicyNever)
		equal(t, file+": submit.sh sets its image", strings.Contains(script, "s|"+container(job).Image+"|"), true)
		equal(t, file+": submit.sh waits for it", strings.Contains(script, "outcome "+job.Name), true)
	}
}

// The default fsGroupPolicy of a CSI driver leaves a ReadWriteMany volume as it is.
func TestTheVolumeIsWritableWithoutFSGroup(t *testing.T) {
	shards, merge := load[batch.Job](t, "shards.yaml"), load[batch.Job](t, "merge.yaml")
	pod := shards.Spec.Template.Spec
	if len(pod.InitContainers) != 1 {
		t.Fatalf("got %d init containers, want one that gives the volume to the pod's user", len(pod.InitContainers))
	}
	owner, mounts := pod.InitContainers[0], container(shards).VolumeMounts
	chown := fmt.Sprintf("sh -c chown %d %s ||", *pod.SecurityContext.RunAsUser, mounts[0].MountPath)
	equal(t, "the command begins with "+chown, strings.HasPrefix(strings.Join(owner.Command, " "), chown), true)
	equal(t, "volumeMounts", owner.VolumeMounts, mounts)
	equal(t, "image", owner.Image, container(shards).Image)
	equal(t, "runAsUser", owner.SecurityContext.RunAsUser, new(int64(0)))
	equal(t, "runAsNonRoot, which must override the pod's", owner.SecurityContext.RunAsNonRoot, new(false))
	equal(t, "added capabilities", owner.SecurityContext.Capabilities.Add, []core.Capability{"CHOWN"})
	equal(t, "the user of the merge", merge.Spec.Template.Spec.SecurityContext.RunAsUser, pod.SecurityContext.RunAsUser)
}
