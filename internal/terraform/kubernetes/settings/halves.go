package settings

import (
	"encoding/pem"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// source is what a half hands to client-go.
type source struct {
	kubeconfigs []string
	overrides   clientcmd.ConfigOverrides
}

// lookup reads a setting from the block or from its variable.
type lookup struct {
	block        cty.Value
	variableWins bool
	// unknownIsEmpty is true if an unknown setting shuts out its variable, and false if it counts as unset.
	unknownIsEmpty bool
}

func (s Settings) typedSource() (source, error) {
	in := lookup{block: s.Block, unknownIsEmpty: true}
	src, err := in.shared()
	if err != nil {
		return src, err
	}
	o := &src.overrides
	o.AuthInfo.Username = in.text("username", "KUBE_USER")
	if path := in.text("config_path", "KUBE_CONFIG_PATH"); path != "" {
		src.kubeconfigs = []string{path}
	} else if src.kubeconfigs = texts(attribute(s.Block, "config_paths")); len(src.kubeconfigs) == 0 {
		src.kubeconfigs = filepath.SplitList(os.Getenv("KUBE_CONFIG_PATHS"))
	}
	o.Context.AuthInfo = in.text("config_context_auth_info", "KUBE_CTX_AUTH_INFO")
	if len(src.kubeconfigs) == 0 {
		o.CurrentContext, o.Context = "", api.Context{}
	}
	if src.kubeconfigs, err = existing(src.kubeconfigs); err != nil {
		return src, err
	}
	// See https://github.com/hashicorp/terraform-provider-kubernetes/pull/2510, which changed this in 2.31.
	if s.isOlderThan("v2.31") {
		return src, src.completeHost(src.hasCertificate() || o.ClusterInfo.InsecureSkipTLSVerify)
	}
	return src, src.completeHost(src.hasCertificate() && !o.ClusterInfo.InsecureSkipTLSVerify)
}

func (s Settings) manifestSource() (source, error) {
	in := lookup{block: s.Block, variableWins: s.isOlderThan("v3")}
	src, err := in.shared()
	if err != nil {
		return src, err
	}
	o := &src.overrides
	o.AuthInfo.Username = in.text("username", "KUBE_USERNAME")
	// This half never reads config_context_auth_info from the block.
	o.Context.AuthInfo = os.Getenv("KUBE_CTX_AUTH_INFO")

	listed := attribute(s.Block, "config_paths")
	paths := texts(listed)
	if variable := os.Getenv("KUBE_CONFIG_PATHS"); variable != "" && (listed.IsNull() || in.variableWins) {
		paths = filepath.SplitList(variable)
	}
	// It complains of a missing file in the list even where config_path takes the list's place.
	src.kubeconfigs, err = existing(paths)
	if path := in.text("config_path", "KUBE_CONFIG_PATH"); path != "" && err == nil {
		if !listed.IsNull() {
			return src, errors.New("config_path and config_paths are both set")
		}
		src.kubeconfigs, err = existing([]string{path})
	}
	if err != nil {
		return src, err
	}
	if host := o.ClusterInfo.Server; host != "" {
		if _, err := url.ParseRequestURI(host); err != nil {
			return src, errors.New("the provider's host is not a URL")
		}
	}
	if !isPEM(o.ClusterInfo.CertificateAuthorityData, "CERTIFICATE") || !isPEM(o.AuthInfo.ClientCertificateData, "CERTIFICATE") ||
		!isPEM(o.AuthInfo.ClientKeyData, "PRIVATE KEY") {
		return src, errors.New("a certificate or key in the provider's settings is not PEM")
	}
	return src, src.completeHost(src.hasCertificate() || o.ClusterInfo.InsecureSkipTLSVerify)
}

// shared reads the settings that have the same name and meaning in both halves.
func (in lookup) shared() (source, error) {
	var src source
	o := &src.overrides
	o.CurrentContext = in.text("config_context", "KUBE_CTX")
	o.Context.Cluster = in.text("config_context_cluster", "KUBE_CTX_CLUSTER")
	o.ClusterInfo.Server = in.text("host", "KUBE_HOST")
	o.ClusterInfo.TLSServerName = in.text("tls_server_name", "KUBE_TLS_SERVER_NAME")
	o.ClusterInfo.CertificateAuthorityData = in.data("cluster_ca_certificate", "KUBE_CLUSTER_CA_CERT_DATA")
	// Only a default: a kubeconfig's proxy-url wins.
	o.ClusterDefaults.ProxyURL = in.text("proxy_url", "KUBE_PROXY_URL")
	o.AuthInfo.ClientCertificateData = in.data("client_certificate", "KUBE_CLIENT_CERT_DATA")
	o.AuthInfo.ClientKeyData = in.data("client_key", "KUBE_CLIENT_KEY_DATA")
	o.AuthInfo.Password = in.text("password", "KUBE_PASSWORD")
	o.AuthInfo.Token = in.text("token", "KUBE_TOKEN")
	switch plugin := attribute(in.block, "exec"); {
	case plugin.IsNull():
	case plugin.Type().IsObjectType():
		o.AuthInfo.Exec = execConfig(plugin)
	case plugin.LengthInt() > 0:
		o.AuthInfo.Exec = execConfig(plugin.AsValueSlice()[0])
	}
	if insecure := in.text("insecure", "KUBE_INSECURE"); insecure != "" {
		var err error
		if o.ClusterInfo.InsecureSkipTLSVerify, err = strconv.ParseBool(insecure); err != nil {
			return src, errInvalid
		}
	}
	return src, nil
}

func execConfig(block cty.Value) *api.ExecConfig {
	config := &api.ExecConfig{
		APIVersion: text(attribute(block, "api_version")), Command: text(attribute(block, "command")),
		Args: texts(attribute(block, "args")), InteractiveMode: api.IfAvailableExecInteractiveMode,
	}
	if env := attribute(block, "env"); !env.IsNull() {
		values := env.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			config.Env = append(config.Env, api.ExecEnvVar{Name: name, Value: text(values[name])})
		}
	}
	return config
}

