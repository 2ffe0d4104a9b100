package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/campaign"
	"github.com/gombat/gombat/internal/display"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/source"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [flags] FILE [PACKAGES]",
		Short: "Run a trace file step by step",
		Long: `Run a trace file against the present code, and show its steps. For a file in a campaign's
folder or in a package's testdata, the package, the Go test and the build flags are known.
For any other, the Go test is looked for in PACKAGES, by default ./...`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineTests()
	s.defineBuild()
	adopt := cmd.Flags().Bool("adopt", false, "copy the file into the package's testdata, where go test replays it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("replay needs a trace file")
		}
		o, err := s.options(args[1:])
		if err != nil {
			return err
		}
		if *adopt && o.Built != "" {
			return errors.New("--adopt needs the package's source, which --built does not have")
		}
		replayed, err := campaign.Replay(cmd.Context(), args[0], o, *adopt, display.New(os.Stderr, false).Log)
		if err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		if fmt.Fprint(cmd.OutOrStdout(), replayed.Text); replayed.Adopted != "" {
			outcome := "adopted as"
			if replayed.Present {
				outcome = "not copied: the same trace is already in"
			}
			fmt.Fprintln(cmd.OutOrStdout(), "\n"+outcome, prose.Line(source.Pos(replayed.Adopted).Short()))
		}
		if replayed.Failed {
			return errFailed
		}
		return nil
	}
	return cmd
}
