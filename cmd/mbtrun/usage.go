package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gombat/gombat/internal/base/text"
)

// version returns that of the module which mbtrun was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// explainFlagError adds what to do. Those who know go test write long flags with one dash.
func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if name, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "="); cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("unknown flag: -%s; write --%[1]s, with two dashes", name)
		}
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if meant := text.Closest(unknown.GetSpecifiedName(), names); meant != "" && unknown.GetSpecifiedShortnames() == "" {
			return fmt.Errorf("%w; did you mean --%s?", err, meant)
		}
	}
	return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
}

// explainUnknownCommand adds what to do.
func explainUnknownCommand(err error) error {
	switch {
	case slices.Contains(os.Args[1:], "version"):
		return fmt.Errorf(`%w; write "mbtrun --version"`, err)
	case slices.Contains(os.Args[1:], "report"):
		return fmt.Errorf("%w; open report.html in the --out of mbtrun run or merge", err)
	}
	return fmt.Errorf("%s\nTo run the models in packages, write \"mbtrun run PACKAGES\"; see \"mbtrun --help\"", strings.TrimSpace(err.Error()))
}

// refuseUnknownTopics makes it an error to ask for help on a command that does not exist.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "help" {
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		}
	}
}
