package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/partial"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// resourceAddress matches the start of an address in Terraform. No name of a kind in kubectl's form starts like that.
var resourceAddress = regexp.MustCompile(`^(module\.[^/]+\.|kubernetes_\w+\.|helm_release\.)`)

// resolveAddress finds the object of a resource in the state of the working directory.
func resolveAddress(ctx context.Context, client *cluster.Client, address string) (cluster.Ref, error) {
	state, err := pullState(ctx)
	if err != nil {
		return cluster.Ref{}, err
	}
	instances, moved := summary.Instances(state), configuration.Read(".", true)
	i := slices.IndexFunc(instances, func(in summary.Instance) bool { return in.Address == address || moved.Follow(in.Address) == address })
	switch {
	case i < 0:
		return cluster.Ref{}, fmt.Errorf("the state of this directory has no Kubernetes resource %s; `terraform state list` shows the addresses", address)
	case instances[i].Type == "helm_release":
		return cluster.Ref{}, errors.New("a release has many objects; name one of them as TYPE/NAME")
	}
	object := instances[i].Object
	if object.Kind == "" {
		object.APIVersion, object.Kind = typed.KindOf(instances[i].Type).ToAPIVersionAndKind()
	}
	if kind := partial.Types[instances[i].Type].Kind; kind != "" {
		object.APIVersion, object.Kind = "v1", kind
	}
	kind, err := client.KindOf(object.APIVersion, object.Kind)
	return client.Ref(kind, object.Namespace, object.Name), err
}

// pullState asks the program that has initialised the working directory, whose registry is in the lock file.
func pullState(ctx context.Context) ([]byte, error) {
	program := "terraform"
	locked, _ := install.Locked(".") // Terraform says what is wrong with the file.
	_, missing := exec.LookPath(program)
	if missing != nil || len(locked) > 0 && strings.HasPrefix(locked[0].Address, "registry.opentofu.org/") {
		program = "tofu"
	}
	var complaint bytes.Buffer
	pull := exec.CommandContext(ctx, program, "state", "pull", "-no-color")
	pull.Stderr = &complaint
	state, err := pull.Output()
	if err != nil {
		return nil, fmt.Errorf("`%s state pull` failed: %s", program, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return state, nil
}
