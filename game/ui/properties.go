package ui

import (
	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/views"
)

// Properties shows those of a unique item, on a line of their own.
func Properties(properties map[string]any) templ.Component { return views.Properties(properties) }
