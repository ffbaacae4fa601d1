package frame

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
)

var statuses = map[refusal.Kind]int{
	refusal.KindInvalid:         http.StatusUnprocessableEntity,
	refusal.KindConflict:        http.StatusConflict,
	refusal.KindNotFound:        http.StatusNotFound,
	refusal.KindUnauthenticated: http.StatusUnauthorized,
	refusal.KindForbidden:       http.StatusForbidden,
	refusal.KindTooMany:         http.StatusTooManyRequests,
	refusal.KindUnavailable:     http.StatusServiceUnavailable,
	refusal.KindMalformed:       http.StatusBadRequest,
	refusal.KindTooLarge:        http.StatusRequestEntityTooLarge,
}

var (
	errTooLarge = &refusal.Error{Kind: refusal.KindTooLarge, Message: fmt.Sprintf("The request is over the limit of %d KB.", maxBody>>10)}
	errOutage   = &refusal.Error{Kind: refusal.KindUnavailable, Message: "The database is not answering. Try again in a moment."}
	errFault    = &refusal.Error{Message: "Something went wrong on our side. It has been logged."}
)

// A problem is an RFC 9457 problem document.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Code   string `json:"code,omitempty"`
	Field  string `json:"field,omitempty"`
}

// Fail answers with err, as a [Handler] that returns it would.
func Fail(w http.ResponseWriter, r *http.Request, err error) {
	status, why := explain(r, err)
	respondError(w, r, status, why)
}

// explain decides what the client is told of err, and logs what it is not told.
func explain(r *http.Request, err error) (int, *refusal.Error) {
	if why, ok := refusal.As(err); ok {
		return statuses[why.Kind], why
	}
	Log(r, err)
	if postgres.Outage(err) {
		return http.StatusServiceUnavailable, errOutage
	}
	return http.StatusInternalServerError, errFault
}

// Log records a fault in the handling of r, with more names and values.
func Log(r *http.Request, err error, more ...any) {
	// A client that hung up is no fault. The query is never logged: it may hold a token.
	if !errors.Is(context.Cause(r.Context()), context.Canceled) {
		site := visitOf(r).site
		site.Log.With(more...).Error("request failed", "port", site.Port, "method", r.Method, "path", r.URL.Path, "error", err)
	}
}

func respondError(w http.ResponseWriter, r *http.Request, status int, why *refusal.Error) {
	// The page must render even if it was the request's time that ran out.
	r = r.WithContext(context.WithoutCancel(r.Context()))
	h := w.Header()
	h.Del("Content-Disposition")
	setRetryAfter(h, status, why)

	var err error
	switch {
	case visitOf(r).api:
		if status == http.StatusUnauthorized {
			h.Set("WWW-Authenticate", "Bearer")
		}
		err = writeJSON(w, status, "application/problem+json", problem{
			Type: "about:blank", Title: http.StatusText(status), Status: status,
			Detail: why.Message, Code: why.Code, Field: why.Field,
		})
	case !isHTMX(r):
		err = RenderStatus(w, r, status, views.ErrorPage(errorTitle(status, why), why.Message))
	default:
		if why.Code == codeBanned {
			h.Set("HX-Refresh", "true")
		}
		h.Set("HX-Retarget", "#"+views.NoticesID)
		h.Set("HX-Reswap", "innerHTML")
		h.Set("HX-Push-Url", "false")
		err = RenderStatus(w, r, status, views.Notice(views.Bad, why.Message))
	}
	if err != nil {
		http.Error(w, why.Message, status)
	}
}

func setRetryAfter(h http.Header, status int, why *refusal.Error) {
	if why.RetryAfter > 0 {
		h.Set("Retry-After", strconv.Itoa(int(why.RetryAfter.Seconds())))
	} else if status == http.StatusServiceUnavailable {
		h.Set("Retry-After", "5")
	}
}

func errorTitle(status int, why *refusal.Error) string {
	switch {
	case why.Code == codeBanned:
		return "You are banned"
	case status == http.StatusNotFound:
		return "Not found"
	case status == http.StatusForbidden:
		return "Not allowed"
	case status == http.StatusServiceUnavailable:
		return "Back in a moment"
	}
	return "That did not work"
}
