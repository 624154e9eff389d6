package lab

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// WritesAuditPolicy is the audit policy that [Cluster.WritesDuring] needs. It logs a write before the API server
// handles it, so the log is complete by the time that the client has its answer.
const WritesAuditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules: [{level: Metadata, verbs: [create, update, patch, delete, deletecollection]}]
`

// Writes lists requests as "VERB URI", whether or not the API server accepted them.
type Writes struct {
	DryRuns, Real []string
}

// WritesDuring runs action, and returns the writes that a user sent meanwhile for objects in a namespace.
// The controller manager's are left out, although it may run as the Deployer.
func (c *Cluster) WritesDuring(user *User, namespace string, action func() error) (Writes, error) {
	if c.options.AuditPolicy != WritesAuditPolicy {
		return Writes{}, errors.New("counting writes needs a cluster with WritesAuditPolicy")
	}
	before, err := c.auditedLines()
	if err != nil {
		return Writes{}, err
	}
	if err := action(); err != nil {
		return Writes{}, err
	}
	after, err := c.auditedLines()
	if err != nil {
		return Writes{}, err
	}
	var writes Writes
	for line := range bytes.Lines(after[len(before):]) {
		var event struct {
			Verb, RequestURI, UserAgent string
			User                        struct{ Username string }
			ObjectRef                   struct{ Namespace string }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return Writes{}, fmt.Errorf("%s: %w", c.AuditLog(), err)
		}
		if event.User.Username != user.Name || event.ObjectRef.Namespace != namespace ||
			strings.HasPrefix(event.UserAgent, "kube-controller-manager/") {
			continue
		}
		uri, err := url.ParseRequestURI(event.RequestURI)
		if err != nil {
			return Writes{}, err
		}
		list := &writes.Real
		if uri.Query().Has("dryRun") {
			list = &writes.DryRuns
		}
		*list = append(*list, event.Verb+" "+event.RequestURI)
	}
	return writes, nil
}

// auditedLines returns the audit log without a last line that is still being written.
func (c *Cluster) auditedLines() ([]byte, error) {
	log, err := os.ReadFile(c.AuditLog())
	return log[:bytes.LastIndexByte(log, '\n')+1], err
}
