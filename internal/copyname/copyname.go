// Package copyname names the copy of an object that a dry run creates, since its own name is taken.
package copyname

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/rand"
)

// For returns a new name that starts like the original's, because a webhook may go by that.
func For(name string) string {
	const longestPrefix = 40 // CronJobs have the shortest names, of 52 characters.
	return strings.TrimRight(name[:min(len(name), longestPrefix)], "-.") + "-" + rand.String(8)
}
