package record

import (
	"slices"
	"strings"
)

// MirrorSum digests where a rewrite moved an image. It is the same for each name and tag, and empty for any other rewrite.
//
//	before                 after                            digest of
//	nginx:1                m.example/nginx:1                m.example
//	a.example/team/app:1   m.example/a/team/app:1           m.example/a
//	a.example/team/app:1   m.example/a.example/team/app:1   m.example/a.example
//	nginx:1                m.example/nginx:2                nothing: the webhook chose the tag
func MirrorSum(path Path, before, after any) string {
	was, _ := before.(string)
	is, _ := after.(string)
	if path.Last().Field != "image" || was == "" {
		return ""
	}
	from, to := strings.Split(was, "/"), strings.Split(is, "/")
	kept := 0
	for kept < min(len(from), len(to)) && from[len(from)-1-kept] == to[len(to)-1-kept] && (kept == 0 || !isHost(from[len(from)-1-kept])) {
		kept++
	}
	if kept == 0 || kept == len(to) {
		return ""
	}
	return Sum(strings.Join(to[:len(to)-kept], "/"))
}

// MirrorServes reports whether an image lies in the place that has this [MirrorSum].
func MirrorServes(sum string, image any) bool {
	text, _ := image.(string)
	parts := strings.Split(text, "/")
	for i := 1; i < len(parts); i++ {
		if Sum(strings.Join(parts[:i], "/")) == sum {
			return !slices.ContainsFunc(parts[i:len(parts)-1], isHost)
		}
	}
	return false
}

// isHost follows the rule by which container runtimes tell a registry from a repository.
func isHost(component string) bool {
	return component == "localhost" || strings.ContainsAny(component, ".:")
}
