package portal

import (
	"net/http"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// High enough for a campus or a mobile carrier on launch day.
var registrations = refusal.RateLimit{Name: "register", Count: 500, Window: time.Hour, Message: "Too many registrations from your network."}

type registration struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Email    string `json:"email"`
}

func (p *Portal) createAccount(r *http.Request, in registration) (account.Account, error) {
	if err := frame.CheckBan(r, 0); err != nil {
		return account.Account{}, err
	}
	if err := registrations.Take(r.Context(), p.site.Pool, frame.Address(r)); err != nil {
		return account.Account{}, err
	}
	return account.Create(r.Context(), p.site.Pool, account.New{Username: in.Username, Password: in.Password, Email: in.Email})
}

func (p *Portal) registerPage(w http.ResponseWriter, r *http.Request) error {
	if frame.Who(r).ID != 0 {
		frame.Redirect(w, r, "/characters")
		return nil
	}
	return frame.Render(w, r, pages.Register(views.NewForm("register")))
}

func (p *Portal) register(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "register")
	a, err := p.createAccount(r, registration{form.Get("username"), form.Get("password"), form.Get("email")})
	if err != nil {
		return frame.Refuse(w, r, form, err, pages.Register(form))
	}
	if err := p.site.LogIn(r, a); err != nil {
		return err
	}
	return frame.Done(w, r, "/characters", "Welcome, "+a.Username+". Now make your first character.")
}
