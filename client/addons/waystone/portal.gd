extends Node
## The portal's JSON API: accounts, worlds, characters and play tokens.
##
## Await each call for its [WaystoneReply]. Ids are strings, because Godot reads a JSON
## number as a float, which would round a large one.

## A browser login needs the player to type the code that the browser shows: give it
## to [method enter_browser_code]. [param complaint] says why the last one was refused.
signal browser_code_wanted(complaint: String)

const WaystoneBrowserLogin := preload("res://addons/waystone/browser_login.gd")
const WaystoneGuestStore := preload("res://addons/waystone/guest_store.gd")
const WaystonePage := preload("res://addons/waystone/page.gd")

## The name for games to use: Waystone.Portal.Reply.
@warning_ignore("shadowed_global_identifier")
const Reply := WaystoneReply

const _NO_ADDRESS := "The server's address must begin with https:// or http://."
const _API := "/api/v1"
const _TIMEOUT_SECONDS := 10.0
const _MAX_REPLY_BYTES := 32 << 20
const _MAX_LEVEL_BYTES := 256 << 20
# HTTPRequest reads at most this much in a frame.
const _CHUNK_BYTES := 1 << 20


## The outcome of a call.
class WaystoneReply:
	var ok := false
	## The HTTP status, or 0 if there was no answer.
	var status := 0
	## The JSON body. For a list, "items" has the items of all its pages.
	var data := {}
	## The body of a level file.
	var bytes := PackedByteArray()
	## What went wrong, for code, such as "totp_required" or "banned". May be empty.
	var code := ""
	## What went wrong, for the player.
	var message := ""

	## Whether the same call may succeed later.
	func is_transient() -> bool:
		return status == 0 or status == HTTPClient.RESPONSE_TOO_MANY_REQUESTS or status >= 500


## The portal's address. Changing it forgets the login, which is for that portal
## alone. On a page that a portal serves, it begins as that portal's.
var url := WaystonePage.portal_url() if WaystonePage.login_path() else "http://127.0.0.1:8082":
	set(value):
		value = value.strip_edges().rstrip("/")
		if value != url:
			url = value
			token = ""
## The login's API token, or "".
var token := ""
## Where guests' credentials are kept. Set its folder or its slot before logging in.
var guests := WaystoneGuestStore.new()
## Opens an address for a browser login. Replace it to show a QR code, say.
var open_browser: Callable = OS.shell_open
## Whether the browser can bring its code back by itself. A web page cannot listen for
## it, and a phone stops the game while the browser shows.
var listen_for_browser := OS.has_feature("pc")

# The token of the saved guest's login.
var _guest_token := ""
var _browser: WaystoneBrowserLogin


## Has "registration" (open, invitation or closed), "guests", and "providers", each
## with "id", "name", and whether it takes a "browser" or a "credential".
func login_options() -> WaystoneReply:
	return await request(HTTPClient.METHOD_GET, "/login-options")


## If the reply's code is "invitation_required", ask the player for [param invitation]
## and call again. The same goes for any login that makes an account.
func register(username: String, password: String, email := "", invitation := "") -> WaystoneReply:
	var body := {"username": username, "password": password, "email": email, "invitation": invitation}
	return await request(HTTPClient.METHOD_POST, "/accounts", body)


## If the reply's code is "totp_required", ask the player for [param code] and
## call again.
func log_in(username: String, password: String, code := "") -> WaystoneReply:
	return await _log_in("/sessions", {"username": username, "password": password, "code": code})


## Logs in by a provider's credential, such as a Steam ticket in hexadecimal. The first
## login makes the account.
func log_in_with(provider: String, credential: String, code := "", invitation := "") -> WaystoneReply:
	return await _log_in("/sessions", {"provider": provider, "credential": credential, "code": code, "invitation": invitation})


## Logs in as this instance's guest, which it makes and saves if there is none. The
## reply's "credential" is there only if the guest is new.
func log_in_as_guest(code := "", invitation := "") -> WaystoneReply:
	var portal_url := url
	var reply: WaystoneReply
	if has_guest():
		reply = await log_in_with("guest", guests.read(url), code)
	# Any other failure, such as a ban or an outage, must not replace the guest.
	if not reply or (reply.code == "unknown_guest" and url == portal_url):
		reply = await _log_in("/guests", {"invitation": invitation})
		if reply.ok and not guests.write(portal_url, str(reply.data.get("credential"))):
			token = ""
			return _failure("The guest cannot be saved on this device, so its progress would be lost.", "not_saved")
	_guest_token = token
	return reply


## Whether this instance has saved a guest for this portal.
func has_guest() -> bool:
	return not guests.read(url).is_empty()


## Makes the guest who is logged in a full account, which keeps everything.
func claim(username: String, password: String, email := "") -> WaystoneReply:
	return await _add_login("/account/claim", {"username": username, "password": password, "email": email})


## Adds a provider's login to the account, which claims a guest's. [param password] is
## the account's, if it has one.
func link(provider: String, credential: String, password := "") -> WaystoneReply:
	return await _add_login("/account/logins", {"provider": provider, "credential": credential, "current_password": password})


