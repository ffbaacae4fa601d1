package playtoken

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"strings"
)

// SignAddress vouches for a player's address. The result does not expire, so it must
// go only to a node, inside TLS.
func (s *Signer) SignAddress(addr netip.Addr) string {
	return addr.String() + " " + addressMAC(s.keys.Load().signing, addr.String())
}

// VerifyAddress returns the address that [Signer.SignAddress] signed, or [ErrInvalid].
func (s *Signer) VerifyAddress(signed string) (netip.Addr, error) {
	text, mac, _ := strings.Cut(signed, " ")
	for _, key := range s.keys.Load().accepted.Keys {
		if hmac.Equal([]byte(mac), []byte(addressMAC(key.([]byte), text))) {
			return netip.ParseAddr(text)
		}
	}
	return netip.Addr{}, ErrInvalid
}

// The signed part of a token has no spaces, so neither signature can pass for the other.
func addressMAC(key []byte, addr string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("relayed for " + addr))
	return hex.EncodeToString(mac.Sum(nil))
}
