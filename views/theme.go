package views

// A Theme is what a studio has changed of the portal's look. Any of it may be empty.
type Theme struct {
	// Style, Logo, Icon and Hero are the addresses of files.
	Style, Logo, Icon, Hero string
	// ColorScheme is "light" or "dark", which takes the choice from the visitor.
	ColorScheme string
	// The home page's words. Lead and Intro are HTML.
	Headline, Lead, Intro string
	// Downloads are offered wherever the game is, and Links in every footer.
	Downloads, Links []Link
}
