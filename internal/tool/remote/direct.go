package remote

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/child"
)

// RunDirect runs the target's Go test once, with a budget for each of its calls of the target's
// model; see wire.Config.Direct. It returns the output if the test fails, and otherwise "".
func (t *Target) RunDirect(ctx context.Context, direct wire.Direct, budget runner.Overrides) (failed string, err error) {
	cmd, output := command(ctx, t.Package, text.RunPattern(t.Config.Call.Test))
	config := t.Config
	config.Direct = &direct
	config.Overrides.Tests, config.Overrides.Duration = budget.Tests, budget.Duration
	if err := setConfig(cmd, config); err != nil {
		return "", err
	}
	cleanup, err := child.Start(cmd)
	if err != nil {
		return "", cmp.Or(ctx.Err(), err)
	}
	defer cleanup()
	err = cmd.Wait()
	if cmd.ProcessState != nil && child.Terminated(cmd.ProcessState) {
		time.Sleep(signalTime)
	}
	if ctx.Err() != nil || cmd.ProcessState == nil {
		return "", cmp.Or(ctx.Err(), err)
	}
	// A Go test that fails when a run is empty does so here too, if it also runs other models.
	printed := output.String()
	callsPassed := strings.LastIndex(printed, wire.DirectPassed) > strings.LastIndex(printed, wire.DirectBegins)
	if cmd.ProcessState.Success() || t.FailsWhenIdle && callsPassed {
		return "", nil
	}
	printed = strings.NewReplacer(wire.DirectBegins, "", wire.DirectPassed, "").Replace(printed)
	return cmp.Or(lastBytes(printed, maxOutput), cmd.ProcessState.String()), nil
}

// FailedDirectly explains the output that RunDirect returns.
const FailedDirectly = "the Go test failed when all its calls of mbt.Run with this model were run in one process, as go test runs them\n" +
	"If those calls come in a map's order, mbtrun cannot tell them apart. Give each a subtest of its own, with t.Run."
