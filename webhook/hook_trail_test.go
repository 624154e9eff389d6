package webhook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

const startedTrail = `"selfLink":"` + trail.Prefix + `token",`

func replicaWithTrails(t *testing.T) (r replica, probe *endpoint) {
	r = newReplica(t, testKey)
	endpoints := withTrails(r.endpoints)
	return replica{r.server, endpoints[0], endpoints[1], endpoints[2]}, endpoints[3]
}

func TestATrailCollectsADryRun(t *testing.T) {
	r, probe := replicaWithTrails(t)
	w := terraformWrite(strings.NewReplacer("ConfigMap", "Secret", `"a":"1"`, `"a":"aHVudGVyMg=="`).Replace(configMap(startedTrail)))
	w.dryRun = true
	w = w.after(t, r.snapshot).merged(t, `{"metadata":{"labels":{"team":"shop"}}}`).after(t, probe)
	assert.Equal(t, "annotated before the record hook", strings.Contains(w.object, trail.Annotation), false)
	w = w.after(t, r.record).after(t, r.record)

	stops, err := trail.Decode(objectAt(w.tree(t), "metadata", "annotations")[trail.Annotation].(string))
	assert.Equal(t, "error", err, nil)
	var seen []string
	for _, stop := range stops {
		seen = append(seen, fmt.Sprint(stop.Hook, len(objectAt(stop.Object, "metadata", "labels")), len(objectAt(stop.Object, "metadata", "annotations"))))
	}
	assert.Equal(t, "hooks, labels and annotations", strings.Join(seen, ", "), "snapshot0 0, probe1 0, record1 0, record1 0")
	assert.Equal(t, "a Secret's value", strings.Contains(fmt.Sprint(stops), "aHVudGVyMg"), false)
}

func TestARealWriteIsRecordedDespiteATrail(t *testing.T) {
	r, probe := replicaWithTrails(t)
	w := terraformWrite(configMap(startedTrail))
	assert.Equal(t, "after a probe", w.after(t, probe).object, w.object)
	w = w.after(t, r.snapshot).merged(t, `{"metadata":{"labels":{"team":"shop"}}}`).after(t, r.record)
	assert.Equal(t, "recorded", strings.Contains(w.entries(t), "team"), true)
	assert.Equal(t, "a trail", strings.Contains(w.object, "trail/token"), false)
}

func TestAMarkedDryRunKeepsItsMarkInTheSecondRound(t *testing.T) {
	r := newReplica(t, testKey)
	w := recorded(t, r).merged(t, `{"metadata":{"selfLink":"`+string(record.MarkForget)+`","annotations":null}}`)
	w.dryRun = true
	assert.Equal(t, "entries", w.after(t, r.snapshot).after(t, r.record).after(t, r.reinvoke).after(t, r.record).entries(t), "")
}
