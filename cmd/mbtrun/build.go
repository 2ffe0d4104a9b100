package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/suite"
)

func buildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build --out DIR [flags] PACKAGES",
		Short: "Build a campaign into a folder that needs neither Go nor the source",
		Long: `Build the Go tests that call mbt.Run or mbt.Check into a folder, with their testdata and a
copy of mbtrun. On any machine of the same system, "DIR/mbtrun run --built DIR" then runs them.`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineConfig()
	s.defineBuild()
	s.defineInstrument()
	out := cmd.Flags().String("out", "", "build into `DIR`, which must be new or empty")
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		o, err := s.optionsWithTests(packages)
		switch {
		case err != nil:
			return err
		case *out == "":
			return errors.New("build needs --out")
		}
		built, err := suite.Bundle(cmd.Context(), o.Build, *out)
		if err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "built %s; run: %s run --built %s\n", text.Count(len(built.Packages), "package"),
			text.ShellWord(filepath.Join(*out, "mbtrun")), text.ShellWord(*out))
		return nil
	}
	return cmd
}
