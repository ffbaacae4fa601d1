package storyteller

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

const completionsPath = "/chat/completions"

// newModel returns the model that the settings describe, or nil if they name none.
func newModel(setting func(name string) string) (*model, error) {
	get := func(name string) string { return strings.TrimSpace(setting(name)) }
	address, name, key := get("WAYSTONE_STORY_URL"), get("WAYSTONE_STORY_MODEL"), get("WAYSTONE_STORY_KEY")
	concurrency, concurrencyErr := count(get, "WAYSTONE_STORY_CONCURRENCY", 8, 128)
	perMinute, perMinuteErr := count(get, "WAYSTONE_STORY_PER_MINUTE", 60, 100_000)
	// The default leaves room for a prompt in a context of 4,096 tokens.
	maxTokens, maxTokensErr := count(get, "WAYSTONE_STORY_MAX_TOKENS", 3000, 100_000)
	effort := strings.ToLower(get("WAYSTONE_STORY_REASONING"))
	timeout, timeoutErr := time.ParseDuration(strings.ToLower(cmp.Or(get("WAYSTONE_STORY_TIMEOUT"), "45s")))
	if timeoutErr != nil || timeout <= 0 {
		timeoutErr = errors.New("WAYSTONE_STORY_TIMEOUT must be a time with its unit, such as 20s")
	}
	if err := cmp.Or(concurrencyErr, perMinuteErr, maxTokensErr, timeoutErr); err != nil || address == "" {
		return nil, err
	}

	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		// The value is left out, since it may hold a password.
		return nil, errors.New("WAYSTONE_STORY_URL must be an http or https URL, such as http://127.0.0.1:8000/v1")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), completionsPath) + completionsPath

	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: concurrency, IdleConnTimeout: time.Minute,
	}
	return &model{
		endpoint: endpoint.String(), name: name, key: key, maxTokens: maxTokens, effort: effort,
		client: &http.Client{
			Transport: transport,
			Timeout:   timeout,
			// The key goes to the configured address and nowhere else.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		slots:   make(chan struct{}, concurrency),
		limiter: rate.NewLimiter(rate.Limit(perMinute)/60, min(concurrency, perMinute)),
	}, nil
}

func count(get func(string) string, name string, fallback, most int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(get(name), strconv.Itoa(fallback)))
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%s must be a whole number from 1 to %d", name, most)
	}
	return n, nil
}
