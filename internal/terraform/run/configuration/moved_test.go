package configuration

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAnAddressFollowsItsMoves(t *testing.T) {
	module := func(moves ...string) Module {
		var text []byte
		for i := 0; i < len(moves); i += 2 {
			text = fmt.Appendf(text, "moved {\n from = %s\n to = %s\n}\n", moves[i], moves[i+1])
		}
		return ReadModule(fstest.MapFS{"main.tf": {Data: text}}, false)
	}
	moved := Modules{
		"":     module("t.a", "t.b", "t.b", "t.c", "t.one", `t.one["x"]`, "t.list[0]", "t.first", "module.old", "module.shop", "t.in", "module.shop[1].t.web"),
		"shop": module("t.web", "t.front"),
	}
	for from, to := range map[string]string{
		"t.a": "t.c", `t.a["k"]`: `t.c["k"]`, "t.ab": "t.ab", "t.one": `t.one["x"]`, "t.list[0]": "t.first", "t.list[1]": "t.list[1]",
		"module.old[2].t.web": "module.shop[2].t.front", "t.in": "module.shop[1].t.front", "module.other.t.a": "module.other.t.a", "t.web": "t.web",
	} {
		assert.Equal(t, from, moved.Follow(from), to)
	}
}
