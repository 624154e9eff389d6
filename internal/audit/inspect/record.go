package inspect

import (
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/withheld"
	"github.com/hooktrail/hooktrail/record"
)

// RecordOf is [cluster.Client.RecordOf] with the injections that the recorder has withheld from the annotation.
func RecordOf(client *cluster.Client, object map[string]any) (record.Record, error) {
	r, err := client.RecordOf(object)
	return withheld.Complete(r, withheld.Read(record.SubjectOf(object), ownership.Managers(object), client.PublicKeys())), err
}

// RecordOfListed is [RecordOf] for a listed object.
func RecordOfListed(client *cluster.Client, listed cluster.Listed) (record.Record, error) {
	r, err := listed.Record()
	if listed.HasManager([]string{withheld.Manager}) {
		r = withheld.Complete(r, withheld.Read(listed.Subject(), listed.Managers(), client.PublicKeys()))
	}
	return r, err
}
