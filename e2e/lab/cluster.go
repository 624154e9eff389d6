package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"
)

// ServiceRange holds every Service's address. It lies on loopback, so on Linux a process can listen on one.
const ServiceRange = "127.77.0.0/16"

//go:embed widget-crd.yaml
var widgetCRD []byte

// Options describe a cluster. The zero value is an API server with RBAC and the default admission plugins.
type Options struct {
	// APIServerFlags have the form --name=value, and replace a default of the same name.
	APIServerFlags []string
	// AuditPolicy is an audit Policy in YAML. It turns on the log at [Cluster.AuditLog].
	AuditPolicy string
	// MutatingAdmissionPolicy turns on that feature and its v1beta1 API.
	MutatingAdmissionPolicy bool
	// Controllers, such as "serviceaccount" or "deployment", run in a kube-controller-manager as the Deployer.
	Controllers []string
	// ControllerAccounts has each controller write under its own service account instead, as in a real cluster.
	ControllerAccounts bool
	// Binary is the hooktrail binary that this cluster's recorder and workspaces use. The default is [Binary].
	Binary string
}

// Cluster is a running control plane, with the namespaced custom resource widgets.example.com/v1 installed.
// It is safe for concurrent use.
type Cluster struct {
	// Dir holds the logs, kubeconfigs and workspaces.
	Dir string
	// All four are cluster administrators. Terraform and the recorder run as Deployer. Controller is the service
	// account of one of Kubernetes' own, and Pipeline is one in the namespace ci.
	Deployer, Person, Controller, Pipeline *User

	options Options
	env     *envtest.Environment
	hooks   *webhookServer

	// packaging guards the making of packaged mirrors.
	packaging sync.Mutex

	mu       sync.Mutex
	cleanups []func() error
	keep     bool

	readerMu sync.Mutex
	reader   *User
}

