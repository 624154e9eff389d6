package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/preview"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

func newPreviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview -f FILE",
		Short: "Show what admission would do to a manifest, by a dry run",
		Example: `  hooktrail preview -f app.yaml
  helm template shop ./chart | hooktrail preview -n shop --trace -f -`,
		Args: cobra.NoArgs,
	}
	format := addOutputFlag(cmd, "text", "json")
	files := cmd.Flags().StringArrayP("filename", "f", nil, "A `file` of manifests in YAML or JSON, or - for standard input")
	trace := cmd.Flags().Bool("trace", false, "Name the webhook behind each change, by registering probes for this dry run alone")
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	onCluster(cmd, func(ctx context.Context, client *cluster.Client, _ []string) error {
		var objects []map[string]any
		for _, name := range *files {
			more, err := readFile(cmd, name, preview.ReadManifests)
			if err != nil {
				return err
			}
			objects = append(objects, more...)
		}
		ctx, stop := interruptible(ctx)
		defer stop()
		results, err := preview.Run(ctx, client, objects, *trace)
		if printErr := printPreviews(cmd, results, *format); err == nil {
			return printErr
		}
		return err
	})
	return cmd
}

func printPreviews(cmd *cobra.Command, results []preview.Result, format string) error {
	var status error
	for _, result := range results {
		if result.Error != "" {
			status = fail(cmd, result.Object, result.Error)
		} else if format == "text" {
			if err := result.WriteText(cmd.OutOrStdout(), terminal.PaletteFor(cmd.OutOrStdout())); err != nil {
				return err
			}
		}
	}
	if format == "json" && results != nil {
		if err := printJSON(cmd, map[string][]preview.Result{"objects": results}); err != nil {
			return err
		}
	}
	return status
}
