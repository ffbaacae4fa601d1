package frame

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/gorilla/schema"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
)

// ID returns the id in a route's parameter. One that is not a number gives 0,
// which names nothing, so the lookup says "not found".
func ID(r *http.Request, name string) int64 { return parseID(chi.URLParam(r, name)) }

func parseID(s string) int64 {
	id, err := strconv.ParseInt(s, 10, 64)
	if err != nil || id < 0 {
		return 0
	}
	return id
}

// ReadForm returns what was typed into the form with this id. The frame has
// already refused a form that cannot be read.
func ReadForm(r *http.Request, id string) *views.Form {
	form := views.NewForm(id)
	if r.PostForm != nil {
		form.Values = r.PostForm
	}
	return form
}

var formDecoder = func() *schema.Decoder {
	d := schema.NewDecoder()
	d.SetAliasTag("json")
	d.IgnoreUnknownKeys(true)
	return d
}()

// DecodeForm reads a form or a query into the struct that value points to, by the
// names that [Decode] uses. An empty field is left alone. A *bool is never left
// nil, since a browser sends nothing for a checkbox that is off. A map of texts or of
// floats gets the fields "NAME.KEY".
func DecodeForm(values url.Values, value any) error {
	for _, field := range reflect.ValueOf(value).Elem().Fields() {
		if field.CanSet() && field.Type() == reflect.TypeFor[*bool]() {
			field.Set(reflect.ValueOf(new(false)))
		}
	}
	filled := url.Values{}
	for name := range values {
		if s := strings.TrimSpace(values.Get(name)); s != "" {
			filled.Set(name, s)
		}
	}
	for field, dst := range reflect.ValueOf(value).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if err := decodeMap(filled, name, dst); err != nil {
			return err
		}
	}
	wrong, _ := errors.AsType[schema.MultiError](formDecoder.Decode(value, filled))
	if len(wrong) == 0 {
		return nil
	}
	name := slices.Min(slices.Collect(maps.Keys(wrong)))
	if bad, ok := errors.AsType[schema.ConversionError](wrong[name]); ok {
		return refusal.Invalid(name, "Give "+strings.ReplaceAll(name, "_", " ")+" as "+describe(bad.Type)+".")
	}
	return refusal.Invalid(name, "This form takes no "+strconv.Quote(name)+".")
}

// decodeMap moves the fields "NAME.KEY" from values to dst, if that is a map for them.
func decodeMap(values url.Values, name string, dst reflect.Value) error {
	if dst.Type() != reflect.TypeFor[map[string]string]() && dst.Type() != reflect.TypeFor[map[string]float64]() {
		return nil
	}
	for _, field := range slices.Sorted(maps.Keys(values)) {
		key, inMap := strings.CutPrefix(field, name+".")
		if !inMap {
			continue
		}
		var value any = values.Get(field)
		if dst.Type().Elem().Kind() == reflect.Float64 {
			var err error
			if value, err = strconv.ParseFloat(values.Get(field), 64); err != nil {
				return refusal.Invalid(field, "Give this as a finite number.")
			}
		}
		if dst.IsNil() {
			dst.Set(reflect.MakeMap(dst.Type()))
		}
		dst.SetMapIndex(reflect.ValueOf(key), reflect.ValueOf(value))
		values.Del(field)
	}
	return nil
}

// ReadBody returns what is left of the request's body.
func ReadBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, unreadable(err, "The request could not be read. Send it again.")
	}
	return body, nil
}

// parseForm reads a form before its handler runs, so that none acts on half of one.
func parseForm(next http.Handler) http.Handler {
	return Handler(func(w http.ResponseWriter, r *http.Request) error {
		if r.Method == http.MethodPost {
			if err := r.ParseForm(); err != nil {
				return unreadable(err, "The form could not be read. Go back and send it again.")
			}
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// Refuse shows page again, with err beside the fields of form that it names, or
// else above the form. err may join several refusals. page must hold form.
func Refuse(w http.ResponseWriter, r *http.Request, form *views.Form, err error, page templ.Component) error {
	status, why := explain(r, err)
	setRetryAfter(w.Header(), status, why)
	all := []error{why}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && status < http.StatusInternalServerError {
		all = joined.Unwrap()
	}
	for _, err := range all {
		if why, ok := refusal.As(err); ok && form.Values.Has(why.Field) {
			form.Errors[why.Field] = why.Message
		} else if ok {
			form.Errors[""] = why.Message
		}
	}
	if isHTMX(r) {
		// A typing mistake is not a failed request, for the browser's console to report.
		status = http.StatusOK
	}
	return RenderStatus(w, r, status, page)
}

// zeroFraction matches a string, to keep it whole, or the ".0" that ends a number. Godot reads
// every number in JSON as a float, and so sends a count back as 2.0.
var zeroFraction = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|\.0+([\s,}\]])`)

// Decode reads a JSON object into the struct that value points to. An empty body
// counts as an empty object. An unknown member is refused: it is most likely a
// misspelt one, and ignoring "second" would make a short ban permanent.
func Decode(r *http.Request, value any) error {
	body, err := ReadBody(r)
	if err != nil {
		return err
	}
	if json.Valid(body) {
		body = zeroFraction.ReplaceAll(body, []byte("$1$2"))
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(value)
	if err == nil {
		if _, err = decoder.Token(); err == nil {
			err = errors.New("there is more after the object")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return unreadable(err, "The body must be a JSON object.")
		}
		return refusal.Invalid(wrong.Field, strconv.Quote(wrong.Field)+" must be "+describe(wrong.Type)+".")
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return refusal.Invalid(strings.Trim(name, `"`), "This call takes no "+name+".")
	}
	return unreadable(err, "The body is not valid JSON: "+strings.TrimPrefix(err.Error(), "json: ")+".")
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return "true or false"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "a whole number that fits in " + strconv.Itoa(t.Bits()) + " bits"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "a finite number"
	case kind == reflect.Slice:
		return "an array"
	case kind == reflect.Map || kind == reflect.Struct:
		return "an object"
	}
	return "a string"
}

func unreadable(err error, message string) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	return &refusal.Error{Kind: refusal.KindMalformed, Message: message}
}
