// Package bodylimit knows how long a review other webhooks accept.
package bodylimit

import "math"

// limits are those that webhook servers commonly set: 1 MiB, as nginx does, and the API server's own 3 MiB.
var limits = []int{1 << 20, 3 << 20}

// Spare returns how much can be added to a review without taking it past a limit that it is within.
func Spare(length int) int {
	for _, limit := range limits {
		if length <= limit {
			return limit - length
		}
	}
	return math.MaxInt32
}
