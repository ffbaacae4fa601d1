package action

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/news"
)

// WritePost adds a post to the news.
var WritePost = define(Action[news.Input]{
	Name: "news.create", Role: rules.Moderator,
	API: "POST /news", Form: "/news", FormID: "post",
	Do: func(ctx context.Context, tx *Tx, in news.Input) (Result, error) {
		in, err := cleanPost(in)
		if err != nil {
			return Result{}, err
		}
		post, err := tx.news().Create(ctx, in)
		return saved(post, http.StatusCreated), err
	},
})

// EditPost replaces a post, and so also publishes or withdraws it.
var EditPost = define(Action[news.Input]{
	Name: "news.edit", Role: rules.Moderator,
	API: "PUT /news/{id}", Form: "/news/{id}", FormID: "post",
	Do: func(ctx context.Context, tx *Tx, in news.Input) (Result, error) {
		in, err := cleanPost(in)
		if err != nil {
			return Result{}, err
		}
		post, err := tx.news().Update(ctx, tx.ID, in)
		return saved(post, http.StatusOK), err
	},
})

// DeletePost removes a post for good.
var DeletePost = define(Action[struct{}]{
	Name: "news.delete", Role: rules.Moderator,
	API: "DELETE /news/{id}", Form: "/news/{id}/delete",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		post, err := tx.news().Delete(ctx, tx.ID)
		return Result{Detail: describePost(post), Notice: "The post is deleted."}, err
	},
})

func (tx *Tx) news() news.Store { return news.Store{DB: tx, PortalURL: tx.Staff.PortalURL} }

func cleanPost(in news.Input) (news.Input, error) {
	var titleErr, textErr error
	in.Title, titleErr = cleanLine("title", in.Title, news.MaxTitle)
	in.Text, textErr = news.CleanText(in.Text)
	return in, errors.Join(titleErr, textErr)
}

func saved(post views.Post, status int) Result {
	notice := "The post is on the portal."
	if post.PublishedAt == nil {
		notice = "The draft is saved."
	}
	return Result{Detail: describePost(post), Notice: notice, Reply: post, Status: status}
}

func describePost(post views.Post) string {
	return fmt.Sprintf("id=%d draft=%t %s", post.ID, post.PublishedAt == nil, post.Title)
}
