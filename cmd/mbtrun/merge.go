package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/campaign"
)

// maxNamed is how many folders a message names.
const maxNamed = 50

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge --out DIR DIR...",
		Short: "Add up the shards of a campaign",
		Long: `Add up the folders of a campaign's shards, and check its gates. Their order does not matter,
and of a shard that is there twice the more advanced copy counts. If a shard is missing or
unfinished, the reports are written all the same, and the exit status is 2.`,
	}
	out := cmd.Flags().String("out", "", "write the sum to `DIR`")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if len(dirs) == 0 {
			return errors.New("merge needs the folders of the shards")
		} else if *out == "" {
			return errors.New("merge needs --out")
		}
		state, empty, err := campaign.Merge(cmd.Context(), *out, dirs)
		if err != nil {
			return err
		}
		fmt.Fprint(cmd.OutOrStdout(), state.Text(*out, ""))
		if empty != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "mbtrun: there is no campaign in", text.Line(text.List(empty, maxNamed)))
		}
		if !state.Complete {
			return errors.New(state.WhyIncomplete())
		}
		if !state.Passed() {
			return errFailed
		}
		return nil
	}
	return cmd
}
