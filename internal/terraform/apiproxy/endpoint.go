package apiproxy

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"regexp"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Endpoint is what a provider takes for its API server. It listens on loopback,
// and serves only those who have its token.
type Endpoint struct {
	URL, Token string
	// Certificate is in PEM, and is its own authority.
	Certificate string

	server *http.Server
}

const tokenPrefix = "hooktrail-proxy-"

var tokens = regexp.MustCompile(tokenPrefix + `[A-Z2-7]+`)

// Redact removes the token of any endpoint from a text.
func Redact(text []byte) []byte { return tokens.ReplaceAllLiteral(text, []byte("REDACTED")) }

// Listen starts an endpoint. Route picks the API proxy for each request.
func Listen(ctx context.Context, route func(userAgent string) *Proxy) (*Endpoint, error) {
	loopback := net.IPv4(127, 0, 0, 1)
	certificate, err := selfSigned(loopback)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback.String(), "0"))
	if err != nil {
		return nil, err
	}
	token := tokenPrefix + rand.Text()
	// On loopback, further connections cost less than HTTP/2's streams.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	server := &http.Server{
		Protocols:         &protocols,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13},
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          silent,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
				refuse(w, apierrors.NewUnauthorized("hooktrail serves only its own provider"))
				return
			}
			route(r.UserAgent()).serve(w, r)
		}),
	}
	go server.ServeTLS(listener, "", "") //nolint:errcheck // It ends with Close; the provider reports any earlier end.
	return &Endpoint{
		URL: "https://" + listener.Addr().String(), Token: token, server: server,
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})),
	}, nil
}

// Close stops listening, and cancels the requests that are under way.
func (e *Endpoint) Close() { _ = e.server.Close() }

// selfSigned does not use client-go's generator, whose RSA keys would delay every plan.
func selfSigned(address net.IP) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{IPAddresses: []net.IP{address}, NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
