// Package webhook is the recorder's face to the API server: its mutating
// webhooks, their registration, certificates, keys and metrics.
//
// The snapshot hook is called first. It seals the submitted object into
// metadata.selfLink, a field that passes through admission, has no owner and is
// wiped by storage. The record hook is called after all others. It opens the
// snapshot, compares, and patches the record annotation. The reinvoke hook is
// called only if that asks for it. None calls any API, keeps any state between
// calls, or denies a write.
package webhook
