package main

import (
	"context"
	"net"
	"net/url"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"
)

// addedDelay is what the proxy adds to each round trip.
const addedDelay = 30 * time.Millisecond

// distantKubeconfig returns the Deployer's, but through a loopback proxy that delays each direction.
func (t testbed) distantKubeconfig(ctx context.Context) (path string, stop func(), err error) {
	config, err := clientcmd.LoadFromFile(t.Deployer.Kubeconfig)
	if err != nil {
		return "", nil, err
	}
	server, err := url.Parse(t.Deployer.Config.Host)
	if err != nil {
		return "", nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			upstream, err := new(net.Dialer).DialContext(ctx, "tcp", server.Host)
			if err != nil {
				client.Close()
				continue
			}
			go copyDelayed(upstream, client)
			go copyDelayed(client, upstream)
		}
	}()
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + listener.Addr().String()
	}
	path = filepath.Join(t.Dir, "distant-kubeconfig")
	return path, func() { listener.Close() }, clientcmd.WriteToFile(*config, path)
}

// copyDelayed holds back each piece, but not the next one behind it, as a long wire does.
func copyDelayed(to, from net.Conn) {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 1024)
	go func() {
		defer to.Close()
		for p := range pieces {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // The other direction sees the connection end.
		}
	}()
	defer close(pieces)
	for {
		buffer := make([]byte, 32<<10)
		n, err := from.Read(buffer)
		if pieces <- (piece{buffer[:n], time.Now().Add(addedDelay / 2)}); err != nil {
			return
		}
	}
}
