// Package webhook is the recorder's face to the API server: two mutating
// webhooks, their registration, certificates, keys and metrics.
//
// The snapshot hook is called first. It seals the submitted object into
// metadata.selfLink, a field that passes through admission, has no owner and is
// wiped by storage. The record hook is called last. It opens the snapshot,
// compares, and patches the record annotation. Neither calls any API, keeps any
// state between calls, or denies a write.
package webhook
