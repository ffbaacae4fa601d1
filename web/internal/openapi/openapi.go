// Package openapi builds a port's OpenAPI document from its parts, and serves it.
package openapi

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"
)

// Mount serves the parts, which are YAML, as one JSON document at /openapi.json.
func Mount(api chi.Router, parts ...[]byte) error {
	whole := map[string]any{}
	for _, part := range parts {
		var tree map[string]any
		if err := yaml.Unmarshal(part, &tree); err != nil {
			return fmt.Errorf("read the OpenAPI document: %w", err)
		}
		if err := merge(whole, tree, "#"); err != nil {
			return err
		}
	}
	document, err := json.MarshalIndent(whole, "", "  ")
	if err != nil {
		return fmt.Errorf("encode the OpenAPI document: %w", err)
	}
	api.Get("/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(document)
	})
	return nil
}

// merge adds the members of from to into. Only objects may be in both.
func merge(into, from map[string]any, path string) error {
	for key, value := range from {
		if into[key] == nil {
			into[key] = value
			continue
		}
		a, okA := into[key].(map[string]any)
		b, okB := value.(map[string]any)
		if !okA || !okB {
			return fmt.Errorf("two parts of the OpenAPI document define %s/%s", path, key)
		}
		if err := merge(a, b, path+"/"+key); err != nil {
			return err
		}
	}
	return nil
}
