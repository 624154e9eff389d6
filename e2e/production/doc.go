// Package production installs the chart with real Helm on a real API server, and proves that the
// recorder cannot hurt a cluster.
//
// The lab has no nodes, so the tests stand in for the kubelet and kube-proxy: they run the binary with
// the Deployment's arguments and mounted files, and forward the Service's address to it. Both need
// more loopback addresses than 127.0.0.1, so the tests run on Linux only.
package production
