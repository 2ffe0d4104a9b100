// Command mbtrun runs the models in Go tests as a campaign: for as long as asked, on all
// cores or many machines, past failures and crashes. See "mbtrun help".
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/text"
)

// The exit statuses.
const (
	passed      = 0
	failed      = 1
	unusable    = 2
	interrupted = 130
)

// errFailed ends a command that has printed its failures.
var errFailed = errors.New("failed")

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{
		Use:   "mbtrun",
		Short: "Run the models in Go tests as long, seeded campaigns",
		Long: `mbtrun finds the Go tests that call mbt.Run or mbt.Check, and runs their models and properties
in worker processes.

Exit status: 0 passed; 1 a failure or an unmet gate; 2 wrong usage, bad configuration,
a build error, no model found, or an incomplete merge; 130 interrupted.`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("a command is needed\n\n%s", cmd.UsageString())
		},
	}
	root.Flags().Bool("version", false, "print the version of mbtrun") // cobra's own would take -v too
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(runCommand(), replayCommand(), mergeCommand(), buildCommand(), instrumentCommand(), inferCommand())
	root.AddCommand(observeCommand(), graphCommand(), preconditionsCommand())
	refuseUnknownTopics(root)
	err := root.ExecuteContext(ctx)
	if _, _, unknown := root.Find(os.Args[1:]); err != nil && unknown != nil {
		err = explainUnknownCommand(err)
	}
	switch {
	case ctx.Err() != nil && (err == nil || errors.Is(err, errFailed) || errors.Is(err, ctx.Err())):
		return interrupted
	case err == nil:
		return passed
	case errors.Is(err, errFailed):
		return failed
	}
	fmt.Fprintln(os.Stderr, "mbtrun:", text.Printable(err.Error()))
	return unusable
}
