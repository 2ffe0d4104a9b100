// Package kubernetes checks the manifests in this folder against the Kubernetes API types.
// It is a module of its own, so that those stay out of users' go.mod.
package kubernetes

import (
	"errors"
	"os"
	"strings"
	"testing"

	batch "k8s.io/api/batch/v1"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// decode is as strict as the API server. yaml.UnmarshalStrict is not: it ignores case.
func decode(manifest string, into any) error {
	data, err := yaml.YAMLToJSONStrict([]byte(manifest))
	if err != nil {
		return err
	}
	unknown, err := json.UnmarshalStrict(data, into)
	return errors.Join(append(unknown, err)...)
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func load[T any](t *testing.T, file string) *T {
	t.Helper()
	object := new(T)
	if err := decode(read(t, file), object); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return object
}

func TestMistakesAreCaught(t *testing.T) {
	for _, c := range []struct{ name, right, wrong, want string }{
		{"misspelt", "completionMode:", "completionsMode:", `unknown field "spec.completionsMode"`},
		{"misspelt in a list", "onExitCodes:", "onExitCode:", `unknown field "spec.podFailurePolicy.rules[1].onExitCode"`},
		{"wrong case", "backoffLimitPerIndex:", "backOffLimitPerIndex:", `unknown field "spec.backOffLimitPerIndex"`},
		{"twice", "parallelism:", "completions:", `"completions" already set`},
		{"wrong type", `"True"`, "True", "cannot unmarshal bool"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := decode(strings.Replace(read(t, "shards.yaml"), c.right, c.wrong, 1), &batch.Job{})
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %s", err, c.want)
			}
		})
	}
}
