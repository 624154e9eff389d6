// Command bench measures hooktrail against its targets. docs/performance.md gives the method.
//
// A missed target is a result. The exit status is 1 only if something could not be measured.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sizes say how much each comparison does.
type sizes struct {
	writes      int
	handlerTime string
	clients     int
	loadTime    time.Duration
	plans       map[string][]planSize
	// resources and rounds are for the comparisons that have one size.
	resources, rounds int
	aliases           int
	injections        int
	auditObjects      int
	auditTime         string
}

type planSize struct {
	resources, rounds int
	limit             float64
}

var (
	full = sizes{
		writes: 1500, handlerTime: "500ms", clients: 200, loadTime: 2 * time.Minute,
		plans:     map[string][]planSize{"typed": {{200, 5, 1}, {2000, 3, 0.7}}, "manifest": {{200, 1, 1}, {2000, 1, 1}}},
		resources: 200, rounds: 3, aliases: 10, injections: 500, auditObjects: 2000, auditTime: "5x",
	}
	small = sizes{
		writes: 10, handlerTime: "1x", clients: 4, loadTime: time.Second,
		plans:     map[string][]planSize{"typed": {{4, 1, 1}}, "manifest": {{20, 1, 1}}},
		resources: 4, rounds: 1, aliases: 2, injections: 10, auditObjects: 20, auditTime: "1x",
	}
)

// comparison hands each row to report as soon as it is known.
type comparison func(ctx context.Context, s sizes, report func(row)) error

var comparisons = map[string]comparison{
	"writes": compareWrites, "handlers": compareHandlers, "load": sustainLoad,
	"typed": compareTypedPlans, "manifests": compareManifestPlans, "aliases": compareAliases, "audit": compareAudits,
	"one-provider": compareOneProvider, "applies": compareApplies, "first-plans": compareFirstPlans, "package": comparePackage, "growth": compareGrowth,
	"helm": compareReleases,
}

func main() {
	serveFloorIfAsked()
	names := flag.String("rows", "writes,handlers,load,typed,manifests,one-provider,applies,first-plans,growth,helm,package,aliases,audit", "the comparisons to run")
	shrink := flag.Bool("small", false, "use sizes that only show that the comparisons work")
	flag.Parse()
	s := full
	if *shrink {
		s = small
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	start := time.Now()
	err := run(ctx, strings.Split(*names, ","), s, func(r row) { fmt.Println(r) })
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	fmt.Println("took", time.Since(start).Round(time.Second))
}

func run(ctx context.Context, names []string, s sizes, report func(row)) error {
	if i := slices.IndexFunc(names, func(name string) bool { return comparisons[name] == nil }); i >= 0 {
		return fmt.Errorf("no comparison is named %q; -help lists them", names[i])
	}
	var errs []error
	for _, name := range names {
		if err := comparisons[name](ctx, s, report); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(errs...)
}
