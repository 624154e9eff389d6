package webhook

import (
	"crypto/ed25519"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/recorder"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error about %q", err, part)
	}
}

func TestReadKeys(t *testing.T) {
	keys, err := readKeys(fileWith(t, fmt.Sprintf("\ufeff%s\r\n\r\n  %s", testKey, otherKey)))
	if err != nil || !reflect.DeepEqual(keys, [][]byte{testKey, otherKey}) {
		t.Errorf("got %q, %v", keys, err)
	}
	_, err = readKeys(fileWith(t, "\n"))
	wantError(t, err, "no key")
	_, err = readKeys(fileWith(t, string(testKey)+"\nshort\n"))
	wantError(t, err, "line 2")
}

func TestADerivedKeyKeepsItsPredecessor(t *testing.T) {
	var ring keyring
	var seen [][]byte
	for range 3 {
		_, key, _ := ed25519.GenerateKey(nil)
		certificate, err := selfSigned(key)
		if err != nil {
			t.Fatal(err)
		}
		// A renewal that keeps the private key must not push the previous key out.
		for range 2 {
			if err := ring.deriveFrom(certificate); err != nil {
				t.Fatal(err)
			}
		}
		seen = append(seen, ring.keys()[0])
	}
	if !reflect.DeepEqual(ring.keys(), [][]byte{seen[2], seen[1]}) || reflect.DeepEqual(seen[1], seen[2]) {
		t.Errorf("after the keys %x the ring holds %x", seen, ring.keys())
	}
}

func TestLoadPolicy(t *testing.T) {
	ownRule := recorder.DefaultPolicy()
	ownRule.Controllers = []recorder.Rule{{Users: []string{"u"}}}
	noRules := recorder.Policy{Managers: []string{"m"}, Controllers: []recorder.Rule{}}
	for text, wanted := range map[string]recorder.Policy{
		"{}": recorder.DefaultPolicy(),
		"# Ours.\n---\n---\ncontrollers: [{users: [u]}]\n...\n---\n# The end.\n": ownRule,
		"\xff\xfe{\x00}\x00":                     recorder.DefaultPolicy(),
		"\ufeffcontrollers:\r\n- users: [u]\r\n": ownRule,
		"managers: [m]\ncontrollers: []":         noRules,
	} {
		if got, err := LoadPolicy(fileWith(t, text)); err != nil || !reflect.DeepEqual(got, wanted) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{
		"":                                      "holds no policy",
		"---\n# managers: [m]\n":                "holds no policy",
		"managers: [m]\n---\ncontrollers: []\n": "a second has content on line 3",
		"managers: [m]\n---\n[":                 "line 3",
		"managers: [m]\nmanagers: [n]":          `"managers" already set`,
		"controllers: [{name: x, fieldManagers: [m]}]":                              "under paths",
		"controllers: [{name: x, fieldManagers: [m], kinds: [Pod], paths: [spec]}]": "only on webhook configurations",
		"manager: [m]":             `unknown field "manager"`,
		"managers: []":             "no field manager",
		"controllers: [{name: x}]": "names no users",
	} {
		_, err := LoadPolicy(fileWith(t, text))
		wantError(t, err, cause)
	}
}

func TestLocalNeedsAnAPIServerOnThisMachine(t *testing.T) {
	for _, host := range []string{"https://127.0.0.1:6443", "https://[::1]:6443", "localhost:8080"} {
		assert.Equal(t, host, requireLoopback(&rest.Config{Host: host}), nil)
	}
	wantError(t, requireLoopback(&rest.Config{Host: "https://cluster.invalid"}), "not on this machine")
}
