package instrument_test

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument"
)

func TestProbes(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds test binaries")
	}
	for name, flags := range map[string][]string{"plain": nil, "race": {"-race"}} {
		t.Run(name, func(t *testing.T) {
			env, err := gocmd.Tool{}.Variables(t.Context(), "CGO_ENABLED")
			require.NoError(t, err)
			if flags != nil && env["CGO_ENABLED"] != "1" {
				t.Skip("the race detector needs cgo")
			}
			overlay, err := instrument.Make(t.Context(), gocmd.Tool{}, flags, []string{"./testdata/probes"})
			require.NoError(t, err)
			out, err := exec.Command("go", slices.Concat([]string{"test", "-vet=off", "-overlay", overlay.Path}, flags, []string{"./testdata/probes"})...).CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}
