package lua

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// maxText is the longest string that a script can hand to Go, in bytes. What is
// done with it there is not stopped by the budget.
const maxText = 8 << 10

var (
	luaValueType = reflect.TypeFor[glua.LValue]()
	doneType     = reflect.TypeFor[func(error)]()
	durationType = reflect.TypeFor[time.Duration]()
	entityType   = reflect.TypeFor[game.Entity]()
	errorType    = reflect.TypeFor[error]()
	zoneType     = reflect.TypeFor[game.Zone]()
)

// assign stores a script's value in dst. A table sets only the fields that it
// has, so a struct keeps the rest.
func (in *interpreter) assign(dst reflect.Value, value glua.LValue, depth int) error {
	charge(in.state, 1)
	switch t := dst.Type(); {
	case depth > maxValueDepth:
		return fmt.Errorf("tables are nested more than %d deep", maxValueDepth)
	case t.Implements(luaValueType):
		if !reflect.TypeOf(value).AssignableTo(t) {
			return mismatch("a "+reflect.Zero(t).Interface().(glua.LValue).Type().String(), value)
		}
		dst.Set(reflect.ValueOf(value))
	case t.Implements(entityType):
		return assignEntity(dst, value)
	case value == glua.LNil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map):
		dst.SetZero()
	case t == reflect.TypeFor[any]():
		scalar, err := toProperty(value)
		if err == nil {
			dst.Set(reflect.ValueOf(scalar))
		}
		return err
	case t == doneType:
		fn, ok := value.(*glua.LFunction)
		if !ok {
			return mismatch("a function", value)
		}
		dst.Set(reflect.ValueOf(in.done(fn)))
	case t.Kind() == reflect.Pointer:
		dst.Set(reflect.New(t.Elem())) // never through the old pointer, which other zones may share
		return in.assign(dst.Elem(), value, depth)
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		table, ok := value.(*glua.LTable)
		if !ok {
			return mismatch("a table", value)
		}
		return in.assignTable(dst, table, depth+1)
	default:
		return assignScalar(dst, value)
	}
	return nil
}

// done returns what calls fn, if there is one, with nil or a refusal's text. Any other error is reported at
// the line that gave fn.
func (in *interpreter) done(fn *glua.LFunction) func(error) {
	givenAt := in.state.Where(1)
	return func(err error) {
		if _, denied := errors.AsType[game.Denial](err); err != nil && !denied {
			in.plugin.report(in, fmt.Errorf("%s %w", givenAt, err))
			err = errScript
		}
		if fn != nil {
			_, _ = in.call(fn, err) // reported, and nobody else waits for it
		}
	}
}

func assignEntity(dst reflect.Value, value glua.LValue) error {
	if userdata, ok := value.(*glua.LUserData); ok {
		if entity := reflect.ValueOf(userdata.Value); entity.Type().AssignableTo(dst.Type()) {
			dst.Set(entity)
			return nil
		}
	}
	if dst.Type() == entityType {
		return mismatch("an entity", value)
	}
	return mismatch("a player", value)
}

func assignScalar(dst reflect.Value, value glua.LValue) error {
	switch {
	case dst.Kind() == reflect.Bool:
		dst.SetBool(glua.LVAsBool(value))
	case dst.Kind() == reflect.String:
		text, err := toText(value)
		dst.SetString(text)
		return err
	case dst.Type() == durationType:
		const maxSeconds = math.MaxInt32
		seconds, err := toFloat(value)
		dst.SetInt(int64(math.Round(min(max(seconds, -maxSeconds), maxSeconds) * float64(time.Second))))
		return err
	case dst.CanFloat():
		x, err := toFloat(value)
		dst.SetFloat(x)
		return err
	case dst.CanInt() || dst.CanUint():
		n, err := toInteger(value)
		if dst.CanInt() && dst.OverflowInt(n) || dst.CanUint() && (n < 0 || dst.OverflowUint(uint64(n))) {
			return fmt.Errorf("%d is out of range", n)
		}
		dst.Set(reflect.ValueOf(n).Convert(dst.Type()))
		return err
	default:
		return fmt.Errorf("scripts cannot give a %v", dst.Type())
	}
	return nil
}

func toText(value glua.LValue) (string, error) {
	if !glua.LVCanConvToString(value) {
		return "", mismatch("a string", value)
	}
	text := value.String()
	if len(text) > maxText {
		return "", fmt.Errorf("the string is longer than %d bytes", maxText)
	}
	if !utf8.ValidString(text) {
		return "", errors.New("the string is not valid UTF-8")
	}
	return text, nil
}

