package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
)

func (f clusterFlags) completeContexts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	config, err := f.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
}

func (f clusterFlags) completeNamespaces(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return f.completeNames(cmd, "namespaces", "", typed)
}

// completeObjects completes TYPE/NAME and TYPE NAME.
func (f clusterFlags) completeObjects(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if kind, _, hasKind := strings.Cut(typed, "/"); hasKind {
		return f.completeNames(cmd, kind, kind+"/", typed)
	}
	if len(args) > 0 && !strings.Contains(args[0], "/") {
		return f.completeNames(cmd, args[0], "", typed)
	}
	return f.completeKinds(cmd, args, typed)
}

func (f clusterFlags) completeKinds(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	client, err := f.connect()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []string
	for _, kind := range client.Recordable() {
		if strings.HasPrefix(kind.String(), typed) {
			names = append(names, kind.String())
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (f clusterFlags) completeNames(cmd *cobra.Command, kind, prefix, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	client, err := f.connect()
	if err == nil {
		_, err = client.Scan(cmd.Context(), cluster.Scope{Kinds: []string{kind}}, func(object cluster.Listed) error {
			if strings.HasPrefix(prefix+object.Name, typed) {
				names = append(names, prefix+object.Name)
			}
			return nil
		})
	}
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
