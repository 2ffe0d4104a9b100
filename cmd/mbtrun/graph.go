package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/diagram"
	"github.com/gombat/gombat/internal/tool/progress"
	"github.com/gombat/gombat/internal/tool/report"
)

// formats maps the name of each format, and the extensions of its files, to its writer.
var formats = map[string]func(*report.Run, string) ([]byte, error){
	"dot": asDOT, ".dot": asDOT, ".gv": asDOT,
	"mermaid": asMermaid, ".mmd": asMermaid, ".mermaid": asMermaid,
	"svg": asSVG, ".svg": asSVG,
}

func asDOT(r *report.Run, model string) ([]byte, error) {
	return report.Graph(r, model, false).DOT(), nil
}

func asMermaid(r *report.Run, model string) ([]byte, error) {
	return report.Graph(r, model, false).Mermaid(), nil
}

func asSVG(r *report.Run, model string) ([]byte, error) {
	svg, err := report.Graph(r, model, true).SVG()
	if errors.Is(err, diagram.ErrTooLarge) {
		err = fmt.Errorf("the graph is %w; write it with --format dot for Graphviz's own dot or sfdp, or pick a child with --model", err)
	}
	return svg, err
}

func graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [flags] [PACKAGES]",
		Short: "Write a model's state graph as DOT, Mermaid or SVG",
		Long: `Write the state graph of one model and its children. From PACKAGES, the Go test is run, but
no step of its model, and the children are those that Children declares. With --campaign, the
graph has that campaign's coverage and every child that it launched, and no source is needed.`,
		Example: `  mbtrun graph --run TestQueue --format mermaid ./queue
  mbtrun graph --campaign night --model queue --out queue.svg`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineSelection()
	s.defineBuild()
	model := cmd.Flags().String("model", "", "take the model with this `NAME`; for a child's name, that child alone")
	dir := cmd.Flags().String("campaign", "", "show the coverage in `DIR`, the --out of run or merge")
	format := cmd.Flags().String("format", "", "write `FORMAT`: dot, mermaid or svg (default: by the extension of --out, or dot)")
	out := cmd.Flags().String("out", "", "write to `FILE` (default: standard output)")
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		write := formats[strings.ToLower(cmp.Or(*format, filepath.Ext(*out), "dot"))]
		o, err := s.options(packages)
		var run *report.Run
		switch {
		case err != nil:
			return err
		case write == nil && *format != "":
			return fmt.Errorf("there is no format %q; want dot, mermaid or svg", *format)
		case write == nil:
			return fmt.Errorf("the name %s does not tell the format; add --format dot, mermaid or svg", *out)
		case *dir != "" && (o.Built != "" || o.Build.Race || o.Build.Tags != nil):
			return errors.New("--campaign builds nothing, so it takes no --built, --race or --tags")
		case *dir != "":
			run, err = campaign.CoveredModel(*dir, o, *model)
		case o.Built == "" && o.Build.Patterns == nil:
			return fmt.Errorf("%w, or give --campaign", errNoPackages)
		default:
			run, err = campaign.DeclaredModel(cmd.Context(), o, *model, progress.New(os.Stderr, false).Log)
		}
		if err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		data, err := write(run, *model)
		if err != nil {
			return err
		} else if *out != "" {
			return os.WriteFile(*out, data, 0o666)
		}
		_, err = cmd.OutOrStdout().Write(data)
		return err
	}
	return cmd
}
