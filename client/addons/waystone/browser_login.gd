extends Node
## One login through the system's browser, as RFC 8252 has it.
##
## The portal gives the browser a code, which is good only with this login's secret. The
## browser brings the code to a port of this computer, or else the player types it.

## The code has come, or "" if the login is cancelled or has taken too long.
signal answered(code: String)

const _PATIENCE_SECONDS := 600.0
# Browsers open spare connections, and send nothing on them.
const _MAX_CONNECTIONS := 8
const _MAX_REQUEST_BYTES := 64 << 10
const _PAGE := "<!doctype html><meta charset=\"utf-8\"><meta name=\"color-scheme\" content=\"light dark\">" \
		+ "<title>Return to the game</title><body style=\"font: 1.3em system-ui; text-align: center; margin-top: 30vh\">" \
		+ "You can close this page and return to the game."

var _verifier := Crypto.new().generate_random_bytes(32).hex_encode()
var _challenge := Marshalls.raw_to_base64(_verifier.sha256_buffer()).replace("+", "-").replace("/", "_").rstrip("=")
var _server := TCPServer.new()
var _requests := {} # what each connection has sent so far
var _seconds_left := _PATIENCE_SECONDS


func _init(should_listen: bool) -> void:
	process_mode = PROCESS_MODE_ALWAYS
	if should_listen:
		_server.listen(0, "127.0.0.1")


func _process(delta: float) -> void:
	_seconds_left -= delta
	if _seconds_left <= 0.0:
		answered.emit("")
	if is_listening() and _server.is_connection_available():
		if _requests.size() >= _MAX_CONNECTIONS:
			_requests.erase(_requests.keys()[0])
		_requests[_server.take_connection()] = ""
	for peer: StreamPeerTCP in _requests.keys():
		_read(peer)


func is_listening() -> bool:
	return _server.is_listening()


## What follows the portal's address in the link to open.
func path() -> String:
	return "/connect?challenge=" + _challenge + ("&port=%d" % _server.get_local_port() if is_listening() else "")


## What the portal takes in exchange for a code.
func credential(code: String) -> String:
	return code + "." + _verifier


func _read(peer: StreamPeerTCP) -> void:
	peer.poll()
	if peer.get_status() != StreamPeerTCP.STATUS_CONNECTED or _requests[peer].length() > _MAX_REQUEST_BYTES:
		_requests.erase(peer)
		return
	if peer.get_available_bytes() > 0:
		_requests[peer] += peer.get_string(mini(peer.get_available_bytes(), _MAX_REQUEST_BYTES))
	var request: String = _requests[peer]
	if not request.contains("\r\n\r\n"):
		return
	_requests.erase(peer)
	var target := request.get_slice(" ", 1)
	var is_ours := target.begins_with("/?code=") and target.ends_with("&challenge=" + _challenge)
	var body := _PAGE if is_ours else ""
	var head := "HTTP/1.1 %s\r\nContent-Type: text/html\r\nContent-Length: %d\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
	peer.put_data((head % ["200 OK" if is_ours else "404 Not Found", body.length()] + body).to_utf8_buffer())
	if is_ours:
		answered.emit(target.trim_prefix("/?code=").get_slice("&", 0))
