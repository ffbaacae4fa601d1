package frame

import (
	"net/http"
	"time"
)

const themeCookie = "waystone_theme"

// themeOf returns the theme that the browser has chosen, or "" for the system's.
func themeOf(r *http.Request) string {
	if cookie, err := r.Cookie(themeCookie); err == nil && isTheme(cookie.Value) {
		return cookie.Value
	}
	return ""
}

func isTheme(s string) bool { return s == "light" || s == "dark" }

func setTheme(w http.ResponseWriter, r *http.Request) error {
	cookie := &http.Cookie{Name: themeCookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, MaxAge: -1}
	if theme := r.PostFormValue("theme"); isTheme(theme) {
		cookie.Value, cookie.Expires, cookie.MaxAge = theme, time.Now().AddDate(1, 0, 0), 0
	}
	http.SetCookie(w, cookie)
	Redirect(w, r, Here(r))
	return nil
}
