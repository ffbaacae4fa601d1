package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-mmo/waystone/internal/text"
)

// A Cost is how hard Argon2id works on one password.
type Cost struct {
	KiB    uint32
	Passes uint32
}

// HashCost is the cost of new hashes, as OWASP recommends. Only tests change it.
var HashCost = Cost{KiB: 19 * 1024, Passes: 2}

const (
	saltSize = 16
	keySize  = 32
	// maxHashKiB keeps a damaged row from asking for all the memory there is.
	maxHashKiB = 1 << 20
	hashParams = "m=%d,t=%d,p=%d"
)

// hashPassword returns a hash in the PHC string format. The password is normalised,
// so that it works from any keyboard.
func hashPassword(ctx context.Context, password string) (hash string, err error) {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // never fails
	err = hashers.do(ctx, netip.Prefix{}, func() error {
		b64 := base64.RawStdEncoding.EncodeToString
		hash = fmt.Sprintf("$argon2id$v=%d$"+hashParams+"$%s$%s",
			argon2.Version, HashCost.KiB, HashCost.Passes, 1, b64(salt), b64(derive(text.Normalize(password), salt, HashCost, 1)))
		return nil
	})
	return hash, err
}

// matches reports whether password has the hash. It takes as long when there is
// no hash, so that the time does not tell which accounts exist. Call it inside
// [hashers].
func matches(hash, password string) bool {
	stored, ok := parseHash(hash)
	if !ok {
		stored = storedHash{cost: HashCost, lanes: 1, salt: make([]byte, saltSize)}
	}
	// Hashes from before schema 12 are of the password in NFC. For most passwords
	// the two forms are one.
	for _, form := range slices.Compact([]string{text.Normalize(password), norm.NFC.String(password)}) {
		if subtle.ConstantTimeCompare(stored.key, derive(form, stored.salt, stored.cost, stored.lanes)) == 1 {
			return true
		}
	}
	return false
}

func derive(password string, salt []byte, cost Cost, lanes uint8) []byte {
	return argon2.IDKey([]byte(password), salt, cost.Passes, cost.KiB, lanes, keySize)
}

type storedHash struct {
	cost      Cost
	lanes     uint8
	salt, key []byte
}

func parseHash(hash string) (h storedHash, ok bool) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return h, false
	}
	_, err := fmt.Sscanf(parts[3], hashParams, &h.cost.KiB, &h.cost.Passes, &h.lanes)
	if err != nil || h.cost.KiB > maxHashKiB || h.cost.Passes == 0 || h.lanes == 0 {
		return h, false
	}
	if h.salt, err = base64.RawStdEncoding.DecodeString(parts[4]); err != nil {
		return h, false
	}
	h.key, err = base64.RawStdEncoding.DecodeString(parts[5])
	return h, err == nil && len(h.key) == keySize
}

// digest is how a random token is stored. Unlike a password it cannot be
// guessed, so a fast hash is enough.
func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
