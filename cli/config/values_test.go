package config

import (
	"encoding"
	"fmt"
	"reflect"
	"testing"
)

func TestValues(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		value encoding.TextUnmarshaler
		cases map[string]string
	}{
		{new(Word), map[string]string{"Required": "required"}},
		{new(Words), map[string]string{"A.example, b.example,": "[a.example b.example]"}},
		{new(Count), map[string]string{"5000": "5000", "010": "10", "0": refused, "-1": refused, "5,000": refused, "1e3": refused, "99999999999": refused}},
		{new(Duration), map[string]string{"2 S": "2000000000", "30": refused, "0s": refused, "-1s": refused}},
		{new(Addr), map[string]string{
			":0": ":0", "LocalHost:80": "localhost:80", "[::1]:7777": "[::1]:7777",
			"8080": refused, "host": refused, "host:65536": refused, "http://host:80": refused, "a b:80": refused,
		}},
		{new(PublicAddr), map[string]string{
			"Play.example.com": "play.example.com:0", "192.0.2.1:7777": "192.0.2.1:7777", "2001:db8::1": "[2001:db8::1]:0", "[2001:db8::1]:1": "[2001:db8::1]:1",
			"0.0.0.0:7777": refused, ":7777": refused, "udp://host:1": refused,
		}},
		{new(BaseURL), map[string]string{"HTTPS://Example.com/": "https://example.com", "example.com": refused, "https://example.com/game": refused}},
		{new(Prefixes), map[string]string{"10.1.2.3/8, ::1,::ffff:192.0.2.1": "[10.0.0.0/8 ::1/128 192.0.2.1/32]", "nginx": refused, "10.0.0.0/33": refused}},
	} {
		for text, want := range c.cases {
			got := refused
			if c.value.UnmarshalText([]byte(text)) == nil {
				got = fmt.Sprint(reflect.ValueOf(c.value).Elem())
			}
			if got != want {
				t.Errorf("%T %q: got %s, want %s", c.value, text, got, want)
			}
		}
	}
}
