extends RefCounted
## Keeps one character connected: through the login queue, redirects, hand-overs
## and outages.
##
## A new link is always made before the old one is dropped, so an attempt that
## fails costs nothing while the old link still works.

## A link has been admitted, and is now the one in use.
signal admitted(component_kinds: Dictionary)
signal queued(place: int)
## The server has gone quiet or away, and the connection is trying to get back.
signal interrupted(reason: String, message: String)
## The interruption is over.
signal resumed
## The connection has given up. It does nothing more.
signal ended(reason: String, message: String)

const WaystoneLink := preload("res://addons/waystone/link.gd")
const WaystonePortal := preload("res://addons/waystone/portal.gd")

# A server sends a snapshot every tick, and one a second if it cannot note_snapshot us.
const _SILENCE_SECONDS := 2.0
const _JOIN_SECONDS := 10.0
const _QUEUE_PAUSE := 2.0
const _FIRST_PAUSE := 0.25
const _LONGEST_PAUSE := 3.0
const _MAX_REDIRECTS := 4
const _TRANSIENT: Array[String] = ["full", "unavailable", "restarting", "moved", "redirect", "unreachable", "lost"]

## How long to keep trying after an interruption, in seconds.
var resume_seconds := 0.0
## A coroutine that fetches the content again, and returns whether it has changed.
## Without one, outdated content ends the connection.
var refetch_content: Callable

var _create_link: Callable
var _portal: WaystonePortal
var _character_id: String

var _link: WaystoneLink # in use
var _next: WaystoneLink # being made
var _polled: WaystoneLink
# Where to join next, with the best token that we have.
var _target: Dictionary
# Whether a join of ours may have spent that token.
var _may_have_spent_token := false
# Whether a node, which is therefore alive, refused the last attempt as used.
var _was_token_refused := false

var _is_interrupted := false
var _is_handing_over := false
var _is_calling_portal := false
var _has_ended := false
var _silence := 0.0
var _pause := 0.0
var _time_left := _JOIN_SECONDS
var _failures := 0
var _redirects := 0


## [param create_link] makes a [WaystoneLink] to a play reply. With a [param character_id], the
## portal's login can replace a token that is no longer good.
func _init(create_link: Callable, portal: WaystonePortal, play_reply: Dictionary, character_id: String) -> void:
	_create_link = create_link
	_portal = portal
	_target = play_reply.duplicate()
	_character_id = character_id


func poll(delta: float) -> void:
	for link: WaystoneLink in [_link, _next]:
		_polled = link
		if link:
			link.poll(delta)
	_polled = null
	if _link and not _has_ended:
		_watch_link(delta)
	if _next and _next.close_info and not _has_ended:
		var failed := _next
		_next = null
		_on_failed(failed)
	if _is_interrupted or _is_handing_over or not _link:
		_time_left -= delta
	if not _has_ended and (_is_interrupted or not _link):
		_pause -= delta
		if not _next and not _is_calling_portal and _pause <= 0.0:
			_attempt()


func send(group: Node, method: StringName, args: Array) -> void:
	if _link:
		_link.send(group, method, args)


func round_trip() -> float:
	return _link.round_trip() if _link else 0.0


## Notes that the server still answers.
func note_snapshot() -> void:
	_silence = 0.0
	if _is_interrupted:
		_is_interrupted = false
		resumed.emit()


func keep_ticket(ticket: String) -> void:
	_target["token"] = ticket
	_may_have_spent_token = false


func hand_over(to: Dictionary) -> void:
	# A join under way may already have taken the character, so it must finish.
	if not _next and not _has_ended:
		_is_handing_over = true
		if not _is_interrupted:
			_time_left = _JOIN_SECONDS
		_start(to)


## Takes the reason that the server gives for closing the link now being polled.
func note_closing(reason: String, message: String) -> void:
	_polled.close(reason, message)


func end(reason: String, message: String) -> void:
	if _has_ended:
		return
	_has_ended = true
	for link: WaystoneLink in [_link, _next]:
		if link:
			link.close(reason, message)
	ended.emit(reason, message)


func _watch_link(delta: float) -> void:
	_silence += delta
	if _link.close_info:
		var reason: String = _link.close_info["reason"]
		var message: String = _link.close_info["message"]
		_link = null
		if reason not in _TRANSIENT:
			end(reason, message)
		elif not _is_handing_over:
			_interrupt(reason, message)
	elif _silence > _SILENCE_SECONDS:
		_interrupt("lost", "The server does not answer.")


