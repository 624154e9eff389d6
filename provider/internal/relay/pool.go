package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"google.golang.org/grpc"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// dialect holds the names that differ between the protocol versions.
type dialect struct{ service, schemas, configure, stop string }

var dialects = map[int]dialect{
	5: {"/tfplugin5.Provider/", "GetSchema", "Configure", "Stop"},
	6: {"/tfplugin6.Provider/", "GetProviderSchema", "ConfigureProvider", "StopProvider"},
}

// pool gives each configured provider instance a process of its own. Instances
// that are never configured, which only validate, borrow any process.
type pool struct {
	upstream Upstream
	version  int
	dialect
	schemas func() (wire.Schemas, error)

	mutex     sync.Mutex
	spare     *process
	instances map[*instance]bool
	closed    bool
}

// instance is one provider as Terraform sees it: one connection to the relay.
type instance struct {
	// starting serialises the start of the instance's process.
	starting sync.Mutex

	// The pool's lock guards these.
	configuration wire.Message
	process       *process
	hasWorked     bool
}

var errClosed = errors.New("hooktrail is shutting down")

func newPool(upstream Upstream) (*pool, error) {
	first, err := upstream.start()
	if err != nil {
		return nil, err
	}
	p := &pool{upstream: upstream, version: first.client.NegotiatedVersion(), spare: first, instances: map[*instance]bool{}}
	var known bool
	if p.dialect, known = dialects[p.version]; !known {
		p.close()
		return nil, fmt.Errorf("the provider speaks protocol version %d, not 5 or 6", p.version)
	}
	// The schemas take megabytes and Terraform asks for them again and again.
	p.schemas = sync.OnceValues(func() (wire.Schemas, error) {
		response, err := p.call(context.Background(), &instance{}, p.dialect.schemas, wire.Message{})
		return wire.Schemas(response), err
	})
	return p, nil
}

func (p *pool) invoke(ctx context.Context, on *process, method string, request wire.Message) (wire.Message, error) {
	var response wire.Message
	err := on.conn.Invoke(ctx, p.service+method, &request, &response, grpc.ForceCodec(rawCodec{}))
	return response, err
}

func (p *pool) call(ctx context.Context, i *instance, method string, request wire.Message) (wire.Message, error) {
	on, err := p.acquire(ctx, i)
	if err != nil {
		return nil, err
	}
	defer p.release(on)
	return p.invoke(ctx, on, method, request)
}

// acquire returns the process for one of the instance's calls.
func (p *pool) acquire(ctx context.Context, i *instance) (*process, error) {
	i.starting.Lock()
	defer i.starting.Unlock()
	p.mutex.Lock()
	on, configuration := i.process, i.configuration
	if configuration == nil {
		on = p.any()
	}
	if on != nil {
		on.calls++
		i.hasWorked = configuration != nil
	}
	p.mutex.Unlock()
	if on != nil {
		return on, nil
	}
	on, err := p.take(ctx, i)
	if err == nil && configuration != nil {
		if _, err = p.invoke(ctx, on, p.dialect.configure, configuration); err != nil {
			p.release(on)
		}
	}
	return on, err
}

func (p *pool) any() *process {
	if p.spare == nil {
		for i := range p.instances {
			if i.process != nil && !i.process.client.Exited() {
				return i.process
			}
		}
	}
	return p.spare
}

func (p *pool) release(on *process) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	on.calls--
}

// take acquires an unconfigured process and makes it the instance's own.
func (p *pool) take(ctx context.Context, i *instance) (*process, error) {
	p.mutex.Lock()
	on := p.spare
	p.spare = nil
	if on != nil {
		i.process, p.instances[i] = on, true
		on.calls++
	}
	p.mutex.Unlock()
	if on != nil {
		return on, nil
	}

	on, err := p.upstream.start()
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	closed, configured := p.closed, i.configuration != nil
	i.process, p.instances[i], on.calls = on, true, 1
	p.mutex.Unlock()
	if closed {
		on.client.Kill()
		return nil, errClosed
	}
	if !configured {
		return on, nil
	}
	if schemas, err := p.schemas(); err != nil || !schemas.CallOptional() {
		// Its answer is of no use, and a failure shows in the call that follows.
		_, _ = p.invoke(ctx, on, p.dialect.schemas, wire.Message{})
	}
	return on, nil
}

// configure gives the instance its own process.
func (p *pool) configure(ctx context.Context, i *instance, request wire.Message) (wire.Message, error) {
	i.starting.Lock()
	defer i.starting.Unlock()
	// Terraform leaves the connections of its plan phase open while it applies. An
	// idle twin is most likely one of those; if not, its process is started again.
	p.retire(func(other *instance) bool {
		return other == i || other.hasWorked && bytes.Equal(other.configuration.Get(wire.ConfigureSettings), request.Get(wire.ConfigureSettings))
	})
	p.mutex.Lock()
	i.configuration = append(wire.Message{}, request...)
	p.mutex.Unlock()
	on, err := p.take(ctx, i)
	if err != nil {
		return nil, err
	}
	defer p.release(on)
	return p.invoke(ctx, on, p.dialect.configure, request)
}

// stop interrupts the instance's own work. It must not reach a borrowed process.
func (p *pool) stop(ctx context.Context, i *instance, request wire.Message) (wire.Message, error) {
	p.mutex.Lock()
	on := i.process
	p.mutex.Unlock()
	if on == nil {
		return wire.Message{}, nil
	}
	return p.invoke(ctx, on, p.dialect.stop, request)
}

// retire ends the idle processes of the instances that match.
func (p *pool) retire(matches func(*instance) bool) {
	var idle []*process
	p.mutex.Lock()
	for i := range p.instances {
		if matches(i) && (i.process.calls == 0 || p.closed) {
			idle, i.process = append(idle, i.process), nil
			delete(p.instances, i)
		}
	}
	p.mutex.Unlock()
	var ending sync.WaitGroup
	for _, on := range idle {
		ending.Go(on.client.Kill)
	}
	ending.Wait()
}

func (p *pool) close() {
	p.mutex.Lock()
	p.closed = true
	if p.spare != nil {
		p.instances[&instance{process: p.spare}], p.spare = true, nil
	}
	p.mutex.Unlock()
	p.retire(func(*instance) bool { return true })
}
