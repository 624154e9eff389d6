package settings

import (
	"cmp"
	"errors"
	"reflect"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// asOlderClient amends a source where the provider's client-go, which is older than ours, would merge it differently.
func (s Settings) asOlderClient(src source, merged *api.Config) (source, error) {
	o := &src.overrides
	userName := o.Context.AuthInfo
	if current := merged.Contexts[cmp.Or(o.CurrentContext, merged.CurrentContext)]; current != nil {
		userName = cmp.Or(userName, current.AuthInfo)
	}
	user := cmp.Or(merged.AuthInfos[userName], &api.AuthInfo{})

	// It refuses data beside a file, where ours lets the data win.
	if user.ClientCertificate != "" && o.AuthInfo.ClientCertificateData != nil || user.ClientKey != "" && o.AuthInfo.ClientKeyData != nil {
		return src, errInvalid
	}
	if !s.isOlderThan("v3") {
		return src, nil
	}

	// Under version 2, it merges field by field what ours replaces whole.
	if user.Exec != nil && o.AuthInfo.Exec != nil {
		plugin := o.AuthInfo.Exec.DeepCopy()
		if len(plugin.Args) == 0 {
			plugin.Args = user.Exec.Args
		}
		if len(plugin.Env) == 0 {
			plugin.Env = user.Exec.Env
		}
		plugin.ProvideClusterInfo, o.AuthInfo.Exec = user.Exec.ProvideClusterInfo, plugin
	}
	for _, path := range src.kubeconfigs {
		file, err := clientcmd.LoadFromFile(path)
		if err != nil {
			return src, errInvalid
		}
		if fillsGaps(file.AuthInfos, merged.AuthInfos) || fillsGaps(file.Clusters, merged.Clusters) {
			return src, errors.New("two kubeconfigs give different fields to one user or cluster")
		}
	}
	return src, nil
}

// fillsGaps reports whether an entry has a field that the winning entry of its name leaves empty.
func fillsGaps[T api.AuthInfo | api.Cluster](entries, winners map[string]*T) bool {
	for name, entry := range entries {
		winner := reflect.ValueOf(cmp.Or(winners[name], entry)).Elem()
		for field, value := range reflect.ValueOf(entry).Elem().Fields() {
			if value.Kind() != reflect.Map && !value.IsZero() && winner.FieldByIndex(field.Index).IsZero() {
				return true
			}
		}
	}
	return false
}
