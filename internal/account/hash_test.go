package account

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestHashIsArgon2idAtFullCost(t *testing.T) {
	hash, err := hashPassword(t.Context(), "caf\u00e9 au lait")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("the hash is %s", hash)
	}
	if !matches(hash, "cafe\u0301 au lait") {
		t.Error("the password does not match when its accent is encoded apart")
	}
}

func TestCase30APasswordWorksFromAnyKeyboard(t *testing.T) {
	const plain, typed = "it's pass-1", "ｉｔ’ｓ　ｐａｓｓ－１"
	for set, tried := range map[string]string{plain: typed, typed: plain} {
		if hash, err := hashPassword(t.Context(), set); err != nil || !matches(hash, tried) {
			t.Errorf("%q does not match the hash of %q (%v)", tried, set, err)
		}
	}
	key := derive(typed, []byte("somesalt"), Cost{KiB: 8, Passes: 1}, 1)
	if !matches("$argon2id$v=19$m=8,t=1,p=1$c29tZXNhbHQ$"+base64.RawStdEncoding.EncodeToString(key), typed) {
		t.Error("a hash that was stored without normalising no longer matches")
	}
}

// The hash is a test vector of Argon2's reference implementation.
const referenceHash = "$argon2id$v=19$m=256,t=2,p=2$c29tZXNhbHQ$bQk8UB/VmZZF4Oo79iDXuL5/0ttZwg2f/5U52iv1cDc"

func TestHashOfAnotherCostStillMatches(t *testing.T) {
	if !matches(referenceHash, "password") || matches(referenceHash, "Password") {
		t.Error("the reference hash does not match exactly its own password")
	}
}

func FuzzParseHash(f *testing.F) {
	for _, seed := range []string{referenceHash, "", "$$$$$", "$argon2id$v=19$m=4294967295,t=1,p=1$$", "$argon2id$v=19$m=8,t=0,p=0$AA$AA"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, hash string) {
		if h, ok := parseHash(hash); ok && (h.cost.KiB > maxHashKiB || h.cost.Passes == 0 || h.lanes == 0 || len(h.key) != keySize) {
			t.Errorf("accepted %+v, on which Argon2 would panic or take all the memory", h)
		}
	})
}
