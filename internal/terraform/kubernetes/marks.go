package kubernetes

import (
	"context"
	"maps"
	"net/http"
	"net/url"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// A policy may refuse a changed record, or the mark that tells the recorder whose write it is. Neither may fail a write.

// write sends an update with the resource's mark, then with one that leaves the record alone, then with none.
func (o *object) write(ctx context.Context, method, contentType string, query url.Values, body map[string]any) (map[string]any, error) {
	send := func(mark record.Mark) (map[string]any, error) {
		if mark == "" {
			return o.send(ctx, method, contentType, query, body)
		}
		return o.send(ctx, method, contentType, query, withMetadata(body, "selfLink", string(mark)))
	}
	result, first := send(o.mark)
	err := first
	if denier := denial.By(first); denier != "" && o.mark != record.MarkUnrecorded {
		if result, err = send(record.MarkUnrecorded); err == nil && !query.Has("dryRun") {
			o.recordRefusedBy = denier
		}
	}
	if o.mark == "" || !denial.IsRefusal(err) && denial.By(err) == "" {
		return result, err
	}
	result, last := send("")
	// If that is the complaint about the record again, the one without it is the real cause.
	if last != nil && last.Error() == first.Error() {
		return nil, err
	}
	return result, last
}

// createUnrecorded repeats a creation that may have been denied for its record. It returns any other error as it is.
func (o *object) createUnrecorded(ctx context.Context, query url.Values, object map[string]any, cause error) (map[string]any, error) {
	denier := denial.By(cause)
	if denier == "" || record.Text(object) != "" {
		return nil, cause
	}
	subject := record.SubjectOf(object)
	subject.Namespace = o.ref.Namespace
	empty, _ := record.Encode(record.Record{Object: subject}) // It has only strings.
	annotations := map[string]any{record.Annotation: empty}
	if own, _ := jsondiff.At(object, record.FieldPath("metadata", "annotations")).(map[string]any); own != nil {
		maps.Copy(annotations, own)
	}
	result, err := o.send(ctx, http.MethodPost, runtime.ContentTypeJSON, query, withMetadata(object, "annotations", annotations))
	if denial.IsFault(err) {
		return nil, err
	} else if err != nil {
		return nil, cause
	}
	if !query.Has("dryRun") {
		o.recordRefusedBy = denier
	}
	return result, nil
}

func (c *call) warnOfRefusedRecord(o *object) {
	if o.recordRefusedBy != "" {
		c.warn("The write to "+o.subject.String()+" was not recorded",
			"The "+o.recordRefusedBy+" refuses a change to the annotation "+record.Annotation+", so the write was made without. "+
				"Plans stay right, but the audit misses its injections, and plain Terraform's writes may be refused. Have it allow that key.")
	}
}
