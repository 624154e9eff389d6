package run

import (
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/run/process"
)

// dispatcher gives each Terraform that connects a relay of its own, which runs in that Terraform's
// environment and working directory, as a provider would that Terraform had started itself.
// A script or a provisioner may have changed both since this process started.
type dispatcher struct {
	// folder is private, and holds every socket.
	folder  string
	sockets atomic.Int64
	// findings is the file to which the relays report.
	findings string

	// running counts the goroutines that accept connections or keep a relay.
	running sync.WaitGroup
}

// newSocket returns a path that is no longer than those of Terraform's own plugins, since the system limits its length.
func (d *dispatcher) newSocket() string {
	return filepath.Join(d.folder, strconv.FormatInt(d.sockets.Add(1), 36))
}

// listen serves a provider until the context ends, and returns the socket.
func (d *dispatcher) listen(ctx context.Context, address string, protocol int) (string, error) {
	socket := d.newSocket()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: socket})
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	d.running.Go(func() {
		// relays holds the socket of each Terraform's relay by Terraform's process ID.
		var relays sync.Map
		for {
			conn, err := listener.AcceptUnix()
			if err != nil {
				return
			}
			pid, unknown := process.PeerID(conn)
			start, _ := relays.LoadOrStore(pid, sync.OnceValue(func() string {
				job := relayJob{Address: address, Protocol: protocol, Socket: d.newSocket(), Findings: d.findings}
				stop := startOrRefuse(ctx, job, pid, unknown)
				d.running.Go(func() {
					awaitExit(ctx, pid)
					relays.Delete(pid)
					stop()
				})
				return job.Socket
			}))
			relaySocket, _ := start.(func() string)
			d.running.Go(func() { splice(ctx, conn, relaySocket()) })
		}
	})
	return socket, nil
}

// startOrRefuse has the job's socket served by a relay, or else by a provider that fails with the reason why there is none.
// Unknown says why the process ID could not be found.
func startOrRefuse(ctx context.Context, job relayJob, pid int, unknown error) (stop func()) {
	var terraform process.Process
	err := unknown
	if err == nil {
		terraform, err = process.Inspect(pid)
	}
	if err != nil {
		err = fmt.Errorf("the environment of this Terraform cannot be read, so its cluster is not known: %w. Start it with hooktrail run directly, or use the provider package", err)
	} else if stop, err = startRelayProcess(job, terraform); err == nil {
		return stop
	}
	return plugin.Refuse(ctx, job.Socket, err)
}

// awaitExit returns when a process or the context has ended. Only a parent could wait without polling.
func awaitExit(ctx context.Context, pid int) {
	ticker := time.NewTicker(50 * time.Millisecond)
	defer ticker.Stop()
	for pid == 0 || process.IsRunning(pid) {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// splice carries a connection to a socket, until either side hangs up. Terraform reports a connection that ends early.
func splice(ctx context.Context, terraform net.Conn, socket string) {
	defer terraform.Close()
	server, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, terraform)
	}()
	_, _ = io.Copy(terraform, server)
}