## Logs in through the player's browser, at [param provider] or else by any login of the
## portal's. It returns when they have finished, or with the code "cancelled".
func log_in_with_browser(provider := "") -> WaystoneReply:
	return await _through_browser("&provider=" + provider.uri_encode(), func(credential: String) -> WaystoneReply:
		return await log_in_with("browser", credential))


## Is [method link] for a provider that needs a browser.
func link_with_browser(provider: String, password := "") -> WaystoneReply:
	return await _through_browser("&link=" + provider.uri_encode(), func(credential: String) -> WaystoneReply:
		return await link("browser", credential, password))


## Answers [signal browser_code_wanted].
func enter_browser_code(code: String) -> void:
	if _browser and code:
		_browser.answered.emit(code)


## Gives up waiting for the browser.
func cancel_browser() -> void:
	var browser := _browser
	_browser = null
	if browser:
		browser.answered.emit("")


## Has "username", "guest", "has_password", "email" and "totp".
func account() -> WaystoneReply:
	return await request(HTTPClient.METHOD_GET, "/account")


## Shares the login of the browser, on a page that the portal serves. Logging out then
## ends both. The reply has "character_id" if the player has chosen one.
func log_in_from_page() -> WaystoneReply:
	var path := WaystonePage.login_path()
	if not path:
		return _failure("The portal does not serve this game.", "no_page")
	url = WaystonePage.portal_url()
	var reply := await _request(HTTPClient.METHOD_POST, path, {}, false)
	if reply.ok and not reply.data.has("token"):
		return _failure("Nobody is logged in to the portal.", "no_login")
	token = reply.data.get("token", "")
	return reply


## The newest posts. Each item has "title", "summary", "text" in Markdown, "published_at"
## and "url".
func news(count := 5) -> WaystoneReply:
	return await request(HTTPClient.METHOD_GET, "/news?limit=%d" % count)


## Ends the login, here at once and then on the portal.
func log_out() -> void:
	if token:
		request(HTTPClient.METHOD_DELETE, "/sessions/current")
		token = ""


## Each item has "name", "online", "players", "capacity" and "queued".
func worlds() -> WaystoneReply:
	return await _list("/worlds")


## Each item has "id", "name", "world", "look", "choices", "level", "stats", "zone" and "online".
func characters() -> WaystoneReply:
	return await _list("/characters")


## What a player picks for a new character. Each item has "id", "name", "options" and
## "default", which may be empty. Each option has "id", "name", "description" and "color".
func choices() -> WaystoneReply:
	return await _list("/choices")


## An empty [param world] is the default one. [param picked] gives an option's id by the
## id of each of [method choices] that is not to have its default.
func create_character(character_name: String, world := "", look := 0, picked := {}) -> WaystoneReply:
	var body := {"name": character_name, "world": world, "look": look, "choices": picked}
	return await request(HTTPClient.METHOD_POST, "/characters", body)


## Gives the account's oldest character, or a new one with a made-up name, so that
## a player can enter with nothing to type. An empty [param world] is any.
func default_character(world := "") -> WaystoneReply:
	return await request(HTTPClient.METHOD_POST, "/characters/default", {"world": world})


## Gives a play reply: a token, and where to use it. With the client's
## [param previous_token], it fails as "replaced" if another client has joined as
## the character since.
func play(character_id: String, previous_token := "") -> WaystoneReply:
	var body := {"previous_token": previous_token} if previous_token else {}
	return await request(HTTPClient.METHOD_POST, "/characters/%s/play" % character_id.uri_encode(), body)


## Gives a play reply that says where a resume ticket can be used now.
func resume(ticket: String) -> WaystoneReply:
	return await request(HTTPClient.METHOD_POST, "/resume", {"ticket": ticket})


## The part of the content that clients need, with its "hash".
func content() -> WaystoneReply:
	return await request(HTTPClient.METHOD_GET, "/content")


## Gives the level file with this hash, as the reply's bytes.
func level(level_hash: String) -> WaystoneReply:
	return await _request(HTTPClient.METHOD_GET, _API + "/levels/" + level_hash.uri_encode(), {}, true)


## Makes any call of the API. [param path] is what follows /api/v1.
func request(method: HTTPClient.Method, path: String, body := {}) -> WaystoneReply:
	return await _request(method, _API + path, body, false)


func _log_in(path: String, body: Dictionary) -> WaystoneReply:
	token = ""
	var portal_url := url
	var reply := await request(HTTPClient.METHOD_POST, path, body)
	if reply.ok and url == portal_url:
		token = reply.data.get("token", "")
	return reply


func _add_login(path: String, body: Dictionary) -> WaystoneReply:
	var portal_url := url
	var is_saved_guest := token != "" and token == _guest_token
	var reply := await request(HTTPClient.METHOD_POST, path, body)
	if reply.ok and is_saved_guest:
		guests.erase(portal_url)
		_guest_token = ""
	return reply


