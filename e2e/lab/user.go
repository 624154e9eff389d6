package lab

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// User is one identity in a cluster. Its clients are not rate-limited.
type User struct {
	// Name is the user name that admission sees.
	Name string
	// Kubeconfig is the path of a kubeconfig file that holds this user alone.
	Kubeconfig string
	Config     *rest.Config
	Clientset  *kubernetes.Clientset

	cacheDir string
}

func (c *Cluster) addAdministrators(context.Context) error {
	for user, name := range map[**User]string{
		&c.Deployer:   "deployer",
		&c.Person:     "person@example.com",
		&c.Controller: "system:serviceaccount:kube-system:deployment-controller",
		&c.Pipeline:   "system:serviceaccount:ci:pipeline",
	} {
		groups := []string{"system:masters"}
		if strings.HasPrefix(name, "system:serviceaccount:") {
			groups = append(groups, "system:serviceaccounts")
		}
		var err error
		if *user, err = c.AddUser(name, groups...); err != nil {
			return err
		}
	}
	return nil
}

// AddUser makes a user who may do only what RBAC grants to its name or groups. A name of the form
// system:serviceaccount:NAMESPACE:NAME has the rights of that service account.
func (c *Cluster) AddUser(name string, groups ...string) (*User, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added, err := c.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
	if err != nil {
		return nil, fmt.Errorf("adding the user %s: %w", name, err)
	}
	kubeconfig, err := added.KubeConfig()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.Dir, "user-")
	if err != nil {
		return nil, err
	}
	user := &User{
		Name:       name,
		Kubeconfig: filepath.Join(dir, "kubeconfig"),
		Config:     added.Config(),
		cacheDir:   filepath.Join(dir, "cache"),
	}
	if user.Clientset, err = kubernetes.NewForConfig(user.Config); err != nil {
		return nil, err
	}
	return user, os.WriteFile(user.Kubeconfig, kubeconfig, 0o600)
}

// Kubectl runs kubectl as this user and returns its standard output. If it fails, the error holds its complaint.
func (u *User) Kubectl(ctx context.Context, args ...string) (string, error) {
	return u.KubectlWithInput(ctx, "", args...)
}

// KubectlWithInput is [User.Kubectl] with standard input, for `-f -`.
func (u *User) KubectlWithInput(ctx context.Context, input string, args ...string) (string, error) {
	kubectl, err := Tool("kubectl")
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, kubectl, args...)
	cmd.Env = u.Environ()
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(output), err
}

// Environ returns this process's environment, changed so that kubectl, Helm, hooktrail and the Terraform providers
// act as this user. Their settings from outside are left out, since those could name a real cluster.
func (u *User) Environ() []string {
	var env []string
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "KUBE") && !strings.HasPrefix(variable, "TF_") && !strings.HasPrefix(variable, "HELM_") {
			env = append(env, variable)
		}
	}
	return append(env, "KUBECONFIG="+u.Kubeconfig, "KUBE_CONFIG_PATH="+u.Kubeconfig, "KUBECACHEDIR="+u.cacheDir)
}
