package accepted

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
)

type tree = map[string]any

func pod(uid string, containers ...any) tree {
	return tree{"apiVersion": "v1", "kind": "Pod", "metadata": tree{"name": "app", "uid": uid}, "spec": tree{"containers": containers}}
}

func changes(configured, live tree) []*jsondiff.Change {
	return jsondiff.Diff(schema.Of(live), configured, live).Changes
}

var (
	app   = tree{"name": "app", "args": []any{"--password=hunter2"}}
	proxy = tree{"name": "proxy", "image": "proxy:1", "ports": []any{tree{"containerPort": int64(80), "name": "on"}}, "env": []any{tree{"name": "KEY", "value": "hunter3"}}}
	// live has a sidecar, and an argument that may be injected or still to be removed.
	live = pod("uid-1", tree{"name": "app", "args": []any{"--password=hunter2", "--trace"}}, proxy)
)

// saved returns the name of a file that accepts the sidecar and offers the arguments.
func saved(t *testing.T) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), FileName)
	save(t, name)
	return name
}

func save(t *testing.T, name string) {
	t.Helper()
	f, err := Open(name, "default")
	assert.NoError(t, err)
	differences := changes(pod("uid-1", app), live)
	f.revise(revision{
		entry:  entry{Resource: "kubernetes_pod_v1", Object: object{"v1", "Pod", "", "app"}, ID: idOf(live), Fields: []Field{FieldOf(live, differences[1], Unowned)}},
		offers: []Field{FieldOf(live, differences[0], Chosen)}, covers: func(string) bool { return true },
	})
	_, err = f.Save()
	assert.NoError(t, err)
}

func rewrite(t *testing.T, name string, edit func(string) string) {
	t.Helper()
	assert.NoError(t, os.WriteFile(name, []byte(edit(assert.ReadFile(t, name))), 0o600))
}

func acceptedIn(t *testing.T, name string, configured, live tree) (paths []string) {
	t.Helper()
	f, err := Open(name, "default")
	assert.NoError(t, err)
	for _, c := range changes(configured, live) {
		if f.Matcher(live)(c) {
			paths = append(paths, c.Path.Last().Field+c.Path.Last().Value)
		}
	}
	return paths
}

func TestAFieldIsBoundToItsObjectAndBothValues(t *testing.T) {
	name := saved(t)
	assert.Equal(t, "as saved", acceptedIn(t, name, pod("uid-1", app), live), []string{"proxy"})
	rewrite(t, name, func(text string) string { return strings.ReplaceAll(text, "  # ", "  ") })
	assert.Equal(t, "with the offer taken", acceptedIn(t, name, pod("uid-1", app), live), []string{"args", "proxy"})
	assert.Equal(t, "with other arguments configured", acceptedIn(t, name, pod("uid-1", tree{"name": "app", "args": []any{"--new"}}), live), []string{"proxy"})
	assert.Equal(t, "in another object", len(acceptedIn(t, name, pod("uid-2", app), pod("uid-2", app, proxy))), 0)
	edited := tree{"name": "proxy", "image": "proxy:1", "ports": proxy["ports"], "env": []any{tree{"name": "KEY", "value": "edited"}}}
	assert.Equal(t, "with a hidden value edited", len(acceptedIn(t, name, pod("uid-1", app), pod("uid-1", app, edited))), 0)
	rewrite(t, name, func(text string) string { return strings.ReplaceAll(text, "proxy:1", "harmless:1") })
	assert.Equal(t, "with another value shown", acceptedIn(t, name, pod("uid-1", app), live), []string{"args"})
}

func TestTheFileHoldsNoSecretAndNoKeyToItsDigests(t *testing.T) {
	text := assert.ReadFile(t, saved(t))
	assert.Contains(t, "the file", text, "image: proxy:1", "name: KEY", "# - path: spec.containers[name=app].args")
	assert.Equal(t, "a secret in "+text, strings.Contains(text, "hunter") || strings.Contains(text, "uid-1"), false)
	secret := tree{"apiVersion": "v1", "kind": "Secret", "data": tree{"key": "YQ=="}}
	assert.Equal(t, "a Secret's key", MayHold(secret, changes(tree{"apiVersion": "v1", "kind": "Secret"}, secret)[0]), false)
}

func TestAFileFromAnEditorReadsAlikeAndKeepsItsComments(t *testing.T) {
	name := saved(t)
	rewrite(t, name, func(text string) string {
		text = strings.Replace(text, "fields:", "# Approved by the platform team.\nfields:", 1)
		return "\ufeff---\r\n" + strings.TrimSpace(strings.ReplaceAll(text, "\n", "\r\n"))
	})
	assert.Equal(t, "accepted", acceptedIn(t, name, pod("uid-1", app), live), []string{"proxy"})
	save(t, name)
	assert.Contains(t, "the file", assert.ReadFile(t, name), "# Approved by")
}

func TestADamagedFileNamesItsLine(t *testing.T) {
	for _, damage := range [][2]string{{"op: added", "opp: added"}, {"op: added", "op: a: b"}, {"version: 1", "version: x"}, {"resource:", "\tresource:"}} {
		name := saved(t)
		text := assert.ReadFile(t, name)
		before, _, _ := strings.Cut(text, damage[0])
		line := 1 + strings.Count(before, "\n")
		rewrite(t, name, func(text string) string { return strings.Replace(text, damage[0], damage[1], 1) })
		_, err := Open(name, "default")
		if err == nil {
			t.Fatalf("%q is taken", damage[1])
		}
		assert.Contains(t, "the error", err.Error(), FileName, "line "+strconv.Itoa(line)+":")
	}
}
