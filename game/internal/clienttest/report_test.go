package clienttest

import "testing"

func TestGodotReportsAPlayer(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.Shows("Report [R]")
	r.check(r.bot("Bob").Say("zone", "you again"))
	c.Shows("you again")

	const window = `app.find_child("Report", true, false)`
	c.Press("R")
	c.Do(`%s._name.set_text("Nobody")`, window)
	c.Do(`%s._text.insert_text_at_caret("He is rude.")`, window)
	c.Until(`not %s._send.disabled`, window)
	c.Click("Send the report")
	c.Shows("Nobody has that name.")
	c.Click("Bob")
	c.Click("Send the report")
	c.Shows("Thank you. Your report is stored")
	c.Until(`not %s.visible`, window)
}
