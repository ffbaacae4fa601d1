package admin

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
)

// can reports whether the reader has a role.
func can(ctx context.Context, role rules.Role) bool {
	return views.PageOf(ctx).Who.Role.AtLeast(role)
}

// param returns a parameter of the page's address.
func param(ctx context.Context, name string) string {
	address := views.PageOf(ctx).URL
	return address.Query().Get(name)
}

// link returns path with a query of alternating names and values.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func id(n int64) string            { return strconv.FormatInt(n, 10) }
func accountPath(n int64) string   { return "/accounts/" + id(n) }
func characterPath(n int64) string { return "/characters/" + id(n) }

// choices returns a filter's options: all, under that label, then each value.
func choices(all string, values ...string) []views.Option {
	options := []views.Option{{Label: all}}
	for _, value := range values {
		options = append(options, views.Option{Value: value, Label: value})
	}
	return options
}

func millis(ms float64) string {
	if ms >= 1000 {
		return fmt.Sprintf("%.1f s", ms/1000)
	}
	return fmt.Sprintf("%.1f ms", ms)
}

func rate(bytes int64) string {
	if bytes >= 1e6 {
		return fmt.Sprintf("%.2f MB/s", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.1f kB/s", float64(bytes)/1e3)
}

// age says in its two largest units how long ago t was.
func age(t time.Time) string {
	switch minutes := int(max(time.Since(t), 0).Minutes()); {
	case minutes >= 24*60:
		return fmt.Sprintf("%d d %d h", minutes/(24*60), minutes/60%24)
	case minutes >= 60:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%d min", minutes)
	}
}

// zoneName returns a zone's name, or its id if this process's content lacks it.
func zoneName(content *gameinfo.Catalog, zoneID string) string {
	if zone := content.Zone(zoneID); zoneID == "" || zone.ID == zoneID {
		return zone.Name
	}
	return zoneID
}

func copyName(content *gameinfo.Catalog, zone dashboard.Zone) string {
	name := zoneName(content, zone.Zone)
	switch {
	case zone.Instance != "":
		return name + " (" + zone.Instance + ")"
	case zone.Number > 1:
		return name + " " + strconv.Itoa(zone.Number)
	}
	return name
}

func itemName(content *gameinfo.Catalog, item string) string {
	if name, ok := content.Items[item]; ok {
		return name
	}
	return item
}