func (src *source) hasCertificate() bool {
	return len(src.overrides.ClusterInfo.CertificateAuthorityData)+len(src.overrides.AuthInfo.ClientCertificateData) > 0
}

// completeHost gives a scheme to a host that has none.
func (src *source) completeHost(useTLS bool) error {
	host := &src.overrides.ClusterInfo.Server
	if *host == "" {
		return nil
	}
	complete, _, err := rest.DefaultServerURL(*host, "", schema.GroupVersion{}, useTLS)
	if err != nil {
		return errors.New("the provider's host is not a URL")
	}
	*host = complete.String()
	return nil
}

// isPEM also accepts no data at all.
func isPEM(data []byte, kind string) bool {
	block, _ := pem.Decode(data)
	return len(data) == 0 || block != nil && strings.HasSuffix(block.Type, kind)
}

// text takes an empty string in the block for a value, and an empty variable for none.
func (in lookup) text(name, variable string) string {
	value := attribute(in.block, name)
	isUnset := value.IsNull() || !value.IsKnown() && !in.unknownIsEmpty
	if fromEnv := os.Getenv(variable); fromEnv != "" && (isUnset || in.variableWins) {
		return fromEnv
	}
	return text(value)
}

func (in lookup) data(name, variable string) []byte {
	if value := in.text(name, variable); value != "" {
		return []byte(value)
	}
	return nil
}

// attribute is null for a setting that this release of the provider lacks.
func attribute(block cty.Value, name string) cty.Value {
	if block.IsNull() || !block.Type().HasAttribute(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return block.GetAttr(name)
}

func text(value cty.Value) string {
	converted, err := convert.Convert(value, cty.String)
	if err != nil || converted.IsNull() || !converted.IsKnown() {
		return ""
	}
	return converted.AsString()
}

func texts(list cty.Value) []string {
	if list.IsNull() {
		return nil
	}
	var values []string
	for _, value := range list.AsValueSlice() {
		values = append(values, text(value))
	}
	return values
}
