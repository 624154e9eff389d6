package dryrun

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/rand"
)

// CopyName returns a new name that starts like the original's, because a webhook may go by that.
func CopyName(name string) string {
	const longestPrefix = 40 // CronJobs have the shortest names, of 52 characters.
	return strings.TrimRight(name[:min(len(name), longestPrefix)], "-.") + "-" + rand.String(8)
}
