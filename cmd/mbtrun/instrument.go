package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument"
)

func instrumentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "instrument [flags] PATTERNS",
		Short: "Rewrite packages so that Gombat schedules their goroutines",
		Long: `Rewrite the packages that match PATTERNS, which may be dependencies, and print the path of an overlay
file for the go command. No source file is changed. In a build with the overlay, Gombat decides the
order of the goroutines in each run that has the option mbt.Synctest().

The overlay cannot be combined with go test -cover, which ignores it. For the coverage of the
rewritten code, use mbtrun run --instrument.`,
		Example: `  go test -overlay "$(mbtrun instrument ./... github.com/some/pool)" ./...`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineBuild()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := makeOverlay(cmd, s, campaign.SplitList(strings.Join(args, ",")))
		// The go command takes an empty -overlay for none, and would go on to pass without the scheduler.
		fmt.Fprintln(cmd.OutOrStdout(), cmp.Or(path, "mbtrun-instrument-has-failed"))
		return err
	}
	return cmd
}

func makeOverlay(cmd *cobra.Command, s *settings, patterns []string) (path string, err error) {
	o, err := s.optionsWithTests(patterns)
	if err != nil {
		return "", err
	}
	workspace, err := campaign.NewWorkspace()
	if err != nil {
		return "", err
	}
	defer workspace.Close() //nolint:errcheck // a temporary folder that stays does no harm
	overlay, err := instrument.Make(cmd.Context(), gocmd.Tool{Scratch: workspace.Dir}, o.Build.Flags(), patterns)
	if err != nil {
		return "", cmp.Or(cmd.Context().Err(), err)
	}
	for _, note := range overlay.Notes {
		fmt.Fprintln(os.Stderr, "mbtrun: note:", text.Line(note))
	}
	return overlay.Path, nil
}
