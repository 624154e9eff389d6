package apiproxy

import (
	"context"
)

// interception holds one object's slot.
type interception struct {
	handle func(context.Context, Request) (map[string]any, error)
	// taken says that a write or a release has the job of freeing the slot. The API proxy's lock guards it.
	taken bool
	freed chan struct{}
}

// Intercept hands the provider's next write (POST, PUT or PATCH; not a subresource, not a
// dry run) of that object to handle, and forwards nothing of it. Handle returns the answer
// for the provider, or an error that the provider's client does not retry. A POST matches by
// the name, or else the generateName, in its body.
//
// Intercept waits while another interception of the same object is pending or running. The
// slot is free as soon as handle has returned, or on release. Release is idempotent, and
// waits for a running handle.
func (p *Proxy) Intercept(ctx context.Context, ref Ref, handle func(context.Context, Request) (map[string]any, error)) (release func(), err error) {
	ref = ref.anyVersion()
	own := &interception{handle: handle, freed: make(chan struct{})}
	for {
		p.mutex.Lock()
		other := p.interceptions[ref]
		if other == nil {
			p.interceptions[ref] = own
		}
		p.mutex.Unlock()
		if other == nil {
			break
		}
		select {
		case <-other.freed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return func() {
		if p.take(own) {
			p.free(ref, own)
		}
		<-own.freed
	}, nil
}

func (p *Proxy) take(i *interception) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	first := !i.taken
	i.taken = true
	return first
}

func (p *Proxy) free(ref Ref, i *interception) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.interceptions, ref)
	close(i.freed)
}

// intercept gives a write to the handler that waits for it, if there is one.
func (p *Proxy) intercept(ctx context.Context, r Request) (answer map[string]any, handled bool, err error) {
	ref := r.Ref.anyVersion()
	p.mutex.Lock()
	i := p.interceptions[ref]
	p.mutex.Unlock()
	if i == nil || !p.take(i) {
		return nil, false, nil
	}
	defer p.free(ref, i)
	answer, err = i.handle(ctx, r)
	return answer, true, err
}
