package helm

import (
	"errors"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
)

// cluster is the way to the releases of one provider block.
type cluster struct {
	*apiproxy.Proxy
	block cty.Value
	// storage is the kind of object in which Helm keeps revisions.
	storage    string
	isOutdated func() bool
}

// storageKinds has each spelling of the two storage drivers that keep revisions in the cluster.
var storageKinds = map[string]string{"": "Secret", "secret": "Secret", "secrets": "Secret", "configmap": "ConfigMap", "configmaps": "ConfigMap"}

// clusters keeps a connection for each provider block, so that a credential plugin runs once.
type clusters struct {
	mutex sync.Mutex
	known []*cluster
}

// of returns an error of one clause if the provider cannot be followed.
func (all *clusters) of(block cty.Value) (*cluster, error) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	for _, c := range all.known {
		if c.block.RawEquals(block) && !c.isOutdated() {
			return c, nil
		}
	}
	given := settings.Helm{Block: block}
	c := &cluster{block: block, storage: storageKinds[given.Driver()]}
	if c.storage == "" {
		return nil, errors.New("the storage driver is neither secret nor configmap")
	}
	config, isOutdated, err := given.Resolve()
	if err != nil {
		return nil, err
	}
	// The stored revision serves as the cluster check.
	if c.Proxy, err = apiproxy.New(config, nil); err != nil {
		// client-go's error could quote a credential.
		return nil, errors.New("the provider's credentials cannot be loaded")
	}
	c.isOutdated, all.known = isOutdated, append(all.known, c)
	return c, nil
}
