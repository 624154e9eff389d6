//go:build linux

package production

import (
	"context"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// service forwards each connection to the Service's address to the next pod in turn.
type service struct {
	targetPort string

	mu   sync.Mutex
	pods []*pod
	turn int
}

func forwardService(t *testing.T) *service {
	t.Helper()
	spec := try(cluster.Deployer.Clientset.CoreV1().Services(name).Get(t.Context(), name, metav1.GetOptions{})).or(t).Spec
	for label, value := range spec.Selector {
		assert.Equal(t, "the pods' label "+label, deployment(t).Spec.Template.Labels[label], value)
	}
	listener := try(net.Listen("tcp", net.JoinHostPort(spec.ClusterIP, strconv.Itoa(int(spec.Ports[0].Port))))).or(t)
	context.AfterFunc(t.Context(), func() { listener.Close() })
	s := &service{targetPort: spec.Ports[0].TargetPort.StrVal}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go s.forward(client)
		}
	}()
	return s
}

// sendTo sets the endpoints for new connections.
func (s *service) sendTo(pods ...*pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pods = slices.Clone(pods)
}

func (s *service) next() *pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn++; len(s.pods) == 0 {
		return nil
	}
	return s.pods[s.turn%len(s.pods)]
}

func (s *service) forward(client net.Conn) {
	defer client.Close()
	target := s.next()
	if target == nil {
		return
	}
	server, err := net.Dial("tcp", target.address(s.targetPort))
	if err != nil {
		return
	}
	// Either side's end, clean or not, ends the other.
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
