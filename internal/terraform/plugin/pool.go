package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// dialect holds the names that differ between the protocol versions.
type dialect struct{ service, schemas, validate, configure, stop string }

var dialects = map[int]dialect{
	5: {"/tfplugin5.Provider/", "GetSchema", "PrepareProviderConfig", "Configure", "Stop"},
	6: {"/tfplugin6.Provider/", "GetProviderSchema", "ValidateProviderConfig", "ConfigureProvider", "StopProvider"},
}

// pool gives each configured provider instance a process of its own. Instances
// that are never configured, which only validate, borrow any process.
//
// A process is held by its owner, which is an instance or the spare's place, and
// by each call on it. It ends when the last of them lets go.
type pool struct {
	upstream Upstream
	version  int
	dialect
	schemas func() (wire.Schemas, error)
	// sharing serialises the configurations of a provider that was running already.
	sharing sync.Mutex

	mutex sync.Mutex
	// spare is isolated and not configured.
	spare *process
	// holds counts the holders of each process that has not ended.
	holds map[*process]int
	// instances holds those that are configured, and latest is the last of them.
	instances map[*instance]bool
	latest    *instance
	// sharedEndpoints are those of a provider that was running already.
	sharedEndpoints []*apiproxy.Endpoint
	closed          bool
}

// instance is one provider as Terraform sees it: one connection to the relay.
type instance struct {
	// starting serialises the start of the instance's process.
	starting sync.Mutex

	// The pool's lock guards these.
	configuration *configuration
	process       *process
	calls         int
	hasWorked     bool
	disconnected  bool
}

var errClosed = errors.New("hooktrail is shutting down")

func newPool(upstream Upstream) (*pool, error) {
	first, err := upstream.start(isolated)
	if err != nil {
		return nil, err
	}
	p := &pool{
		upstream: upstream, version: first.client.NegotiatedVersion(),
		spare: first, holds: map[*process]int{first: 1}, instances: map[*instance]bool{},
	}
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
	on, release, err := p.acquire(ctx, i)
	if err != nil {
		return nil, err
	}
	defer release()
	return p.invoke(ctx, on, method, request)
}

// acquire returns the process for one of the instance's calls.
func (p *pool) acquire(ctx context.Context, i *instance) (on *process, release func(), err error) {
	i.starting.Lock()
	defer i.starting.Unlock()
	p.mutex.Lock()
	on, c := i.process, i.configuration
	i.calls++
	i.hasWorked = c != nil
	if on != nil {
		p.holds[on]++
	}
	p.mutex.Unlock()
	if c == nil {
		on, err = p.borrow()
	} else if on == nil {
		on, err = p.restart(ctx, i, c)
	}
	release = func() {
		p.mutex.Lock()
		i.calls--
		p.mutex.Unlock()
		p.letGo(on)
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return on, release, nil
}

// borrow holds any process, and starts a spare if there is none.
func (p *pool) borrow() (*process, error) {
	p.mutex.Lock()
	candidates := []*process{p.spare}
	for i := range p.instances {
		candidates = append(candidates, i.process)
	}
	for _, on := range candidates {
		if on != nil && !on.client.Exited() {
			p.holds[on]++
			p.mutex.Unlock()
			return on, nil
		}
	}
	p.mutex.Unlock()

	on, err := p.start(isolated)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	replaced := p.spare
	p.spare = on
	p.holds[on]++
	p.mutex.Unlock()
	p.letGo(replaced)
	return on, nil
}

// start holds a new process.
func (p *pool) start(env environment) (*process, error) {
	on, err := p.upstream.start(env)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	p.holds[on] = 1
	closed := p.closed
	p.mutex.Unlock()
	if closed {
		p.letGo(on)
		return nil, errClosed
	}
	return on, nil
}

// fresh holds a process that is ready to be configured, and that has no owner.
func (p *pool) fresh(ctx context.Context, env environment) (*process, error) {
	var on *process
	p.mutex.Lock()
	if env == isolated && p.spare != nil && !p.spare.client.Exited() {
		on, p.spare = p.spare, nil
	}
	p.mutex.Unlock()
	if on == nil {
		var err error
		if on, err = p.start(env); err != nil {
			return nil, err
		}
	}
	if schemas, err := p.schemas(); err != nil || !schemas.CallOptional() {
		// Its answer is of no use, and a failure shows in the call that follows.
		_, _ = p.invoke(ctx, on, p.dialect.schemas, wire.Message{})
	}
	return on, nil
}

// own makes a process the instance's, unless Terraform has hung up meanwhile.
func (p *pool) own(i *instance, on *process) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !i.disconnected {
		i.process = on
		p.holds[on]++
	}
}

// letGo gives up one hold on a process, which may be nil.
func (p *pool) letGo(on *process) {
	if on == nil {
		return
	}
	p.mutex.Lock()
	p.holds[on]--
	last := p.holds[on] == 0
	p.mutex.Unlock()
	if last {
		on.end()
		p.mutex.Lock()
		delete(p.holds, on)
		p.mutex.Unlock()
	}
}

// stop interrupts the instance's own work. It must not reach a borrowed process.
func (p *pool) stop(ctx context.Context, i *instance, request wire.Message) (wire.Message, error) {
	p.mutex.Lock()
	on := i.process
	if on == nil {
		p.mutex.Unlock()
		return wire.Message{}, nil
	}
	p.holds[on]++
	p.mutex.Unlock()
	defer p.letGo(on)
	return p.invoke(ctx, on, p.dialect.stop, request)
}

// retireTwins takes the processes of idle instances that have these settings. Terraform
// leaves the connections of its plan phase open while it applies. An idle twin is most
// likely one of those; if not, its process is started again.
func (p *pool) retireTwins(settings wire.Message) {
	var idle []*process
	p.mutex.Lock()
	for i := range p.instances {
		if i.hasWorked && i.calls == 0 && bytes.Equal(i.configuration.original.Get(wire.ConfigureSettings), settings) {
			idle, i.process = append(idle, i.process), nil
		}
	}
	p.mutex.Unlock()
	for _, on := range idle {
		p.letGo(on)
	}
}

// reset takes the instance's process and configuration from it.
func (p *pool) reset(i *instance) {
	p.mutex.Lock()
	on, c := i.process, i.configuration
	i.process, i.configuration, i.hasWorked = nil, nil, false
	delete(p.instances, i)
	p.mutex.Unlock()
	c.close()
	p.letGo(on)
}

func (p *pool) disconnect(i *instance) {
	p.mutex.Lock()
	i.disconnected = true
	p.mutex.Unlock()
	p.reset(i)
}

// close ends every process, whoever holds it.
func (p *pool) close() {
	p.mutex.Lock()
	p.closed = true
	for _, endpoint := range p.sharedEndpoints {
		endpoint.Close()
	}
	processes := slices.Collect(maps.Keys(p.holds))
	p.mutex.Unlock()
	var ending sync.WaitGroup
	for _, on := range processes {
		ending.Go(on.end)
	}
	ending.Wait()
}