func _interrupt(reason: String, message: String) -> void:
	if not _is_interrupted:
		_is_interrupted = true
		_time_left = resume_seconds
		_pause = 0.0
		_failures = 0
		interrupted.emit(reason, message)


func _attempt() -> void:
	# The node may be gone for good, and then only the portal knows the way. It
	# may just as well be the portal that is down, so the two take turns. A play
	# reply from elsewhere is first taken at its word, certificate and all.
	if _failures % 2 == 1 and (_is_interrupted or _character_id):
		_is_calling_portal = true
		var reply := await _portal.resume(_target["token"])
		_is_calling_portal = false
		if not _needs_link():
			return
		if reply.ok and reply.data["token"] == _target["token"]:
			_target = reply.data
		elif reply.code in ["used_token", "expired_token"] and _character_id and not _was_token_refused:
			_renew(reply.code, reply.message) # as when the node died before its first ticket
			return
	_start(_target)


# Whether a join should begin now. The answer can change during a call to the portal.
func _needs_link() -> bool:
	return not _has_ended and not _next and (_is_interrupted or _is_handing_over or not _link)


func _start(to: Dictionary) -> void:
	_next = _create_link.call(to)
	_next.admitted.connect(_on_admitted)


func _on_admitted() -> void:
	if _link:
		_link.close("moved", "")
	_link = _next
	_next = null
	_target = _link.target.duplicate()
	_may_have_spent_token = true # until its ticket comes
	_is_handing_over = false
	_redirects = 0
	admitted.emit(_link.component_kinds)
	note_snapshot()


func _on_failed(attempt: WaystoneLink) -> void:
	var reason: String = attempt.close_info["reason"]
	var message: String = attempt.close_info["message"]
	_may_have_spent_token = _may_have_spent_token or attempt.token_offered
	_was_token_refused = reason == "used_token"
	if reason == "redirect" and _redirects < _MAX_REDIRECTS:
		_redirects += 1
		_start(attempt.close_info.merged({"token": attempt.target["token"]}))
		return
	_redirects = 0
	if reason == "outdated" and attempt.close_info.has("content") and refetch_content.is_valid():
		_rejoin_with_new_content(attempt)
	else:
		_retry_or_end(attempt, reason, message)


func _rejoin_with_new_content(attempt: WaystoneLink) -> void:
	_is_calling_portal = true
	var has_changed: bool = await refetch_content.call()
	_is_calling_portal = false
	if not _needs_link():
		return
	if has_changed and _time_left > 0.0:
		_start(attempt.target)
	else:
		# During an update, the portal may be ahead of the node or behind it.
		_retry_or_end(attempt, "unavailable", "The server is being updated. Try again in a moment.")


func _retry_or_end(attempt: WaystoneLink, reason: String, message: String) -> void:
	if _is_handing_over:
		_is_handing_over = false
		if not _link:
			_interrupt(reason, message)
	elif _link and not _is_interrupted:
		pass # the old link has come back
	elif reason == "queued":
		_target = attempt.target # the place is in that node's queue
		_failures = 0
		_time_left = maxf(_time_left, _JOIN_SECONDS)
		_pause = _QUEUE_PAUSE
		queued.emit(int(attempt.close_info.get("place", 0)))
	elif reason == "used_token" and _is_interrupted and not _may_have_spent_token:
		end("replaced", "This character has joined from somewhere else.")
	elif reason == "used_token" and _link and _time_left > 0.0:
		_back_off() # the link that spent it is slow to send a ticket, but still open
	elif reason in ["used_token", "expired_token"] and _character_id and _time_left > 0.0:
		_renew(reason, message)
	elif reason in _TRANSIENT and _time_left > 0.0:
		_back_off()
	else:
		end(reason, message)


# The portal refuses to renew the token of a client that has been replaced.
func _renew(reason: String, message: String) -> void:
	_is_calling_portal = true
	var reply := await _portal.play(_character_id, _target["token"])
	_is_calling_portal = false
	if not _needs_link():
		return
	if reply.ok:
		_target = reply.data
		_may_have_spent_token = false
		_failures = 0
		_pause = _FIRST_PAUSE
	elif reply.is_transient():
		_back_off()
	elif reply.code in ["banned", "replaced"]:
		end(reply.code, reply.message)
	else:
		end(reason, message)


# The pause is random so that a node's players do not all come back at once.
func _back_off() -> void:
	_pause = minf(_FIRST_PAUSE * pow(2.0, _failures), _LONGEST_PAUSE) * randf_range(0.5, 1.0)
	_failures += 1
