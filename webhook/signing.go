package webhook

import (
	"crypto/ed25519"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"sync/atomic"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// signer holds the key that signs records. The zero value signs nothing and trusts no record.
type signer struct{ current atomic.Pointer[signingKeys] }

type signingKeys struct {
	private ed25519.PrivateKey
	trusted []ed25519.PublicKey
}

// use takes the private key of a certificate. The keys of further certificates
// in its chain are trusted too, so that records outlast a change of key.
func (s *signer) use(certificate *tls.Certificate) error {
	private, isEd25519 := certificate.PrivateKey.(ed25519.PrivateKey)
	if !isEd25519 {
		return errors.New("the signing key must be an Ed25519 key")
	}
	s.current.Store(&signingKeys{private, record.PublicKeys(bundleOf(certificate.Certificate))})
	return nil
}

// equip gives a write the keys.
func (s *signer) equip(w *recorder.Write) {
	if keys := s.current.Load(); keys != nil {
		w.SigningKey, w.TrustedKeys = keys.private, keys.trusted
	}
}

// bundleOf returns certificates as PEM.
func bundleOf(certificates [][]byte) []byte {
	var bundle []byte
	for _, der := range certificates {
		bundle = append(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	return bundle
}
