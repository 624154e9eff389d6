package settings

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Helm is the provider block of hashicorp/helm 3.1, in which the same settings nest under "kubernetes" and have other rules.
// See https://github.com/hashicorp/terraform-provider-helm/blob/v3.1.2/helm/kubeconfig.go.
type Helm struct{ Block cty.Value }

// Driver returns the name of the storage driver, which is empty by default.
func (h Helm) Driver() string {
	return lookup{block: h.Block, unknownIsEmpty: true}.text("helm_driver", "HELM_DRIVER")
}

// Resolve returns the client configuration, and a test of whether that is out of date.
// This provider reads its kubeconfigs again for each operation.
func (h Helm) Resolve() (config *rest.Config, isOutdated func() bool, err error) {
	block := attribute(h.Block, "kubernetes")
	if !block.IsKnown() {
		return nil, nil, ErrUnknown
	}
	if !block.IsNull() {
		if err = areUnderstood(block); err != nil {
			return nil, nil, err
		}
	}
	src, err := helmSource(block)
	if err != nil {
		return nil, nil, err
	}
	isOutdated = watch(src.kubeconfigs)
	config, err = Settings{Version: "v3"}.load(src)
	return config, isOutdated, err
}

func helmSource(block cty.Value) (source, error) {
	in := lookup{block: block, unknownIsEmpty: true}
	src, err := in.shared()
	if err != nil {
		return src, err
	}
	o := &src.overrides
	o.AuthInfo.Username, o.Context.AuthInfo = in.text("username", "KUBE_USER"), in.text("config_context_auth_info", "KUBE_CTX_AUTH_INFO")
	paths := filepath.SplitList(os.Getenv("KUBE_CONFIG_PATHS"))
	if len(paths) == 0 {
		paths = slices.Insert(texts(attribute(block, "config_paths")), 0, in.text("config_path", "KUBE_CONFIG_PATH"))
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	}
	if len(paths) == 0 {
		o.CurrentContext, o.Context = "", api.Context{}
	}
	if src.kubeconfigs, err = expanded(paths); err != nil {
		return src, err
	}
	return src, src.completeHost(src.hasCertificate() || o.ClusterInfo.InsecureSkipTLSVerify)
}
