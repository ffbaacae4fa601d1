extends RefCounted
## The web page that the game runs in, if the portal serves it.


## The portal's address, or "" outside such a page.
static func portal_url() -> String:
	return str(JavaScriptBridge.get_interface("location").origin) if login_path() else ""


## Where the browser's cookie gets the game a token, or "" outside such a page.
static func login_path() -> String:
	if not OS.has_feature("web"):
		return ""
	var meta: Variant = JavaScriptBridge.get_interface("document").querySelector('meta[name="portal-login"]')
	return str(meta.content) if meta != null else ""