// Start starts a cluster. The context bounds only the start; the cluster runs until [Cluster.Stop].
func Start(ctx context.Context, options Options) (*Cluster, error) {
	// envtest logs through controller-runtime, which complains when no logger is set. An earlier logger stays.
	ctrllog.SetLogger(logr.Discard())
	dir, err := os.MkdirTemp("", "hooktrail-lab-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, options: options, keep: os.Getenv("HOOKTRAIL_LAB_KEEP") != ""}
	for _, step := range []func(context.Context) error{c.startControlPlane, c.addAdministrators, c.startControllers} {
		if err := step(ctx); err != nil {
			c.KeepDir()
			return nil, errors.Join(fmt.Errorf("starting a cluster (logs in %s): %w", dir, err), c.Stop())
		}
	}
	c.hooks = newWebhookServer()
	c.onStop(c.hooks.close)
	return c, nil
}

func (c *Cluster) startControlPlane(context.Context) error {
	var widgets apiextensionsv1.CustomResourceDefinition
	if err := yaml.UnmarshalStrict(widgetCRD, &widgets); err != nil {
		return err
	}
	c.env = &envtest.Environment{
		// Set, so that USE_EXISTING_CLUSTER cannot point a test at somebody's cluster.
		UseExistingCluster:       new(false),
		CRDs:                     []*apiextensionsv1.CustomResourceDefinition{&widgets},
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  time.Minute,
	}
	etcd, server := &envtest.Etcd{}, c.env.ControlPlane.GetAPIServer()
	c.env.ControlPlane.Etcd = etcd

	for name, path := range map[string]*string{"etcd": &etcd.Path, "kube-apiserver": &server.Path} {
		program, err := Tool(name)
		if err != nil {
			return err
		}
		if *path, err = c.tether(program); err != nil {
			return err
		}
	}
	log, err := os.Create(filepath.Join(c.Dir, "control-plane.log"))
	if err != nil {
		return err
	}
	c.onStop(log.Close)
	etcd.Out, etcd.Err, server.Out, server.Err = log, log, log, log

	flags, err := c.apiServerFlags()
	if err != nil {
		return err
	}
	// envtest turns the ServiceAccount plugin off, which no real cluster does.
	server.Configure().Disable("disable-admission-plugins")
	for _, flag := range flags {
		name, value, found := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !found {
			value = "true"
		}
		server.Configure().Set(name, value)
	}
	_, err = c.env.Start()
	c.onStop(c.env.Stop)
	return err
}

func (c *Cluster) apiServerFlags() ([]string, error) {
	flags := []string{
		"--service-cluster-ip-range=" + ServiceRange,
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none",
	}
	if c.options.MutatingAdmissionPolicy {
		flags = append(flags, "--feature-gates=MutatingAdmissionPolicy=true",
			"--runtime-config=admissionregistration.k8s.io/v1beta1=true")
	}
	if c.options.AuditPolicy != "" {
		policy := filepath.Join(c.Dir, "audit-policy.yaml")
		if err := os.WriteFile(policy, []byte(c.options.AuditPolicy), 0o600); err != nil {
			return nil, err
		}
		flags = append(flags, "--audit-policy-file="+policy, "--audit-log-path="+c.AuditLog())
	}
	return append(flags, c.options.APIServerFlags...), nil
}

func (c *Cluster) startControllers(ctx context.Context) error {
	if len(c.options.Controllers) == 0 {
		return nil
	}
	manager, err := Tool("kube-controller-manager")
	if err != nil {
		return err
	}
	certs := c.env.ControlPlane.GetAPIServer().CertDir
	rootCA := filepath.Join(c.Dir, "ca.crt")
	if err := os.WriteFile(rootCA, c.Deployer.Config.CAData, 0o600); err != nil {
		return err
	}
	process, err := c.Spawn(nil, manager, "--kubeconfig="+c.Deployer.Kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--root-ca-file="+rootCA,
		"--service-account-private-key-file="+filepath.Join(certs, "sa-signer.key"),
		"--use-service-account-credentials="+strconv.FormatBool(c.options.ControllerAccounts),
		"--controllers="+strings.Join(c.options.Controllers, ","))
	if err != nil || !slices.Contains(c.options.Controllers, "serviceaccount") {
		return err
	}
	return process.WaitFor(ctx, "the default service account", func(ctx context.Context) error {
		_, err := c.Deployer.Clientset.CoreV1().ServiceAccounts("default").Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// AuditLog is the path of the API server's audit log, which exists if [Options] has an audit policy.
func (c *Cluster) AuditLog() string { return filepath.Join(c.Dir, "audit.log") }

// CreateNamespace creates a namespace and, if the serviceaccount controller runs, waits for its default account.
func (c *Cluster) CreateNamespace(ctx context.Context, name string) error {
	core := c.Deployer.Clientset.CoreV1()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := core.Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	if err != nil || !slices.Contains(c.options.Controllers, "serviceaccount") {
		return err
	}
	return WaitFor(ctx, "the default service account of "+name, func(ctx context.Context) error {
		_, err := core.ServiceAccounts(name).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// Binary returns the path of the hooktrail binary that this cluster uses.
func (c *Cluster) Binary() (string, error) {
	if path := c.options.Binary; path != "" {
		return path, nil
	}
	return Binary()
}

// KeepDir makes Stop leave Dir in place.
func (c *Cluster) KeepDir() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep = true
}

func (c *Cluster) onStop(cleanup func() error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cleanups = append(c.cleanups, cleanup)
}

// Stop ends every process that the cluster started, and removes Dir. Further calls do nothing.
func (c *Cluster) Stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	for _, cleanup := range slices.Backward(c.cleanups) {
		errs = append(errs, cleanup())
	}
	c.cleanups = nil
	if !c.keep {
		errs = append(errs, os.RemoveAll(c.Dir))
	}
	return errors.Join(errs...)
}
