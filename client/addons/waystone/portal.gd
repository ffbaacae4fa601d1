extends Node
## The portal's JSON API: accounts, worlds, characters and play tokens.
##
## Await each call for its [Reply]. Ids are strings, because Godot reads a JSON
## number as a float, which would round a large one.

const _TIMEOUT_SECONDS := 10.0
const _MAX_REPLY_BYTES := 32 << 20


## The outcome of a call.
class Reply:
	var ok := false
	## The HTTP status, or 0 if there was no answer.
	var status := 0
	## The JSON body. For a list, "items" has the items of all its pages.
	var data := {}
	## What went wrong, for code, such as "totp_required" or "banned". May be empty.
	var code := ""
	## What went wrong, for the player.
	var message := ""

	## Whether the same call may succeed later.
	func is_transient() -> bool:
		return status == 0 or status == HTTPClient.RESPONSE_TOO_MANY_REQUESTS or status >= 500


## The portal's address. Changing it forgets the login, which is for that portal
## alone.
var url := "http://127.0.0.1:8082":
	set(value):
		value = value.strip_edges().rstrip("/")
		if value != url:
			url = value
			token = ""
## The login's API token, or "".
var token := ""


func register(username: String, password: String, email := "") -> Reply:
	return await request(HTTPClient.METHOD_POST, "/accounts", {"username": username, "password": password, "email": email})


## If the reply's code is "totp_required", ask the player for [param code] and
## call again.
func log_in(username: String, password: String, code := "") -> Reply:
	token = ""
	var reply := await request(HTTPClient.METHOD_POST, "/sessions", {"username": username, "password": password, "code": code})
	if reply.ok:
		token = reply.data.get("token", "")
	return reply


## Ends the login, here at once and then on the portal.
func log_out() -> void:
	if token:
		request(HTTPClient.METHOD_DELETE, "/sessions/current")
		token = ""


## Each item has "name", "online", "players", "capacity" and "queued".
func worlds() -> Reply:
	return await _list("/worlds")


## Each item has "id", "name", "world", "look", "level", "zone" and "online".
func characters() -> Reply:
	return await _list("/characters")


## An empty [param world] is the default one.
func create_character(character_name: String, world := "", look := 0) -> Reply:
	return await request(HTTPClient.METHOD_POST, "/characters", {"name": character_name, "world": world, "look": look})


## Gives a play reply: a token, and where to use it.
func play(character_id: String) -> Reply:
	return await request(HTTPClient.METHOD_POST, "/characters/%s/play" % character_id.uri_encode())


## Gives a play reply that says where a resume ticket can be used now.
func resume(ticket: String) -> Reply:
	return await request(HTTPClient.METHOD_POST, "/resume", {"ticket": ticket})


## The part of the content that clients need, with its "hash".
func content() -> Reply:
	return await request(HTTPClient.METHOD_GET, "/content")


## Makes any call of the API. [param path] is what follows /api/v1.
func request(method: HTTPClient.Method, path: String, body := {}) -> Reply:
	if not url.begins_with("http://") and not url.begins_with("https://"):
		return _failure("The server's address must begin with https:// or http://.")
	var headers := PackedStringArray(["Content-Type: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	var http := HTTPRequest.new()
	http.body_size_limit = _MAX_REPLY_BYTES
	http.max_redirects = 0 # a redirect would take the token along
	# HTTPRequest's own timeout counts the frame before the call, so it would fail
	# any call made just after a long stall.
	var timeout := Timer.new()
	timeout.timeout.connect(http.request_completed.emit.bind(HTTPRequest.RESULT_TIMEOUT, 0, [], []))
	http.add_child(timeout)
	add_child(http)
	timeout.start(_TIMEOUT_SECONDS)
	var outcome: Array = [HTTPRequest.RESULT_CANT_CONNECT, 0]
	if http.request(url + "/api/v1" + path, headers, method, JSON.stringify(body) if body else "") == OK:
		outcome = await http.request_completed
	http.queue_free()

	match outcome[0]:
		HTTPRequest.RESULT_SUCCESS:
			return _read(outcome[1], outcome[3])
		HTTPRequest.RESULT_TLS_HANDSHAKE_ERROR:
			return _failure("%s has no certificate that this computer trusts." % url)
		HTTPRequest.RESULT_REDIRECT_LIMIT_REACHED:
			return _failure("%s redirects elsewhere. Use the address that it leads to." % url)
		_:
			return _failure("%s does not answer." % url)


func _list(path: String) -> Reply:
	var items := []
	var reply := await request(HTTPClient.METHOD_GET, path)
	while reply.ok:
		items.append_array(reply.data.get("items", []))
		if not reply.data.get("next_cursor"):
			reply.data["items"] = items
			break
		reply = await request(HTTPClient.METHOD_GET, path + "?cursor=" + str(reply.data["next_cursor"]).uri_encode())
	return reply


func _read(status: int, body: PackedByteArray) -> Reply:
	var reply := Reply.new()
	reply.status = status
	var json := JSON.new()
	var is_json := json.parse(body.get_string_from_utf8()) == OK and json.data is Dictionary
	if is_json:
		reply.data = json.data
	reply.ok = status < 300 and (is_json or status == HTTPClient.RESPONSE_NO_CONTENT)
	if not reply.ok:
		reply.code = str(reply.data.get("code", ""))
		reply.message = str(reply.data.get("detail", "%s does not answer as a Waystone portal does (status %d)." % [url, status]))
	return reply


func _failure(message: String) -> Reply:
	var reply := Reply.new()
	reply.code = "unreachable"
	reply.message = message
	return reply