func _through_browser(query: String, spend: Callable) -> WaystoneReply:
	cancel_browser()
	if not _has_address():
		return _failure(_NO_ADDRESS)
	var portal_url := url
	var browser := WaystoneBrowserLogin.new(listen_for_browser)
	_browser = browser
	add_child(browser)
	open_browser.call(url + browser.path() + query)
	var complaint := ""
	var outcome := _failure("The login in the browser was not finished.", "cancelled")
	while _browser == browser:
		if not browser.is_listening():
			browser_code_wanted.emit.call_deferred(complaint)
		var code: String = await browser.answered
		if not code or url != portal_url:
			break
		var reply: WaystoneReply = await spend.call(browser.credential(code))
		# A mistyped code can be typed again.
		if browser.is_listening() or reply.code != "login_refused":
			outcome = reply
			break
		complaint = reply.message
	if _browser == browser:
		_browser = null
	browser.queue_free()
	return outcome


func _has_address() -> bool:
	return url.begins_with("http://") or url.begins_with("https://")


func _request(method: HTTPClient.Method, path: String, body: Dictionary, is_file: bool) -> WaystoneReply:
	if not _has_address():
		return _failure(_NO_ADDRESS)
	var headers := PackedStringArray(["Content-Type: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	# Godot sends no Content-Length for an empty body, and some load balancers refuse
	# such a POST with 411.
	var needs_body := method in [HTTPClient.METHOD_POST, HTTPClient.METHOD_PUT, HTTPClient.METHOD_PATCH]
	var text := JSON.stringify(body) if body or needs_body else ""
	# Godot keeps a name's address for the life of the process, and after a failover
	# the name leads elsewhere.
	IP.clear_cache(url.get_slice("/", 2).get_slice(":", 0).to_lower())
	var http := HTTPRequest.new()
	http.body_size_limit = _MAX_LEVEL_BYTES if is_file else _MAX_REPLY_BYTES
	http.download_chunk_size = _CHUNK_BYTES
	http.accept_gzip = not OS.has_feature("web") # a browser has unpacked it already
	http.max_redirects = 0 # a redirect would take the token along
	# HTTPRequest's own timeout counts the frame before the call, so it would fail
	# any call made just after a long stall.
	var timeout := Timer.new()
	timeout.timeout.connect(_on_timeout.bind(http))
	http.add_child(timeout)
	add_child(http)
	timeout.start(_TIMEOUT_SECONDS)
	var outcome: Array = [HTTPRequest.RESULT_CANT_CONNECT, 0]
	if http.request(url + path, headers, method, text) == OK:
		outcome = await http.request_completed
	http.queue_free()

	match outcome[0]:
		HTTPRequest.RESULT_SUCCESS:
			return _read_file(outcome[3]) if is_file and outcome[1] == HTTPClient.RESPONSE_OK else _read(outcome[1], outcome[3])
		HTTPRequest.RESULT_TLS_HANDSHAKE_ERROR:
			return _failure("%s has no certificate that this computer trusts." % url)
		HTTPRequest.RESULT_REDIRECT_LIMIT_REACHED:
			return _failure("%s redirects elsewhere. Use the address that it leads to." % url)
		_:
			return _failure("%s does not answer." % url)


# A long download may take any time, so long as bytes keep coming.
func _on_timeout(http: HTTPRequest) -> void:
	if http.get_downloaded_bytes() == http.get_meta(&"downloaded", 0):
		http.request_completed.emit(HTTPRequest.RESULT_TIMEOUT, 0, [], [])
	http.set_meta(&"downloaded", http.get_downloaded_bytes())


func _list(path: String) -> WaystoneReply:
	var items := []
	var reply := await request(HTTPClient.METHOD_GET, path)
	while reply.ok:
		items.append_array(reply.data.get("items", []))
		if not reply.data.get("next_cursor"):
			reply.data["items"] = items
			break
		reply = await request(HTTPClient.METHOD_GET, path + "?cursor=" + str(reply.data["next_cursor"]).uri_encode())
	return reply


func _read(status: int, body: PackedByteArray) -> WaystoneReply:
	var reply := WaystoneReply.new()
	reply.status = status
	var json := JSON.new()
	var is_json := json.parse(body.get_string_from_utf8()) == OK and json.data is Dictionary
	if is_json:
		reply.data = json.data
	reply.ok = status < 300 and (is_json or status == HTTPClient.RESPONSE_NO_CONTENT)
	if not reply.ok:
		reply.code = str(reply.data.get("code", ""))
		reply.message = str(reply.data.get("detail", "%s gave an answer that the game cannot read (status %d)." % [url, status]))
	return reply


func _read_file(body: PackedByteArray) -> WaystoneReply:
	var reply := WaystoneReply.new()
	reply.ok = true
	reply.status = HTTPClient.RESPONSE_OK
	reply.bytes = body
	return reply


func _failure(message: String, code := "unreachable") -> WaystoneReply:
	var reply := WaystoneReply.new()
	reply.code = code
	reply.message = message
	return reply
