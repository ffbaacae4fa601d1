extends Node
## The portal's JSON API: accounts, worlds, characters and play tokens.
##
## Await each call for its [WaystoneReply]. Ids are strings, because Godot reads a JSON
## number as a float, which would round a large one.

## The name for games to use: Waystone.Portal.Reply.
@warning_ignore("shadowed_global_identifier")
const Reply := WaystoneReply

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
## alone.
var url := "http://127.0.0.1:8082":
	set(value):
		value = value.strip_edges().rstrip("/")
		if value != url:
			url = value
			token = ""
## The login's API token, or "".
var token := ""


func register(username: String, password: String, email := "") -> WaystoneReply:
	return await request(HTTPClient.METHOD_POST, "/accounts", {"username": username, "password": password, "email": email})


## If the reply's code is "totp_required", ask the player for [param code] and
## call again.
func log_in(username: String, password: String, code := "") -> WaystoneReply:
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
func worlds() -> WaystoneReply:
	return await _list("/worlds")


## Each item has "id", "name", "world", "look", "level", "zone" and "online".
func characters() -> WaystoneReply:
	return await _list("/characters")


## An empty [param world] is the default one.
func create_character(character_name: String, world := "", look := 0) -> WaystoneReply:
	return await request(HTTPClient.METHOD_POST, "/characters", {"name": character_name, "world": world, "look": look})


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
	return await _request(HTTPClient.METHOD_GET, "/levels/" + level_hash.uri_encode(), {}, true)


## Makes any call of the API. [param path] is what follows /api/v1.
func request(method: HTTPClient.Method, path: String, body := {}) -> WaystoneReply:
	return await _request(method, path, body, false)


func _request(method: HTTPClient.Method, path: String, body: Dictionary, is_file: bool) -> WaystoneReply:
	if not url.begins_with("http://") and not url.begins_with("https://"):
		return _failure("The server's address must begin with https:// or http://.")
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
	http.max_redirects = 0 # a redirect would take the token along
	# HTTPRequest's own timeout counts the frame before the call, so it would fail
	# any call made just after a long stall.
	var timeout := Timer.new()
	timeout.timeout.connect(_on_timeout.bind(http))
	http.add_child(timeout)
	add_child(http)
	timeout.start(_TIMEOUT_SECONDS)
	var outcome: Array = [HTTPRequest.RESULT_CANT_CONNECT, 0]
	if http.request(url + "/api/v1" + path, headers, method, text) == OK:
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
		reply.message = str(reply.data.get("detail", "%s does not answer as a Waystone portal does (status %d)." % [url, status]))
	return reply


func _read_file(body: PackedByteArray) -> WaystoneReply:
	var reply := WaystoneReply.new()
	reply.ok = true
	reply.status = HTTPClient.RESPONSE_OK
	reply.bytes = body
	return reply


func _failure(message: String) -> WaystoneReply:
	var reply := WaystoneReply.new()
	reply.code = "unreachable"
	reply.message = message
	return reply
