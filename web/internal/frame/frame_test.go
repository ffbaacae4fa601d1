package frame

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/waystone-mmo/waystone/internal/refusal"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", `{"name": "x", "count": 1e99}`, `{"other": 1}`, `{} x`, `null`, `{"id": "x"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var value struct {
			ID    int64 `json:"id,string"`
			Name  string
			Count int32
		}
		err := Decode(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), &value)
		if _, ok := refusal.As(err); err != nil && !ok {
			t.Errorf("%q gave an error that would be taken for our fault: %v", body, err)
		}
	})
}

func TestAWholeNumberMayHaveAZeroFraction(t *testing.T) {
	var value struct {
		Text   string
		Counts []int64
		Share  float64
	}
	decode := func(body string) error {
		return Decode(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), &value)
	}
	err := decode(`{"text": "\"1.0, \\", "counts": [2.0,-30.00 ], "share": 1.05}`)
	if got := fmt.Sprint(value); err != nil || got != `{"1.0, \ [2 -30] 1.05}` {
		t.Errorf("got %s, %v", got, err)
	}
	if decode(`{"counts": [2.50]}`) == nil || decode(`{"share": 1.5.0}`) == nil {
		t.Error("a wrong number was taken")
	}
}

func FuzzLocalPath(f *testing.F) {
	for _, seed := range []string{"/a?b=//c", "//example.com", `/\example.com`, "/\n/example.com", "http://example.com", "/.//example.com"} {
		f.Add(seed)
	}
	base := &url.URL{Scheme: "https", Host: "ours.test"}
	f.Fuzz(func(t *testing.T, path string) {
		asBrowsersRead := strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(LocalPath(path))
		if u, err := base.Parse(asBrowsersRead); err == nil && u.Host != base.Host {
			t.Errorf("%q leads to %s", path, u)
		}
	})
}

func TestFaultIsLoggedAndNotShown(t *testing.T) {
	var log strings.Builder
	site, err := New(Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	if err != nil {
		t.Fatal(err)
	}
	Get(site.Root, "/error", failWith(errors.New("inner detail")))
	Get(site.Root, "/panic", func(http.ResponseWriter, *http.Request) error { panic("inner detail") })
	for _, path := range []string{"/error", "/panic"} {
		log.Reset()
		w := httptest.NewRecorder()
		site.Root.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		if w.Code != http.StatusInternalServerError || strings.Contains(w.Body.String(), "inner") || !strings.Contains(log.String(), "inner detail") {
			t.Errorf("%s gave %d %s, and logged %s", path, w.Code, w.Body, &log)
		}
	}
}

func TestRequestsEndUnlessUntimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, _ := New(Config{Log: slog.New(slog.DiscardHandler)})
		Get(site.Root, "/{kind}", func(w http.ResponseWriter, r *http.Request) error {
			if r.URL.Path == "/stream" {
				Untimed(r)
			}
			time.Sleep(requestTimeout + time.Second)
			return r.Context().Err()
		})
		for path, want := range map[string]int{"/page": http.StatusServiceUnavailable, "/stream": http.StatusOK} {
			w := httptest.NewRecorder()
			if site.Root.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil)); w.Code != want {
				t.Errorf("%s gave %d", path, w.Code)
			}
		}
	})
}
