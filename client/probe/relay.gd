extends Node
## A bad network for one client: a UDP relay on loopback that delays, reorders and
## loses datagrams, in each direction alike.

## Seconds that each datagram waits.
var delay := 0.0
## Up to this many seconds are added to the delay or taken from it.
var jitter := 0.0
## The share of datagrams that is lost, from 0 to 1.
var loss := 0.0
var chance := RandomNumberGenerator.new()

var _front := PacketPeerUDP.new()
var _back := PacketPeerUDP.new()
var _in_flight: Array[Datagram] = []


class Datagram:
	var data: PackedByteArray
	var exit: PacketPeerUDP
	var due_usec: int


## Returns the loopback port that now leads to the server, or 0 if that failed.
func open(host: String, port: int) -> int:
	if _front.bind(0, "127.0.0.1") != OK or _back.connect_to_host(host, port) != OK:
		return 0
	return _front.get_local_port()


func _process(_delta: float) -> void:
	while _front.get_available_packet_count() > 0:
		_carry(_front.get_packet(), _back)
		_front.set_dest_address(_front.get_packet_ip(), _front.get_packet_port())
	while _back.get_available_packet_count() > 0:
		_carry(_back.get_packet(), _front)
	while _in_flight and _in_flight[0].due_usec <= Time.get_ticks_usec():
		var datagram: Datagram = _in_flight.pop_front()
		datagram.exit.put_packet(datagram.data)


func _carry(data: PackedByteArray, exit: PacketPeerUDP) -> void:
	if chance.randf() < loss:
		return
	var datagram := Datagram.new()
	datagram.data = data
	datagram.exit = exit
	datagram.due_usec = Time.get_ticks_usec() + int((delay + chance.randf_range(-jitter, jitter)) * 1e6)
	_in_flight.insert(_in_flight.bsearch_custom(datagram, _is_sooner, false), datagram)


func _is_sooner(a: Datagram, b: Datagram) -> bool:
	return a.due_usec < b.due_usec
