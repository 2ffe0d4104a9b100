package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/guardcov"
)

func preconditionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preconditions [flags] PACKAGES",
		Short: "Count how often the guard clauses of any Go code pass and fail under its tests",
		Long: `Find the guard clauses of PACKAGES: the checks at the head of a function, on its arguments or
receiver, that panic or return an error. Run the Go tests, and print how often each check passed
and failed. It needs no model. If tests fail, the counts are still shown, and the exit status is 1.`,
		Example: `  mbtrun preconditions ./...
  mbtrun preconditions --run TestQueueModel --tested-by ./models ./queue
  mbtrun preconditions --profile cover.out --json ./...`,
	}
	var o guardcov.Options
	flags := cmd.Flags()
	flags.StringVar(&o.Run, "run", "", "run only the Go tests that match `REGEXP`, as go test does")
	flags.StringSliceVar(&o.TestedBy, "tested-by", nil, "run the Go tests of a comma-separated `LIST` of packages (default: PACKAGES)")
	flags.StringArrayVar(&o.Profiles, "profile", nil, "run no Go tests, and read a cover profile from `FILE`; several add up")
	flags.Func("tags", "build with a comma-separated `LIST` of tags", func(message string) (err error) {
		o.Tags, err = asList(message)
		return err
	})
	asJSON := flags.Bool("json", false, "print the guards as a JSON array")
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		if _, err := regexp.Compile(o.Run); err != nil {
			return fmt.Errorf("--run: %w", err)
		} else if len(packages) == 0 {
			return errNoPackages
		} else if o.Profiles != nil && (flags.Changed("run") || flags.Changed("tested-by")) {
			return errors.New("--profile runs no tests, so it takes neither --run nor --tested-by")
		}
		o.Patterns = packages
		report, err := guardcov.Measure(cmd.Context(), o)
		if err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		fmt.Fprint(cmd.ErrOrStderr(), text.Printable(report.Failures))
		if *asJSON {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			err = encoder.Encode(report.Guards)
		} else {
			_, err = fmt.Fprint(cmd.OutOrStdout(), report.Text())
		}
		for _, note := range report.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "mbtrun:", text.Line(note))
		}
		if err == nil && report.Failures != "" {
			return errFailed
		}
		return err
	}
	return cmd
}
