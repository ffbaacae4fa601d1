// Package news keeps the posts that staff write for players.
package news

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/yuin/goldmark/ast"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/markdown"
)

// Limits of a post, in characters.
const (
	MaxTitle = 120
	maxText  = 20_000
	// maxSummary is where a summary is cut.
	maxSummary = 300
)

var errNotFound = refusal.NotFound("There is no such post.")

// A Store reads and writes posts.
type Store struct {
	DB store.DBTX
	// PortalURL begins their addresses.
	PortalURL string
}

// An Input is a post as staff send it.
type Input struct {
	Title, Text string
	// Draft keeps the post from players.
	Draft bool
}

// CleanText returns a post's Markdown as it is stored, or why it cannot be.
func CleanText(s string) (string, error) {
	s = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text.Storable(s), "\ufeff"), "\r\n", "\n"))
	if n := utf8.RuneCountInString(s); n == 0 {
		return "", refusal.Invalid("text", "The text must not be empty.")
	} else if n > maxText {
		return "", refusal.Invalid("text", fmt.Sprintf("The text has %d characters, and may have %d.", n, maxText))
	}
	for node := range markdown.ParsePost(s).Nodes() {
		if image, ok := node.(*ast.Image); ok {
			// A browser finds a host in ///host/x and in https:/host/x, though package url does not.
			if u, err := url.Parse(string(image.Destination)); err != nil || u.Scheme+u.Host != "" || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") {
				return "", refusal.Invalid("text", fmt.Sprintf(
					"The portal shows only its own pictures. Put %s in the theme's folder, and write its address as /theme/NAME.", image.Destination))
			}
		}
	}
	return s, nil
}

// Create adds a post.
func (s Store) Create(ctx context.Context, in Input) (views.Post, error) {
	return s.one(store.New(s.DB).InsertNews(ctx, store.InsertNewsParams{Title: in.Title, Text: in.Text, Draft: in.Draft}))
}

// Update replaces a post.
func (s Store) Update(ctx context.Context, id int64, in Input) (views.Post, error) {
	return s.one(store.New(s.DB).UpdateNews(ctx, store.UpdateNewsParams{ID: id, Title: in.Title, Text: in.Text, Draft: in.Draft}))
}

// Delete removes a post, and returns what it was.
func (s Store) Delete(ctx context.Context, id int64) (views.Post, error) {
	return s.one(store.New(s.DB).DeleteNews(ctx, id))
}

// Get returns a post, even a draft.
func (s Store) Get(ctx context.Context, id int64) (views.Post, error) {
	return s.one(store.New(s.DB).GetNews(ctx, id))
}

// GetPublished is [Store.Get] for players, to whom a draft does not exist.
func (s Store) GetPublished(ctx context.Context, id int64) (views.Post, error) {
	post, err := s.Get(ctx, id)
	if err == nil && post.PublishedAt == nil {
		return views.Post{}, errNotFound
	}
	return post, err
}

// List returns posts and drafts with ids below before, the last written first.
func (s Store) List(ctx context.Context, search string, before int64, limit int32) ([]views.Post, error) {
	return s.many(store.New(s.DB).ListNews(ctx, store.ListNewsParams{Search: search, Before: before, RowLimit: limit}))
}

// ListPublished returns posts, the last published first. after is 0, or the [Cursor] of one.
func (s Store) ListPublished(ctx context.Context, search string, after int64, limit int32) ([]views.Post, error) {
	params := store.ListPublishedNewsParams{Search: search, RowLimit: limit}
	if after != 0 {
		params.Before = new(time.UnixMicro(after))
	}
	return s.many(store.New(s.DB).ListPublishedNews(ctx, params))
}

// Cursor is a published post's place in [Store.ListPublished].
func Cursor(post views.Post) int64 { return post.PublishedAt.UnixMicro() }

func (s Store) one(row store.News, err error) (views.Post, error) {
	if errors.Is(err, pgx.ErrNoRows) {
		return views.Post{}, errNotFound
	} else if err != nil {
		return views.Post{}, fmt.Errorf("read or write a post of the news: %w", err)
	}
	return s.render(row), nil
}

func (s Store) many(rows []store.News, err error) ([]views.Post, error) {
	if err != nil {
		return nil, fmt.Errorf("list the news: %w", err)
	}
	posts := make([]views.Post, len(rows))
	for i, row := range rows {
		posts[i] = s.render(row)
	}
	return posts, nil
}

func (s Store) render(row store.News) views.Post {
	document := markdown.ParsePost(row.Text)
	for node := range document.Nodes() {
		if heading, ok := node.(*ast.Heading); ok {
			heading.Level = max(heading.Level, 2) // the title is above it
		}
	}
	post := views.Post{
		ID: row.ID, Title: row.Title, Text: row.Text, PublishedAt: row.PublishedAt,
		Summary: document.Summary(), HTML: document.HTML(),
	}
	if summary := []rune(post.Summary); len(summary) > maxSummary {
		post.Summary = string(summary[:maxSummary-1]) + "…"
	}
	post.URL = s.PortalURL + post.Path()
	return post
}
