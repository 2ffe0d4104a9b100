package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/progress"
	"github.com/gombat/gombat/internal/tool/replay"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [flags] FILE... [PACKAGES]",
		Short: "Run trace files step by step",
		Long: `Run trace files against the present code, and show their steps. For a file in a campaign's
folder or in a package's testdata, the package, the Go test and the build flags are known.
For any other, the Go test is looked for in PACKAGES, by default ./...

To replay all the trace files in a folder, or all the failures of a campaign, name that folder
in place of the files.`,
		Example: `  mbtrun replay --adopt night/failures/TestQueue-assertion-be27d184.yaml
  mbtrun replay night
  mbtrun replay --run TestQueue scenario.yaml ./queue`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineTests()
	s.defineBuild()
	s.defineInstrument()
	adopt := cmd.Flags().Bool("adopt", false, "copy each file into the package's testdata, where go test replays it")
	update := cmd.Flags().Bool("update", false, "rewrite each file to fit the present model: add the values that it lacks, and name picked elements")
	cmd.MarkFlagsMutuallyExclusive("adopt", "update")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("replay needs a trace file")
		}
		files, packages, err := splitFiles(args)
		if err != nil {
			return err
		}
		o, err := s.options(packages)
		if err != nil {
			return err
		} else if *adopt && o.Built != "" {
			return errors.New("--adopt needs the package's source, which --built does not have")
		}
		workspace, err := campaign.NewWorkspace()
		if err != nil {
			return err
		}
		defer workspace.Close() //nolint:errcheck // a temporary folder that stays does no harm
		replayer := &replay.Replayer{Options: o, Adopt: *adopt, Update: *update, Log: progress.New(os.Stderr, false).Log, Workspace: workspace}
		return replayFiles(cmd.Context(), replayer, files, cmd.OutOrStdout())
	}
	return cmd
}

// splitFiles takes the trace files from the beginning of the arguments. Only the first may be
// a folder, since a later one would be a package.
func splitFiles(args []string) (files, packages []string, err error) {
	files, err = replay.Files(args[0])
	for packages = args[1:]; len(packages) > 0 && store.IsTrace(packages[0]); packages = packages[1:] {
		files = append(files, packages[0])
	}
	return files, packages, err
}

func replayFiles(ctx context.Context, replayer *replay.Replayer, files []string, out io.Writer) error {
	failures := 0
	for i, file := range files {
		if len(files) > 1 {
			fmt.Fprintf(out, "%s--- %s\n", strings.Repeat("\n", min(i, 1)), text.Line(file))
		}
		replayed, err := replayer.Replay(ctx, file)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		fmt.Fprint(out, replayed.Text)
		if replayed.Adopted != "" {
			outcome := "adopted as"
			if replayed.Present {
				outcome = "not copied: the same trace is already in"
			}
			fmt.Fprintln(out, "\n"+outcome, text.Line(source.Pos(replayed.Adopted).Short()))
		}
		if replayed.Update != "" {
			fmt.Fprintln(out, "\n"+replayed.Update)
		}
		if replayed.Failed {
			failures++
		}
	}
	if len(files) == 0 {
		fmt.Fprintln(out, "the campaign has no trace file to replay")
	} else if len(files) > 1 {
		fmt.Fprintf(out, "\n%d of %d files failed\n", failures, len(files))
	}
	if failures > 0 {
		return errFailed
	}
	return nil
}
