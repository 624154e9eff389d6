package plugin

import (
	"slices"
	"sync"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// Validations holds the latest requests to validate a resource. Terraform sends one just before each
// plan, with the configuration as it was written. In the plan's own, ignore_changes has put values from state.
type Validations struct {
	mutex    sync.Mutex
	requests []wire.Message
}

// mostValidations is well above the number of resources that Terraform plans at once.
const mostValidations = 256

// Add keeps a request.
func (v *Validations) Add(request wire.Message) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.requests = append(v.requests[max(len(v.requests)-mostValidations+1, 0):], request)
}

// LatestFirst returns the requests for a resource type.
func (v *Validations) LatestFirst(typeName string) []wire.Message {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	requests := slices.DeleteFunc(slices.Clone(v.requests), func(r wire.Message) bool { return string(r.Get(wire.TypeName)) != typeName })
	slices.Reverse(requests)
	return requests
}
