package webhook

import (
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

const (
	// shortestAffix keeps 10 and then 100 from looking like a suffix.
	shortestAffix = 3
	longestAffix  = 4 << 10
	// mostAffixes bounds the work on a text such as "aaaa…", in which every length fits.
	mostAffixes = 16
)

// extendedOnce returns the first round's text if the second has its prefix or suffix twice.
//
//	nginx, mirror/nginx, mirror/mirror/nginx   →  mirror/nginx
//	none, -javaagent, -javaagent -javaagent    →  -javaagent
func (r rounds) extendedOnce(second string) (string, bool) {
	first, isText := r.first.(string)
	if !isText || record.Abridge(second) == first {
		return "", false
	}
	n, tried := len(second), 0
	fits := func(affix, once, never string) bool {
		tried++
		return strings.Trim(affix, "0123456789") != "" && record.Abridge(once) == first && (r.submitted == nil || r.submitted == record.Abridge(never))
	}
	if half := n / 2; n%2 == 1 && half >= shortestAffix && strings.ContainsRune(" ,:;\n", rune(second[half])) &&
		second[:half] == second[half+1:] && fits(second[:half], second[:half], "") {
		return second[:half], true
	}
	for length := shortestAffix; length <= min(n/2, longestAffix) && tried < mostAffixes; length++ {
		if prefix := second[:length]; strings.HasPrefix(second[length:], prefix) && fits(prefix, second[length:], second[2*length:]) {
			return second[length:], true
		}
		if suffix := second[n-length:]; strings.HasSuffix(second[:n-length], suffix) && fits(suffix, second[:n-length], second[:n-2*length]) {
			return second[:n-length], true
		}
	}
	return "", false
}
