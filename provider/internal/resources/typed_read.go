package resources

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// typedHandler serves the resources that manage one whole object of one kind.
type typedHandler struct{ *typed.Mapping }

// observation is one reading of a typed resource.
type observation struct {
	// state is as the plain provider returns it.
	state    cty.Value
	text     string
	object   map[string]any
	subject  record.Subject
	findings []record.Finding
}

// askingForRecord makes the provider return the record. Such a state must never
// reach an apply, which would write the key.
func askingForRecord(state cty.Value) cty.Value {
	return typed.WithKeys(state, "annotations", record.Annotation)
}

// observe takes the record out of what the provider returned for asked.
func (h typedHandler) observe(c *call, returned, asked cty.Value) observation {
	var o observation
	o.state, o.text = typed.TakeAnnotation(returned, record.Annotation)
	if o.text == "" && !h.isWebhookConfiguration() {
		return o
	}
	o.object = h.Object(o.state)
	o.subject = h.Subject(o.object)
	entries := c.entriesOf(o.text, o.subject)
	if h.isWebhookConfiguration() {
		entries = c.injectedBundles(o.subject, o.object, h.Object(asked))
	}
	o.findings = check(entries, o.object, h.Sees)
	return o
}

// hide returns the observed state without what the record explains. Whatever intent
// has stays, be it Terraform's or left by a plain run: only a plan can tell. So
// does whatever a plan left for the cluster to compute.
func (h typedHandler) hide(o observation, intent cty.Value, references ...cty.Value) (cty.Value, []record.Finding) {
	if len(o.findings) == 0 {
		return o.state, nil
	}
	options := overlay.Options{View: h.Sees, Intent: h.Object(intent)}
	for _, reference := range references {
		options.References = append(options.References, h.Object(reference))
	}
	lifted := overlay.Undo(o.object, o.findings, options)
	if len(lifted.Hidden) == 0 {
		return o.state, nil
	}
	return h.State(lifted.Visible, o.state, references...), lifted.Hidden
}

func (h typedHandler) read(c *call, request wire.Message) error {
	prior, err := request.Value(wire.ReadCurrentState, c.schema.Type)
	if err != nil || prior.IsNull() {
		return err
	}
	asking, err := request.WithValue(wire.ReadCurrentState, askingForRecord(prior), c.schema.Type)
	if err != nil {
		return err
	}
	if err = c.forward(asking); err != nil {
		return err
	}
	returned, err := c.state()
	if err != nil || returned.IsNull() {
		return err
	}
	// From here on, the key stays out of state whatever else fails.
	plain, _ := typed.TakeAnnotation(returned, record.Annotation)
	if err = c.setState(plain); err != nil || c.errors() != "" {
		return err
	}

	o := h.observe(c, returned, prior)
	n := noteIn(request.Get(wire.ReadPrivate))
	n.Record, n.Secrets = o.text, watchSecrets(o, n.Secrets)
	state, hidden := h.hide(o, prior, prior)
	if len(hidden) > 0 {
		c.tally.add(o.subject, hidden)
		if err = c.setState(state); err != nil {
			return err
		}
	}
	return c.keepNote(n)
}
