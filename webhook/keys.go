package webhook

import (
	"bytes"
	"context"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	shortestKey    = 32
	reloadInterval = time.Second
)

// keyring holds the keys that the replicas share. The first seals, and all open.
type keyring struct{ current atomic.Pointer[[][]byte] }

func (k *keyring) keys() [][]byte { return *k.current.Load() }

// set reports whether the keys changed.
func (k *keyring) set(keys [][]byte) bool {
	old := k.current.Swap(&keys)
	return old != nil && !slices.EqualFunc(*old, keys, bytes.Equal)
}

// readKeys reads a file with one key on each line. Errors quote none of it.
func readKeys(path string) ([][]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the keys: %w", err)
	}
	var keys [][]byte
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case len(line) < shortestKey:
			return nil, fmt.Errorf("%s: the key on line %d is shorter than %d characters", path, i+1, shortestKey)
		default:
			keys = append(keys, []byte(line))
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s holds no key", path)
	}
	return keys, nil
}

// watch follows a file of keys until ctx ends. While the file is unusable, the last good keys stay.
func (k *keyring) watch(ctx context.Context, path string, log logr.Logger) {
	failing := false
	wait.UntilWithContext(ctx, func(context.Context) {
		keys, err := readKeys(path)
		if err != nil && !failing {
			log.Error(err, "Keeping the previous keys")
		}
		if failing = err != nil; !failing && k.set(keys) {
			log.Info("Reloaded the keys", "count", len(keys))
		}
	}, reloadInterval)
}

// deriveFrom takes the sealing key from a certificate's private key. The key before it still opens.
func (k *keyring) deriveFrom(certificate *tls.Certificate) error {
	private, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		return err
	}
	key, err := hkdf.Key(sha256.New, private, nil, "hooktrail shared key", shortestKey)
	if err != nil {
		return err
	}
	switch old := k.current.Load(); {
	case old == nil:
		k.set([][]byte{key})
	case !bytes.Equal((*old)[0], key):
		k.set([][]byte{key, (*old)[0]})
	}
	return nil
}