func (in *interpreter) assignTable(dst reflect.Value, table *glua.LTable, depth int) error {
	t := dst.Type()
	switch t.Kind() {
	case reflect.Slice:
		dst.Set(reflect.MakeSlice(t, table.Len(), table.Len()))
	case reflect.Map:
		dst.Set(reflect.MakeMap(t))
	}
	for key, value := table.Next(glua.LNil); key != glua.LNil; key, value = table.Next(key) {
		if err := in.assignEntry(dst, key, value, depth); err != nil {
			return fmt.Errorf("%.40s: %w", key.String(), err)
		}
	}
	return nil
}

func (in *interpreter) assignEntry(dst reflect.Value, key, value glua.LValue, depth int) error {
	switch t := dst.Type(); t.Kind() {
	case reflect.Slice:
		i, err := toInteger(key)
		if err != nil || i < 1 || i > int64(dst.Len()) {
			return errors.New("want a list, whose keys are 1, 2, 3 and so on")
		}
		return in.assign(dst.Index(int(i-1)), value, depth)
	case reflect.Map:
		k, v := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if err := errors.Join(in.assign(k, key, depth), in.assign(v, value, depth)); err != nil {
			return err
		}
		dst.SetMapIndex(k, v)
		return nil
	}
	if field := fieldNamed(dst, key.String()); field.IsValid() {
		return in.assign(field, roundedFor(dst.Type(), key.String(), value), depth)
	}
	return fmt.Errorf("there is no such field; expected one of: %s", strings.Join(fieldNames(dst.Type()), ", "))
}

func fieldNames(t reflect.Type) (names []string) {
	for field := range t.Fields() {
		if field.IsExported() {
			names = append(names, snakeCase(field.Name))
		}
	}
	return names
}

// fieldNamed returns the exported field of a struct that scripts know by name.
func fieldNamed(v reflect.Value, name string) reflect.Value {
	if v.Kind() == reflect.Struct {
		for field, value := range v.Fields() {
			if field.IsExported() && snakeCase(field.Name) == name {
				return value
			}
		}
	}
	return reflect.Value{}
}

// goCallSteps is what it costs a script to call Go, besides the time taken.
const goCallSteps = 16

// function makes a Go function callable by scripts: see [Library.Define].
func (in *interpreter) function(fn reflect.Value) *glua.LFunction {
	t := fn.Type()
	return in.state.NewFunction(func(state *glua.LState) int {
		args := make([]reflect.Value, t.NumIn())
		given := 0
		for i := range args {
			args[i] = reflect.New(t.In(i)).Elem()
			if t.In(i) == zoneType {
				args[i].Set(reflect.ValueOf(in.liveZone()))
				continue
			}
			given++
			if t.IsVariadic() && i == len(args)-1 {
				in.assignRest(args[i], given)
			} else if err := in.assign(args[i], state.Get(given), 0); err != nil {
				state.ArgError(given, err.Error())
			}
		}
		charge(state, goCallSteps)
		if t.IsVariadic() {
			return in.pushResults(fn.CallSlice(args))
		}
		return in.pushResults(fn.Call(args))
	})
}

// assignRest stores the arguments from number first on in the slice dst.
func (in *interpreter) assignRest(dst reflect.Value, first int) {
	for n := first; n <= in.state.GetTop(); n++ {
		item := reflect.New(dst.Type().Elem()).Elem()
		if err := in.assign(item, in.state.Get(n), 0); err != nil {
			in.state.ArgError(n, err.Error())
		}
		dst.Set(reflect.Append(dst, item))
	}
}

func (in *interpreter) pushResults(results []reflect.Value) int {
	if last := len(results) - 1; last >= 0 && results[last].Type() == errorType {
		err, _ := results[last].Interface().(error)
		switch denial, denied := errors.AsType[game.Denial](err); {
		case denied:
			results = []reflect.Value{{}, reflect.ValueOf(denial)}
		case err != nil:
			in.state.RaiseError("%v", err)
		case last == 0:
			results[0] = reflect.ValueOf(true)
		default:
			results = results[:last]
		}
	}
	for _, result := range results {
		in.state.Push(in.toLua(result, 0))
	}
	return len(results)
}
