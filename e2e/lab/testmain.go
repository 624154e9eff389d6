package lab

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main is the body of a TestMain. It starts a cluster, hands it to setUp, runs the tests, stops the cluster and
// returns the exit status. An interrupt stops the cluster too.
//
//	var cluster *lab.Cluster
//
//	func TestMain(m *testing.M) {
//		os.Exit(lab.Main(m, lab.Options{}, func(ctx context.Context, c *lab.Cluster) error {
//			cluster = c
//			_, err := c.StartRecorder(ctx)
//			return err
//		}))
//	}
func Main(tests interface{ Run() int }, options Options, setUp func(context.Context, *Cluster) error) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cluster, err := Start(ctx, options)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	finished := make(chan int, 1)
	if err := setUp(ctx, cluster); err != nil {
		fmt.Fprintln(os.Stderr, err)
		finished <- 1
	} else {
		go func() { finished <- tests.Run() }()
	}
	status := 1
	select {
	case status = <-finished:
	case <-ctx.Done():
	}
	if status != 0 {
		cluster.KeepDir()
		fmt.Fprintln(os.Stderr, "logs and transcripts:", cluster.Dir)
	}
	if err := cluster.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "stopping the cluster:", err)
		return 1
	}
	return status
}

// T is the part of testing.TB that this package needs.
type T interface {
	Cleanup(func())
	Context() context.Context
	Error(args ...any)
	Failed() bool
	Fatal(args ...any)
	Helper()
	Log(args ...any)
}

// Expect returns a check that ends the test unless a command ran and exited with the status.
//
//	plan := lab.Expect(t, 2)(workspace.Plain(ctx, "plan", "-detailed-exitcode"))
func Expect(t T, status int) func(Result, error) Result {
	return func(result Result, err error) Result {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		} else if result.ExitCode != status {
			t.Fatal(fmt.Sprintf("%s: exit status %d, want %d:\n%s", result.Command, result.ExitCode, status, result.Output))
		}
		return result
	}
}

// StartForTest starts a cluster that lasts as long as one test and its subtests.
func StartForTest(t T, options Options) *Cluster {
	t.Helper()
	cluster, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			cluster.KeepDir()
			t.Log("logs and transcripts:", cluster.Dir)
		}
		if err := cluster.Stop(); err != nil {
			t.Error("stopping the cluster:", err)
		}
	})
	return cluster
}
