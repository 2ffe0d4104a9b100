package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/campaign"
	"github.com/gombat/gombat/internal/display"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/store"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [flags] FILE... [PACKAGES]",
		Short: "Run trace files step by step",
		Long: `Run trace files against the present code, and show their steps. For a file in a campaign's
folder or in a package's testdata, the package, the Go test and the build flags are known.
For any other, the Go test is looked for in PACKAGES, by default ./...`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineTests()
	s.defineBuild()
	adopt := cmd.Flags().Bool("adopt", false, "copy each file into the package's testdata, where go test replays it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("replay needs a trace file")
		}
		files, packages := args[:1], args[1:]
		for len(packages) > 0 && store.IsTrace(packages[0]) {
			files, packages = args[:len(files)+1], packages[1:]
		}
		var verdict error
		for i, file := range files {
			o, err := s.options(packages) // afresh, since a file's place completes them
			if err != nil {
				return err
			}
			if len(files) > 1 {
				fmt.Fprintf(cmd.OutOrStdout(), "%s--- %s\n", strings.Repeat("\n", min(i, 1)), prose.Line(file))
			}
			if err := replay(cmd, file, o, *adopt); errors.Is(err, errFailed) {
				verdict = err
			} else if err != nil {
				return err
			}
		}
		return verdict
	}
	return cmd
}

func replay(cmd *cobra.Command, file string, o *campaign.Options, adopt bool) error {
	if adopt && o.Built != "" {
		return errors.New("--adopt needs the package's source, which --built does not have")
	}
	replayed, err := campaign.Replay(cmd.Context(), file, o, adopt, display.New(os.Stderr, false).Log)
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
