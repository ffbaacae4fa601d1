package frame

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"

	"github.com/waystone-mmo/waystone/views"
)

// FormKey is the same for two requests only if one account sent the same values to the
// same address, from the same rendering of a page. It is nil without a form token.
func FormKey(r *http.Request) []byte {
	token := cmp.Or(r.Header.Get(views.FormTokenHeader), r.Form.Get(views.FormTokenField))
	if token == "" {
		return nil
	}
	values := maps.Clone(r.Form)
	delete(values, views.FormTokenField)
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %s %q %s", Who(r).ID, token, r.Method, r.URL.Path, values.Encode()))
	return key[:]
}
