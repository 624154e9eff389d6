package recorder

import "math"

// reviewLimits are those that webhook servers commonly set: 1 MiB, as nginx does, and the API server's own 3 MiB.
var reviewLimits = []int{1 << 20, 3 << 20}

// SpareInReview returns how much can be added to a review without taking it past a limit that it is within.
func SpareInReview(length int) int {
	for _, limit := range reviewLimits {
		if length <= limit {
			return limit - length
		}
	}
	return math.MaxInt32
}
