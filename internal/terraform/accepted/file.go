package accepted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/record"
)

// FileName is that of the file in a root module.
const FileName = "hooktrail-accepted.yaml"

// File is the file with this run's revisions. It is safe for concurrent use. A nil File accepts nothing.
type File struct {
	name, workspace string
	// original holds the entries that the run started with.
	original []entry

	mutex sync.Mutex
	// fields holds the accepted fields by the ID of their object.
	fields    map[string][]Field
	revisions []revision
	// isDead holds the IDs of objects that are gone, and isSwept the clusters in which they have been looked for.
	isDead, isSwept map[string]bool
}

// Open reads a file, which need not exist.
func Open(name, workspace string) (*File, error) {
	text, err := lockedfile.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	c, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	f := &File{name: name, workspace: workspace, original: c.entries, fields: map[string][]Field{}, isDead: map[string]bool{}, isSwept: map[string]bool{}}
	for _, e := range c.entries {
		f.fields[e.ID] = append(f.fields[e.ID], e.Fields...)
	}
	return f, nil
}

func idOf(live map[string]any) string { return record.Sum(uidOf(live)) }

func (f *File) fieldsOf(live map[string]any) []Field {
	if f == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.fields[idOf(live)]
}

// HasObject reports whether any field of the object is accepted.
func (f *File) HasObject(live map[string]any) bool { return len(f.fieldsOf(live)) > 0 }

// Matcher returns a test of whether a difference in the object is accepted.
func (f *File) Matcher(live map[string]any) func(*jsondiff.Change) bool {
	byPath := map[string][]Field{}
	for _, field := range f.fieldsOf(live) {
		byPath[field.Path] = append(byPath[field.Path], field)
	}
	return func(c *jsondiff.Change) bool {
		return MayHold(live, c) && slices.ContainsFunc(byPath[c.Path.String()], func(field Field) bool { return field.matches(live, c) })
	}
}

// Revision is what one resource's plan accepts and offers.
type Revision struct {
	// Resource is the type of the resource.
	Resource       string
	Live           map[string]any
	Fields, Offers []Field
	// Covers reports whether a path is the resource's. Partial resources share their object.
	Covers func(path string) bool
}

// revision is a [Revision] without the live object.
type revision struct {
	entry
	offers []Field
	covers func(path string) bool
}

// Revise notes a revision for [File.Save]. Its fields are accepted from now on.
func (f *File) Revise(ctx context.Context, cluster *apiproxy.Proxy, r Revision) {
	subject, clusterID := record.SubjectOf(r.Live), cluster.Lookups(ctx, apiproxy.Ref{}).ClusterID()
	f.sweep(ctx, cluster, clusterID)
	f.revise(revision{entry{
		Resource: r.Resource, Object: object{subject.APIVersion, subject.Kind, subject.Namespace, subject.Name},
		Workspace: f.workspace, Cluster: clusterID, ID: idOf(r.Live), Fields: r.Fields,
	}, r.Offers, r.Covers})
}

func (f *File) revise(r revision) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	// A field that was accepted before keeps its reason, and the value that goes with that.
	for i, field := range r.Fields {
		if at := slices.IndexFunc(f.fields[r.ID], func(earlier Field) bool { return earlier.Digest == field.Digest }); at >= 0 && field.Why == Chosen {
			r.Fields[i] = f.fields[r.ID][at]
		}
	}
	f.fields[r.ID], f.revisions = slices.Concat(f.fields[r.ID], r.Fields), append(f.revisions, r)
}

// sweep looks, once for each cluster, for the objects of this workspace's entries that are gone.
// That a plan has not met an object says nothing, since it may have had a -target.
func (f *File) sweep(ctx context.Context, cluster *apiproxy.Proxy, clusterID string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isSwept[clusterID] {
		return
	}
	f.isSwept[clusterID] = true
	for _, e := range f.original {
		if e.Workspace != f.workspace || e.Cluster != clusterID {
			continue
		}
		var live map[string]any
		ref, err := cluster.Locate(ctx, e.Object.subject())
		if err == nil {
			live, err = cluster.SendRetrying(ctx, apiproxy.Request{Method: http.MethodGet, Ref: ref})
		}
		f.isDead[e.ID] = apierrors.IsNotFound(err) || err == nil && idOf(live) != e.ID
	}
}

// Save merges the revisions into the file as it is now, since other provider processes write it too.
// It says how many fields the file then has, or returns "" if there was no revision.
func (f *File) Save() (counts string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.revisions) == 0 {
		return "", nil
	}
	err = lockedfile.Transform(f.name, func(text []byte) ([]byte, error) {
		c, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", f.name, err)
		}
		c.entries = merged(slices.DeleteFunc(c.entries, func(e entry) bool { return f.isDead[e.ID] }), f.revisions)
		fields, offers := 0, 0
		for _, e := range c.entries {
			fields, offers = fields+len(e.Fields), offers+strings.Count(e.text, offerStart)
		}
		counts = fmt.Sprintf("%d accepted and %d offered fields", fields, offers)
		return c.bytes(), nil
	})
	return counts, err
}

const offerStart = "# - path:"

// merged keeps the text of each entry that the revisions leave as it is.
func merged(entries []entry, revisions []revision) []entry {
	type key struct{ resource, id string }
	byKey := map[key][]revision{}
	for _, r := range revisions {
		byKey[key{r.Resource, r.ID}] = append(byKey[key{r.Resource, r.ID}], r)
	}
	var result []entry
	earlier := map[key]entry{}
	for _, e := range entries {
		if k := (key{e.Resource, e.ID}); byKey[k] == nil {
			result = append(result, e)
		} else {
			earlier[k] = e
		}
	}
	for k, own := range byKey {
		had, next := earlier[k], own[0].entry
		next.Fields = slices.Clone(had.Fields)
		var offers []Field
		for _, r := range own {
			next.Fields = append(slices.DeleteFunc(next.Fields, func(f Field) bool { return r.covers(f.Path) }), r.Fields...)
			offers = append(offers, r.offers...)
		}
		byPath := func(a, b Field) int { return cmp.Compare(a.Path, b.Path) }
		slices.SortFunc(next.Fields, byPath)
		slices.SortFunc(offers, byPath)
		isSame := len(next.Fields) == len(had.Fields) && len(offers) == strings.Count(had.text, offerStart) &&
			!slices.ContainsFunc(slices.Concat(next.Fields, offers), func(f Field) bool { return !strings.Contains(had.text, f.Digest) })
		switch {
		case len(next.Fields)+len(offers) == 0:
		case isSame && slices.EqualFunc(slices.SortedFunc(slices.Values(had.Fields), byPath), next.Fields, func(a, b Field) bool { return jsondiff.Equal(a.Value, b.Value) }):
			result = append(result, had)
		default:
			next.text = next.spelled(offers)
			result = append(result, next)
		}
	}
	return result
}
